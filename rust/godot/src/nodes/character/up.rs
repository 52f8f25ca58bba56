//! Which way is up for a character, as scripts see it.

use foothold_sim::{Character, MAX_SPEED, StepInput, check_vector};
use godot::prelude::*;

use super::PlatformerCharacter;
use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::threads::is_main_thread;
use crate::runtime::Extent;

#[godot_api(secondary)]
impl PlatformerCharacter {
    /// Turns on the spot toward a global `direction`, as far as that lies along its floor. It works under any up.
    #[func]
    fn face_along(&self, direction: Vector3) {
        if is_main_thread() {
            self.read_node();
        }
        checked::report::<Self, _>(self.write(|character| character.face_toward(direction.to_sim())));
    }

    /// The gravity that pulls it now, as a global vector in m/s², with its scales and any gravity areas.
    #[func]
    fn get_current_gravity(&self) -> Vector3 {
        let gravity = self.place.on_any_thread().map(|(simulation, _)| simulation.world().rules().gravity);
        self.read(|character| character.state().up() * -character.own_gravity(gravity.unwrap_or(0.0))).to_engine()
    }
}

impl PlatformerCharacter {
    /// It turns at once, so that what the script does next goes by the new up. One that is yet to be stepped where it
    /// was put waits, since its level may not be there yet.
    pub(super) fn change_up(&mut self, up: Vector3) {
        let before = self.read(Character::own_up);
        checked::report::<Self, _>(self.write(|character| character.set_up_direction(up.to_sim())));
        if let Some((simulation, id)) = self.simulation().filter(|_| self.read(Character::own_up) != before) {
            let region = |character: &Character| Extent::Box(character.sweep(0.0));
            simulation.ask(id, region, |context| {
                if !context.uses_gravity_areas() && !context.state().is_just_placed() {
                    context.turn_to_up();
                }
            });
            // The node may have been turned to this up already.
            let head = self.base().get_global_basis().col_b().to_sim().normalize_or_zero();
            self.write(|character| character.place_along(head));
        }
        self.redraw();
    }

    pub(super) fn redraw(&mut self) {
        if is_main_thread() && self.simulation().is_none() && self.base().is_inside_tree() {
            self.base_mut().update_gizmos();
        }
    }

    /// What was last given, unless the input has changed since.
    pub(super) fn steer_direction(&self) -> Vector3 {
        let (input, mut given) = (self.read(|character| character.input), StepInput::default());
        given.set_steer_direction(self.steer_given.to_sim());
        let unchanged = (input.steer, input.steer_y) == (given.steer, given.steer_y);
        // A step must read the rounded number that replays and other machines have.
        let is_in_step = self.simulation().is_some_and(|(simulation, _)| simulation.is_stepping());
        if unchanged && !is_in_step { self.steer_given } else { input.steer_direction().to_engine() }
    }

    pub(super) fn change_steer(&mut self, name: &'static str, steer: Vector3) {
        if checked::report::<Self, _>(check_vector(name, steer.to_sim(), 1e18)).is_some() {
            self.steer_given = if steer.length_squared() > 1.0 + 1e-5 { steer.normalized() } else { steer };
            self.write(|character| character.input.set_steer_direction(self.steer_given.to_sim()));
        }
    }

    pub(super) fn change_velocity_along_up(&self, speed: f64) {
        let mut speed = speed;
        let old = self.read(|character| character.local().velocity());
        checked::report::<Self, _>(foothold_sim::limit("velocity_along_up", &mut speed, old.y, -MAX_SPEED..=MAX_SPEED));
        checked::report::<Self, _>(self.write(|character| character.set_local_velocity(old.with_y(speed))));
    }
}
