//! Input actions that exist whether or not the project has them.

use godot::classes::{Input, InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey, InputMap};
use godot::global::{JoyAxis, JoyButton, Key};
use godot::prelude::*;

const DEAD_ZONE: f32 = 0.2;
const ANY_DEVICE: i32 = -1;

#[derive(Clone, Copy)]
pub enum Binding {
    /// By its place on the keyboard, so WASD is the same shape on any layout.
    Key(Key),
    Button(JoyButton),
    Axis(JoyAxis, f32),
}

impl Binding {
    fn event(self) -> Gd<InputEvent> {
        let mut event: Gd<InputEvent> = match self {
            Self::Key(key) => {
                let mut event = InputEventKey::new_gd();
                event.set_physical_keycode(key);
                event.upcast()
            }
            Self::Button(button) => {
                let mut event = InputEventJoypadButton::new_gd();
                event.set_button_index(button);
                event.upcast()
            }
            Self::Axis(axis, way) => {
                let mut event = InputEventJoypadMotion::new_gd();
                event.set_axis(axis);
                event.set_axis_value(way);
                event.upcast()
            }
        };
        event.set_device(ANY_DEVICE);
        event
    }
}

/// An action's name, which may be empty for none, and the bindings that it gets if the project lacks it.
#[derive(Clone)]
pub struct Action {
    pub name: StringName,
    bindings: &'static [Binding],
}

impl Action {
    pub fn new(name: &str, bindings: &'static [Binding]) -> Self {
        Self { name: name.into(), bindings }
    }

    /// One that a game has named. Only the usual names have bindings.
    pub fn named(name: &StringName) -> Self {
        use Binding::{Button, Key as At};
        let crouch = Self::new("crouch", &[At(Key::C), At(Key::CTRL), Button(JoyButton::B)]);
        let sprint = Self::new("sprint", &[At(Key::SHIFT), Button(JoyButton::LEFT_STICK)]);
        let usual = [Self::jump(), Self::dash(), crouch, sprint].into_iter().find(|action| action.name == *name);
        usual.unwrap_or_else(|| Self { name: name.clone(), bindings: &[] })
    }

    pub fn jump() -> Self {
        Self::new("jump", &[Binding::Key(Key::SPACE), Binding::Button(JoyButton::A)])
    }

    pub fn dash() -> Self {
        Self::new("dash", &[Binding::Key(Key::SHIFT), Binding::Button(JoyButton::X)])
    }

    /// The name of an action that is in the input map. Checked on each use, since a settings menu may reload the map.
    pub fn ensure(&self) -> Option<&StringName> {
        let mut map = InputMap::singleton();
        if self.name.is_empty() {
            return None;
        }
        if !map.has_action(&self.name) {
            map.add_action_ex(&self.name).deadzone(DEAD_ZONE).done();
            for binding in self.bindings {
                map.action_add_event(&self.name, &binding.event());
            }
        }
        Some(&self.name)
    }

    pub fn is_pressed(&self) -> bool {
        self.ensure().is_some_and(|name| Input::singleton().is_action_pressed(name))
    }

    pub fn release(&self) {
        if self.is_pressed() {
            Input::singleton().action_release(&self.name);
        }
    }
}

/// Four actions that make a stick.
#[derive(Clone)]
pub struct Stick {
    pub left: Action,
    pub right: Action,
    pub up: Action,
    pub down: Action,
}

impl Stick {
    pub fn movement() -> Self {
        use Binding::{Axis, Button, Key as At};
        Self {
            left: Action::new(
                "move_left",
                &[At(Key::A), At(Key::LEFT), Axis(JoyAxis::LEFT_X, -1.0), Button(JoyButton::DPAD_LEFT)],
            ),
            right: Action::new(
                "move_right",
                &[At(Key::D), At(Key::RIGHT), Axis(JoyAxis::LEFT_X, 1.0), Button(JoyButton::DPAD_RIGHT)],
            ),
            up: Action::new(
                "move_forward",
                &[At(Key::W), At(Key::UP), Axis(JoyAxis::LEFT_Y, -1.0), Button(JoyButton::DPAD_UP)],
            ),
            down: Action::new(
                "move_back",
                &[At(Key::S), At(Key::DOWN), Axis(JoyAxis::LEFT_Y, 1.0), Button(JoyButton::DPAD_DOWN)],
            ),
        }
    }

    pub fn look() -> Self {
        Self {
            left: Action::new("look_left", &[Binding::Axis(JoyAxis::RIGHT_X, -1.0)]),
            right: Action::new("look_right", &[Binding::Axis(JoyAxis::RIGHT_X, 1.0)]),
            up: Action::new("look_up", &[Binding::Axis(JoyAxis::RIGHT_Y, -1.0)]),
            down: Action::new("look_down", &[Binding::Axis(JoyAxis::RIGHT_Y, 1.0)]),
        }
    }

    pub fn actions(&self) -> [&Action; 4] {
        [&self.left, &self.right, &self.up, &self.down]
    }

    /// The mean of the actions' dead zones, as `Input.get_vector` takes it.
    pub fn dead_zone(&self) -> f32 {
        let names = self.actions().into_iter().filter_map(Action::ensure);
        let (sum, count) = names.fold((0.0, 0.0), |(sum, count), name| {
            (sum + InputMap::singleton().action_get_deadzone(name), count + 1.0)
        });
        sum / f32::max(count, 1.0)
    }

    /// X right and y down, up to 1 long. Unlike `Input.get_vector`, it allows an action to be empty.
    pub fn read(&self) -> Vector2 {
        let input = Input::singleton();
        let [left, right, up, down] =
            self.actions().map(|action| action.ensure().map_or(0.0, |name| input.get_action_raw_strength(name)));
        let raw = Vector2::new(right - left, down - up);
        let Some(way) = raw.try_normalized() else { return Vector2::ZERO };
        let (length, dead_zone) = (raw.length().min(1.0), self.dead_zone());
        if length > dead_zone { way * (length - dead_zone) / (1.0 - dead_zone) } else { Vector2::ZERO }
    }
}
