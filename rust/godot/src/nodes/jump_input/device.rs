//! Which keyboard or gamepad a `JumpInput` listens to.

use godot::classes::{Input, InputEvent};
use godot::prelude::*;

use super::JumpInput;
use crate::bindings::checked;
use crate::bindings::devices::{Device, MAX_GAMEPADS};
use crate::bindings::node_class::Property;

impl Property<i64> for Device {
    fn read(&self) -> i64 {
        match *self {
            Self::All => JumpInput::DEVICE_ALL,
            Self::Keyboard => JumpInput::DEVICE_KEYBOARD,
            Self::Gamepad(index) => index.into(),
        }
    }

    fn write(&mut self, number: i64) {
        let mut devices = [Self::All, Self::Keyboard].into_iter().chain((0..MAX_GAMEPADS).map(Self::Gamepad));
        let device = devices.find(|device| Property::<i64>::read(device) == number).ok_or_else(|| {
            let last = MAX_GAMEPADS - 1;
            format!("device must be DEVICE_ALL, DEVICE_KEYBOARD or from 0 to {last}, not {number}; it was ignored")
        });
        *self = checked::report::<JumpInput, _>(device).unwrap_or(*self);
    }
}

impl JumpInput {
    pub(super) fn change_device(&mut self) {
        let device = self.own_device;
        if self.jump_button.action.device != device {
            self.buttons().for_each(|button| button.action.device = device);
            self.move_stick.set_device(device);
            self.down_action.device = device;
            self.switch();
        }
    }

    /// Lets go at once when its gamepad is unplugged, which sends no releases.
    pub(super) fn watch_gamepads(&mut self) {
        let mut this = self.to_gd();
        if !std::mem::replace(&mut self.watches_gamepads, true) {
            let changed = this.clone().linked_callable("joy_connection_changed", move |arguments| {
                let device = Device::Gamepad(arguments[0].try_to().unwrap_or(-1));
                if this.bind().own_device == device && !arguments[1].booleanize() {
                    this.bind_mut().release_actions();
                }
            });
            Input::singleton().connect("joy_connection_changed", &changed);
        }
    }

    /// Whether `event` is this player's press of jump.
    pub fn is_jump_press(&self, event: &Gd<InputEvent>) -> bool {
        self.jump_button.action.change(event) == Some(true)
    }
}
