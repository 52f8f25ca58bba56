//! One action as a latched button, from both its events and its state.

use foothold_sim::latch::JumpLatch;
use godot::classes::{Engine, Input, InputEvent};
use godot::global::Key;
use godot::prelude::*;

use crate::bindings::actions::Action;
use crate::bindings::focus;
use crate::bindings::relay::Heard;

pub struct Button {
    pub action: Action,
    pub latch: JumpLatch,
    /// The last tick on which `Input` may report, as new, a press that its event has already decided.
    decided_until: u64,
}

impl Button {
    pub fn new(action: Action) -> Self {
        Self { action, latch: JumpLatch::default(), decided_until: 0 }
    }

    /// Takes what `node`'s relay has heard.
    pub fn hear(&mut self, node: &Node, heard: &Heard) {
        match heard {
            Heard::Tick => {
                let space = Input::singleton().is_physical_key_pressed(Key::SPACE);
                self.poll(!(space && focus::focused_control(node).is_some()));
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
        if self.action.ensure().is_some_and(|name| event.is_action(name)) {
            self.ignore_state();
            if event.is_action_released(&self.action.name) && !self.action.is_pressed() {
                self.latch.set_held(false);
            }
        }
    }

    /// An event that is meant for the game.
    fn accept(&mut self, event: &Gd<InputEvent>) {
        if self.action.ensure().is_some_and(|name| event.is_action_pressed(name)) {
            self.latch.set_held(true);
        }
    }

    /// Catches what came with no event, such as `Input.action_press`.
    fn poll(&mut self, may_press: bool) {
        let Some(name) = self.action.ensure() else { return self.latch.set_held(false) };
        let input = Input::singleton();
        if may_press
            && input.is_action_just_pressed(name)
            && Engine::singleton().get_physics_frames() > self.decided_until
        {
            self.latch.set_held(true);
            self.latch.press();
        }
        if self.latch.is_held() && !input.is_action_pressed(name) {
            self.latch.set_held(false);
        }
    }

    pub fn let_go(&mut self) {
        self.latch = JumpLatch::default();
        self.ignore_state();
    }

    fn ignore_state(&mut self) {
        self.decided_until = Engine::singleton().get_physics_frames() + 1;
    }
}
