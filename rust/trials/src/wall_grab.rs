//! A game's own move, whole: hold "grab" to hang on a wall until the arms tire, and jump to kick off it.
//!
//! Nothing else knows of it, yet it rewinds, replays and is predicted in a room.

use foothold_sim::glam::DVec3;
use foothold_sim::{Action, Contact, Move, MoveContext};
use serde::{Deserialize, Serialize};

pub const GRAB: Action = Action::named("grab");

#[derive(Clone, Debug)]
pub struct WallGrab {
    /// How long it can hang between two landings.
    pub seconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grip {
    pub seconds_used: f64,
    pub grabs: u32,
}

fn wall(character: &MoveContext) -> Option<Contact> {
    character.contacts().into_iter().find(|contact| contact.normal.y.abs() < 0.3)
}

impl Move for WallGrab {
    type State = Grip;

    fn can_start(&self, grip: &mut Grip, character: &mut MoveContext) -> bool {
        if character.state().is_on_floor() {
            grip.seconds_used = 0.0;
            return false;
        }
        character.input.is_held(GRAB) && grip.seconds_used < self.seconds && wall(character).is_some()
    }

    fn start(&self, grip: &mut Grip, character: &mut MoveContext) {
        grip.grabs += 1;
        let wall = wall(character);
        character.ride(wall.as_ref());
        character.set_pose("hang").expect("a short name");
    }

    fn step(&self, grip: &mut Grip, character: &mut MoveContext) {
        grip.seconds_used += character.seconds();
        match wall(character).filter(|_| character.input.is_held(GRAB) && grip.seconds_used < self.seconds) {
            Some(wall) if character.take_jump_press() => {
                character.launch(wall.normal * 4.0 + DVec3::Y * 5.0, 0.2).expect("a velocity");
                character.stop();
            }
            Some(_) => character.move_character(DVec3::ZERO, false).expect("a velocity"),
            None => character.stop(),
        }
    }
}
