//! Gives what the player holds and has pressed to the character.

use foothold_camera::stick::{Bearings, HeadingLatch, Steer};
use foothold_camera::{Kind, Track};
use foothold_sim::glam::DVec3;
use foothold_sim::latch::is_down;
use foothold_sim::{Action as StepAction, SavedInput};
use godot::prelude::*;

use super::JumpInput;
use super::button::Button;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::{checked, focus};
use crate::nodes::camera::track_of;

/// What the player is holding.
#[derive(Clone, Copy, Default)]
pub(super) struct Held {
    steer: DVec3,
    jump: bool,
    down: bool,
}

impl JumpInput {
    /// Hands over between ticks, for a game that steps at once. Only ticks move the heading latch, since a script
    /// may pass through several values of `stick` to build one.
    pub(super) fn preview(&mut self) {
        self.hand_over(false);
    }

    pub(super) fn hand_over(&mut self, latching: bool) {
        let named = self.named_buttons.iter_mut().map(|(action, button, _)| (*action, button));
        let buttons = [(StepAction::JUMP, &mut self.jump_button), (StepAction::DASH, &mut self.dash_button)];
        let presses: Vec<_> =
            buttons.into_iter().chain(named).filter_map(|(it, button)| button.latch.take().then_some(it)).collect();
        let Some(character) = self.character.clone().filter(|_| self.is_on) else { return };
        let node = self.base().clone();
        if self.view.refresh(&node, self.chosen_camera.get()) {
            self.heading.hold();
        }
        let heading = self.view.heading();
        if heading.kind == Some(Kind::Fly) || !node.can_process() || !character.can_process() {
            return self.let_go();
        }

        let mut pushed = self.move_stick.read();
        if pushed != Vector2::ZERO && self.own_device.has_keyboard() && focus::is_typing(&node) {
            pushed = Vector2::ZERO;
        }
        let stick = pushed.to_sim() + self.script_stick;
        let track = track_of(&character.bind());
        let (up, lane) = character.bind().read(|it| (it.state().up(), it.state().lane().filter(|_| it.is_on_lane())));
        let lane = lane.map(|lane| lane.0);
        let mut latch = self.heading;
        let push = latch.read(stick, &Bearings { camera: heading.rotation, latched: heading.latched, up, track, lane });
        if latching {
            self.heading = latch;
        }
        // Off the side plane, the stick's down runs toward the camera.
        let down = match self.down_action.name.is_empty() {
            true => matches!(push, Steer::Side(push) if is_down(push)),
            false => self.down_action.is_pressed(),
        };
        let steer = match push {
            Steer::Free(direction) => direction,
            // A lane takes the steer's x as forward, wherever that is.
            Steer::Side(push) if matches!(track, Track::Lane(_)) => DVec3::new(push.x, 0.0, push.y),
            Steer::Side(push) => track.forward(up).map_or(DVec3::ZERO, |way| way * push.x + way.cross(up) * push.y),
        };
        self.write(Held { steer, jump: self.jump_button.latch.is_held(), down });
        self.has_asked |= !presses.is_empty();
        for action in presses {
            checked::report::<Self, _>(character.bind().write(|character| character.input.press(action)));
        }
    }

    /// Writes what is held, and each release once, which leaves an idle player's character to scripts.
    fn write(&mut self, held: Held) {
        let before = std::mem::replace(&mut self.handed_over, held);
        let Some(character) = &mut self.character else { return };
        // A loaded state holds what was held when it was saved.
        let (loads, saved) = character.bind().read(|character| (character.load_count(), character.saved_input));
        let is_loaded = std::mem::replace(&mut self.loads, loads) != loads && self.is_on;
        let is_all_loaded = is_loaded && saved == SavedInput::All;
        if held.steer != DVec3::ZERO || before.steer != DVec3::ZERO || is_all_loaded {
            character.bind_mut().set_steer_direction(held.steer.to_engine());
        }
        character.bind().write(|character| {
            if held.jump || before.jump || is_loaded {
                character.input.jump_held = held.jump;
            }
            if held.down || before.down || is_all_loaded {
                character.input.down = held.down;
            }
            for (action, button, was_held) in &mut self.named_buttons {
                let is_held = button.latch.is_held();
                if std::mem::replace(was_held, is_held) || is_held || is_loaded {
                    // A press that finds no room says so.
                    let _has_room = character.input.set_held(*action, is_held);
                }
            }
        });
    }

    pub(super) fn let_go(&mut self) {
        self.buttons().for_each(Button::let_go);
        self.heading = HeadingLatch::default();
        self.write(Held::default());
    }
}
