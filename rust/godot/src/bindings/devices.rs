//! One player's share of an input action. Godot keeps only the sum over all devices.
//!
//! A gamepad's share is its own buttons and axes, read against the action's bindings as they are now. The keyboard's is
//! whatever no gamepad accounts for, which takes in the mouse, on-screen controls and `Input.action_press`.

use std::cell::RefCell;

use foothold_sim::Action as ActionId;
use godot::classes::{
    Input, InputEvent, InputEventAction, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey,
    InputEventMouseButton, InputMap,
};
use godot::global::Key;
use godot::prelude::*;

use super::convert::ToSim;

/// The most gamepads that Godot has.
pub const MAX_GAMEPADS: i32 = 16;
/// A binding's device when it is for all of them.
pub const ANY_DEVICE: i32 = -1;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Device {
    #[default]
    All,
    Keyboard,
    Gamepad(i32),
}

/// An action that an on-screen control holds. Godot drops such a press when any gamepad lets go of the same action.
struct ScreenPress {
    action: ActionId,
    strength: f32,
    may_be_dropped: bool,
}

thread_local! {
    static SCREEN_PRESSES: RefCell<Vec<ScreenPress>> = const { RefCell::new(Vec::new()) };
}

/// Records what an on-screen control has done to an action. A strength of 0 lets go.
pub fn press_on_screen(name: &StringName, strength: f32) {
    let action = name.to_sim();
    SCREEN_PRESSES.with_borrow_mut(|presses| {
        presses.retain(|press| press.action != action);
        presses.extend((strength > 0.0).then_some(ScreenPress { action, strength, may_be_dropped: false }));
    });
}

/// The gamepad that an event is from, if any.
pub fn gamepad_of(event: &Gd<InputEvent>) -> Option<i32> {
    (event.is_class("InputEventJoypadButton") || event.is_class("InputEventJoypadMotion")).then(|| event.get_device())
}

impl Device {
    /// Whether it has the keys, the mouse and the touch screen.
    pub fn has_keyboard(self) -> bool {
        !matches!(self, Self::Gamepad(_))
    }

    /// Takes any event, whoever it is from.
    pub fn notice(self, event: &Gd<InputEvent>) {
        if self != Self::Keyboard {
            return;
        }
        if gamepad_of(event).is_some() {
            SCREEN_PRESSES.with_borrow_mut(|presses| presses.iter_mut().for_each(|it| it.may_be_dropped = true));
        } else if let Ok(event) = event.clone().try_cast::<InputEventAction>() {
            press_on_screen(&event.get_action(), if event.is_pressed() { event.get_strength() } else { 0.0 });
        }
    }

    /// For when releases may have gone unheard.
    pub fn forget_screen(self) {
        if self == Self::Keyboard {
            SCREEN_PRESSES.take();
        }
    }

    /// Whether `event` is this device's, and is bound to the action.
    pub fn sent(self, event: &Gd<InputEvent>, name: &StringName) -> bool {
        match self {
            Self::All => event.is_action(name),
            Self::Keyboard => gamepad_of(event).is_none() && event.is_action(name),
            Self::Gamepad(index) => {
                let is_bound = |binding: &Gd<InputEvent>| binding.is_match_ex(event).exact_match(false).done();
                gamepad_of(event) == Some(index) && gamepad_bindings(name, index).iter().any(is_bound)
            }
        }
    }

    /// From 0 to 1, before any dead zone.
    pub fn raw_strength(self, name: &StringName) -> f32 {
        match self {
            Self::All => Input::singleton().get_action_raw_strength(name),
            Self::Keyboard => keyboard_strength(name),
            Self::Gamepad(index) => {
                strongest(gamepad_bindings(name, index).iter().map(|it| gamepad_strength(it, index)))
            }
        }
    }
}

fn strongest(strengths: impl Iterator<Item = f32>) -> f32 {
    strengths.fold(0.0, f32::max)
}

/// One set of bindings serves every gamepad, even if it names the first, as a binding made in a script does.
/// A gamepad that has some in its own name uses no other's.
fn gamepad_bindings(name: &StringName, index: i32) -> Vec<Gd<InputEvent>> {
    let bindings = InputMap::singleton().action_get_events(name);
    let bindings: Vec<_> = bindings.iter_shared().filter_map(|it| Some((gamepad_of(&it)?, it))).collect();
    let owner = if bindings.iter().any(|(device, _)| *device == index) { index } else { 0 };
    bindings.into_iter().filter(|(device, _)| [owner, ANY_DEVICE].contains(device)).map(|(_, it)| it).collect()
}

fn gamepad_strength(binding: &Gd<InputEvent>, index: i32) -> f32 {
    let input = Input::singleton();
    match_class! { binding.clone(),
        button @ InputEventJoypadButton => input.is_joy_button_pressed(index, button.get_button_index()).into(),
        motion @ InputEventJoypadMotion => input.get_joy_axis(index, motion.get_axis()) * motion.get_axis_value().signum(),
        _ => 0.0,
    }
}

fn keyboard_strength(name: &StringName) -> f32 {
    let (all, action) = (Input::singleton().get_action_raw_strength(name), name.to_sim());
    let on_screen = SCREEN_PRESSES.with_borrow_mut(|presses| {
        presses.retain(|press| press.action != action || press.may_be_dropped || all > 0.0);
        strongest(presses.iter().filter(|press| press.action == action).map(|press| press.strength))
    });
    if all == 0.0 {
        return on_screen;
    }
    let bindings = InputMap::singleton().action_get_events(name);
    let is_from_gamepad = |binding: Gd<InputEvent>| {
        let serves = |device| (0..MAX_GAMEPADS).filter(move |&index| [index, ANY_DEVICE].contains(&device));
        gamepad_of(&binding).into_iter().flat_map(serves).any(|index| gamepad_strength(&binding, index) >= all)
    };
    let rest =
        if bindings.iter_shared().any(is_from_gamepad) { bindings.iter_shared().any(is_down).into() } else { all };
    on_screen.max(rest)
}

/// Whether a key or a mouse button is down, with its modifiers.
fn is_down(binding: Gd<InputEvent>) -> bool {
    let input = Input::singleton();
    match_class! { binding,
        key @ InputEventKey => {
            let modifiers = [
                (key.is_shift_pressed(), Key::SHIFT),
                (key.is_ctrl_pressed(), Key::CTRL),
                (key.is_alt_pressed(), Key::ALT),
                (key.is_meta_pressed(), Key::META),
            ];
            modifiers.into_iter().all(|(is_needed, modifier)| !is_needed || input.is_key_pressed(modifier))
                && match (key.get_keycode(), key.get_physical_keycode()) {
                    (Key::NONE, Key::NONE) => input.is_key_label_pressed(key.get_key_label()),
                    (Key::NONE, place) => input.is_physical_key_pressed(place),
                    (code, _) => input.is_key_pressed(code),
                }
        },
        button @ InputEventMouseButton => input.is_mouse_button_pressed(button.get_button_index()),
        _ => false,
    }
}
