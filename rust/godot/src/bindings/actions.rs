//! Input actions that exist whether or not the project has them.

use std::cell::Cell;

use godot::classes::{Input, InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey, InputMap};
use godot::global::{JoyAxis, JoyButton, Key};
use godot::prelude::*;

use super::devices::{ANY_DEVICE, Device};

const DEAD_ZONE: f32 = 0.2;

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
    pub device: Device,
    bindings: &'static [Binding],
    /// A gamepad's strength when the action was released, which counts as none until it changes.
    released_at: Cell<f32>,
}

impl Action {
    pub fn new(name: &str, bindings: &'static [Binding]) -> Self {
        Self { name: name.into(), device: Device::All, bindings, released_at: Cell::new(0.0) }
    }

    /// One that a game has named. Only the usual names have bindings.
    pub fn named(name: &StringName) -> Self {
        use Binding::{Button, Key as At};
        let crouch = Self::new("crouch", &[At(Key::C), At(Key::CTRL), Button(JoyButton::B)]);
        let sprint = Self::new("sprint", &[At(Key::SHIFT), Button(JoyButton::LEFT_STICK)]);
        let usual = [Self::jump(), Self::dash(), crouch, sprint].into_iter().find(|action| action.name == *name);
        usual.unwrap_or_else(|| Self { name: name.clone(), ..Self::new("", &[]) })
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

    /// From 0 to 1, before the dead zone.
    fn raw_strength(&self) -> f32 {
        let strength = self.ensure().map_or(0.0, |name| self.device.raw_strength(name));
        if strength == self.released_at.get() {
            return 0.0;
        }
        self.released_at.set(0.0);
        strength
    }

    pub fn is_pressed(&self) -> bool {
        if self.device == Device::All {
            return self.ensure().is_some_and(|name| Input::singleton().is_action_pressed(name));
        }
        let strength = self.raw_strength();
        strength > 0.0 && strength >= InputMap::singleton().action_get_deadzone(&self.name)
    }

    /// Whether `event` presses the action or lets it go, if it does either.
    pub fn change(&self, event: &Gd<InputEvent>) -> Option<bool> {
        let name = self.ensure().filter(|name| self.device.sent(event, name) && !event.is_echo())?;
        self.released_at.set(0.0);
        Some(if self.device.has_keyboard() { event.is_action_pressed(name) } else { self.is_pressed() })
    }

    pub fn release(&self) {
        let Some(name) = self.ensure() else { return };
        if !self.device.has_keyboard() {
            self.released_at.set(self.device.raw_strength(name));
        } else if self.is_pressed() {
            Input::singleton().action_release(name);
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

    pub fn set_device(&mut self, device: Device) {
        [&mut self.left, &mut self.right, &mut self.up, &mut self.down].into_iter().for_each(|it| it.device = device);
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
        let [left, right, up, down] = self.actions().map(Action::raw_strength);
        let raw = Vector2::new(right - left, down - up);
        let Some(way) = raw.try_normalized() else { return Vector2::ZERO };
        let (length, dead_zone) = (raw.length().min(1.0), self.dead_zone());
        if length > dead_zone { way * (length - dead_zone) / (1.0 - dead_zone) } else { Vector2::ZERO }
    }
}
