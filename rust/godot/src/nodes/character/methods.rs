//! What scripts ask of a character.

use foothold_sim::{CharacterState, MAX_DISTANCE, Plane, check_vector};
use godot::prelude::*;

use super::PlatformerCharacter;
use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim};

#[godot_api(secondary)]
impl PlatformerCharacter {
    /// Asks for one jump, which the next step takes.
    #[func]
    pub fn jump(&mut self) {
        self.write(|character| character.input.jump = true);
    }

    /// Asks for one dash, which the next step takes. See [member PlatformerMovement.dash_speed].
    #[func]
    pub fn dash(&mut self) {
        self.write(|character| character.input.dash = true);
    }

    /// Drops through the one-way platform that it stands on, in the next step. On anything else it does nothing.
    #[func]
    pub fn drop_through(&mut self) {
        self.write(|character| character.input.drop = true);
    }

    /// Turns on the spot to the global `yaw`, in radians. Set `rotation.y` to turn at once.
    #[func]
    pub fn face(&mut self, yaw: f64) {
        if let Some((simulation, id)) = self.simulation() {
            simulation.read_actor(id);
        }
        checked::report::<Self, _>(self.write(|character| character.face(yaw)));
    }

    /// Adds to [member velocity], in m/s.
    #[func]
    pub fn apply_impulse(&mut self, velocity_change: Vector3) {
        checked::report::<Self, _>(self.write(|character| character.apply_impulse(velocity_change.to_sim())));
    }

    /// Puts it somewhere at rest, with no jump pending, and cuts interpolation and cameras.
    #[func(gd_self)]
    pub fn teleport(mut this: Gd<Self>, global_position: Vector3) {
        let feet = check_vector("teleport's global_position", global_position.to_sim(), MAX_DISTANCE);
        let Some(feet) = checked::report::<Self, _>(feet) else { return };
        let place = this.bind().simulation().map(|(simulation, id)| (simulation.clone(), id));
        if let Some((simulation, id)) = &place {
            simulation.read_actor(*id);
        }
        checked::report::<Self, _>(this.bind().write(|character| character.teleport(feet)));
        match place {
            Some((simulation, id)) => simulation.show_actor(id),
            None if this.is_inside_tree() => this.set_global_position(global_position),
            None => this.set_position(global_position),
        }
    }

    /// Moves it now by one tick of `velocity`, in m/s, in place of this tick's built-in walk and gravity.
    /// It still steps, slides and rides. Afterwards [member velocity] is what was not stopped.
    #[func(gd_self)]
    fn move_character(this: Gd<Self>, velocity: Vector3, #[opt(default = false)] drop_through: bool) {
        let place = this.bind().simulation().map(|(simulation, id)| (simulation.clone(), id));
        let place = place.ok_or("move_character needs the character to be in a running game's tree");
        if let Some((simulation, id)) = checked::report::<Self, _>(place) {
            checked::report::<Self, _>(simulation.move_actor(id, velocity.to_sim(), drop_through));
        }
    }

    /// Whether it stands on something, or is wedged between steep faces.
    #[func]
    pub fn is_on_floor(&self) -> bool {
        self.state(CharacterState::is_on_floor)
    }

    /// Whether its last move ran into a wall.
    #[func]
    pub fn is_on_wall(&self) -> bool {
        self.state(CharacterState::wall_normal).is_some()
    }

    /// Whether its last move was stopped by a ceiling.
    #[func]
    pub fn is_on_ceiling(&self) -> bool {
        self.state(CharacterState::is_on_ceiling)
    }

    /// Whether it stands on a [OneWayShape3D].
    #[func]
    pub fn is_on_one_way(&self) -> bool {
        self.state(CharacterState::is_on_one_way)
    }

    /// Whether it is sliding down a wall.
    #[func]
    pub fn is_wall_sliding(&self) -> bool {
        self.state(CharacterState::is_wall_sliding)
    }

    /// Whether a dash is under way.
    #[func]
    pub fn is_dashing(&self) -> bool {
        self.state(CharacterState::is_dashing)
    }

    /// The normal of the floor; zero in the air.
    #[func]
    pub fn get_floor_normal(&self) -> Vector3 {
        self.state(|state| state.ground().map(|ground| ground.normal)).unwrap_or_default().to_engine()
    }

    /// The level normal of the wall that its last move ran into; zero if there was none.
    #[func]
    pub fn get_wall_normal(&self) -> Vector3 {
        self.state(CharacterState::wall_normal).unwrap_or_default().to_engine()
    }

    /// The velocity of the floor that it stands on or last left, in m/s.
    #[func]
    pub fn get_floor_velocity(&self) -> Vector3 {
        self.state(CharacterState::floor_velocity).to_engine()
    }

    /// The body, [GridMap] or CSG node that it stands on. Null in the air, and on a body with no node.
    #[func]
    pub fn get_floor_body(&self) -> Option<Gd<Node3D>> {
        let (simulation, id) = self.simulation()?;
        let body = simulation.world_mut().floor_body(id)?;
        simulation.node_of(body)
    }

    /// One of `idle`, `run`, `turn_left`, `turn_right`, `jump`, `run_jump`, `fall` and `land`.
    #[func]
    pub fn get_pose(&self) -> StringName {
        self.state(CharacterState::pose).name().into()
    }

    /// Whether its capsule reaches into the shapes of `zone`: an [Area3D], a body, or one [CollisionShape3D].
    /// Unlike an area's signals it is true to the step under way, so pickups and hazards that use it rewind.
    #[func]
    fn overlaps(&self, zone: Option<Gd<Node3D>>) -> bool {
        let (Some((simulation, id)), Some(zone)) = (self.simulation(), zone) else { return false };
        simulation.actor_overlaps(id, &zone)
    }
}

impl PlatformerCharacter {
    pub fn is_side_locked(&self) -> bool {
        self.capsule().plane == Plane::Side
    }

    /// Changes on each teleport and respawn.
    pub fn teleport_count(&self) -> u32 {
        self.read(foothold_sim::Character::teleport_count)
    }

    /// The sum of its instant height changes on steps.
    pub fn stair_height(&self) -> f64 {
        self.state(CharacterState::stair_height)
    }
}
