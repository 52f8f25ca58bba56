//! One action as a latched button, from both its events and its state.

use foothold_sim::latch::JumpLatch;
use godot::classes::{Engine, Input, InputEvent};
use godot::global::Key;
use godot::prelude::*;

use crate::bindings::actions::Action;
use crate::bindings::devices::Device;
use crate::bindings::focus;
use crate::bindings::relay::Heard;

pub struct Button {
    pub action: Action,
    pub latch: JumpLatch,
    /// The last tick on which `Input` may report, as new, a press that its event has already decided.
    decided_until: u64,
    /// Whether its gamepad was holding it when last looked at.
    was_down: bool,
}

impl Button {
    pub fn new(action: Action) -> Self {
        Self { action, latch: JumpLatch::default(), decided_until: 0, was_down: false }
    }

    /// Takes what `node`'s relay has heard.
    pub fn hear(&mut self, node: &Node, heard: &Heard) {
        match heard {
            Heard::Tick => {
                let space = Input::singleton().is_physical_key_pressed(Key::SPACE);
                self.poll(!(space && self.action.device.has_keyboard() && focus::focused_control(node).is_some()));
            }
            Heard::Event(event) if event.is_action_type() => self.notice(event),
            Heard::Unhandled(event) if event.is_action_type() && !focus::is_for_interface(node, event) => {
                self.accept(event)
            }
            _ => {}
        }
    }

    /// Any event, whoever it is for. Releases count from here, so that the interface cannot swallow one.
    fn notice(&mut self, event: &Gd<InputEvent>) {
        let change = self.action.change(event);
        // Another device's press is not this one's to find by polling either.
        if change.is_some()
            || self.action.device.has_keyboard() && self.action.ensure().is_some_and(|name| event.is_action(name))
        {
            self.ignore_state();
        }
        if change == Some(false) && !self.action.is_pressed() {
            self.latch.set_held(false);
        }
    }

    /// An event that is meant for the game.
    fn accept(&mut self, event: &Gd<InputEvent>) {
        if self.action.change(event) == Some(true) {
            self.latch.set_held(true);
        }
    }

    /// Catches what came with no event, such as `Input.action_press`, or whose event went to another viewport.
    fn poll(&mut self, may_press: bool) {
        let Some(name) = self.action.ensure() else { return self.latch.set_held(false) };
        let input = Input::singleton();
        let is_new =
            || input.is_action_just_pressed(name) && Engine::singleton().get_physics_frames() > self.decided_until;
        let pressed = match self.action.device {
            Device::All => is_new(),
            Device::Keyboard => is_new() && (self.action.is_pressed() || !input.is_action_pressed(name)),
            Device::Gamepad(_) => !std::mem::replace(&mut self.was_down, self.action.is_pressed()) && self.was_down,
        };
        if may_press && pressed {
            self.latch.set_held(true);
            self.latch.press();
        }
        if self.latch.is_held() && !self.action.is_pressed() {
            self.latch.set_held(false);
        }
    }

    pub fn let_go(&mut self) {
        self.latch = JumpLatch::default();
        self.ignore_state();
    }

    fn ignore_state(&mut self) {
        self.decided_until = Engine::singleton().get_physics_frames() + 1;
        self.was_down =
            !self.action.device.has_keyboard() && !Engine::singleton().is_editor_hint() && self.action.is_pressed();
    }
}
