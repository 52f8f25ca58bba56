//! A character's constants, signals and property accessors, which gdext wants in one block.

use super::*;

#[godot_api]
impl PlatformerCharacter {
    /// It moves in all three dimensions.
    #[constant]
    const PLANE_FREE: i64 = Plane::Free as i64;
    /// It moves along x and y, and its z never changes.
    #[constant]
    const PLANE_SIDE: i64 = Plane::Side as i64;

    /// It jumped, from a floor, a wall or the air. `duration` is the seconds that it would take on level ground.
    #[signal]
    pub fn jumped(height: f64, duration: f64);
    /// The jump just reported was an air jump, and `left` more remain.
    #[signal]
    pub fn air_jumped(left: i64);
    /// The jump just reported was from a wall with this normal.
    #[signal]
    pub fn wall_jumped(normal: Vector3);
    /// The button was let go on the way up, and the jump will be a short hop.
    #[signal]
    pub fn jump_cut();
    /// A jump turned from rising to falling.
    #[signal]
    pub fn reached_apex();
    /// It reached [member PlatformerMovement.max_fall_speed].
    #[signal]
    pub fn reached_max_fall_speed();
    /// It began to slide down a wall with this normal.
    #[signal]
    pub fn wall_slide_started(normal: Vector3);
    /// It stopped sliding down a wall.
    #[signal]
    pub fn wall_slide_ended();
    /// It began a dash.
    #[signal]
    pub fn dashed(direction: Vector3);
    /// It was helped round a ceiling's edge or onto a ledge, by `offset`.
    #[signal]
    pub fn corner_corrected(offset: Vector3);
    /// It dropped through a one-way platform.
    #[signal]
    pub fn dropped_through();
    /// It touched down, falling at `impact_speed` m/s.
    #[signal]
    pub fn landed(impact_speed: f64);
    /// Its head stopped against `body`, which is null if that has no node.
    #[signal]
    pub fn hit_ceiling(body: Option<Gd<Node3D>>);
    /// Something that moves has squeezed it with no way out. It fires once for each squeeze.
    #[signal]
    pub fn crushed();
    /// It fell below [member PlatformerWorld.kill_below_height], and is back at [member respawn_position].
    #[signal]
    pub fn fell_out();
    /// It has come to rest at the end of the route given to [method follow_route].
    #[signal]
    pub fn route_finished();
    /// It has found no way to the end of its route from where it is now, and has stopped.
    #[signal]
    pub fn route_failed();
    /// [method get_pose] has changed.
    #[signal]
    pub fn pose_changed(pose: StringName);

    #[func]
    pub fn get_movement(&self) -> Option<Gd<PlatformerMovement>> {
        let mut resource = self.movement_resource.borrow_mut();
        if resource.is_none() && !Engine::singleton().is_editor_hint() && !READING_DEFAULTS.get() {
            *resource = Some(PlatformerMovement::new_gd());
        }
        resource.clone()
    }

    #[func]
    pub fn set_movement(&mut self, movement: Option<Gd<PlatformerMovement>>) {
        self.movement_resource.replace(movement);
        if let (Place::Inside(simulation, id), Some(movement)) = (&self.place, self.get_movement()) {
            simulation.with_actor(*id, |actor, _| actor.follow(movement.bind().shared()));
        }
        self.base_mut().update_gizmos();
    }

    #[func]
    pub fn get_plane(&self) -> i64 {
        self.capsule().plane as i64
    }

    #[func]
    pub fn set_plane(&mut self, value: i64) {
        if let Some(plane) = checked::choice::<Self, _>("plane", &[Plane::Free, Plane::Side], value) {
            self.edit_capsule(|capsule| capsule.plane = plane);
        }
    }

    #[func]
    pub fn set_state_id(&mut self, value: i64) {
        self.state_id = value.max(-1);
        if matches!(self.place, Place::Inside(..)) {
            self.leave();
            self.join();
        }
    }

    #[func]
    pub fn get_steer(&self) -> Vector2 {
        let input = self.read(|character| character.input);
        let unchanged = input.steer == foothold_sim::StepInput::toward(self.steer_given.to_sim()).steer;
        if unchanged { self.steer_given } else { input.steering().to_engine() }
    }

    #[func]
    pub fn set_steer(&mut self, steer: Vector2) {
        if checked::report::<Self, _>(check_vector("steer", steer.to_sim().extend(0.0), 1e18)).is_some() {
            self.steer_given = if steer.length_squared() > 1.0 + 1e-5 { steer.normalized() } else { steer };
            self.write(|character| character.input.set_steering(self.steer_given.to_sim()));
        }
    }

    #[func]
    pub fn get_jump_held(&self) -> bool {
        self.read(|character| character.input.jump_held)
    }

    #[func]
    pub fn set_jump_held(&mut self, held: bool) {
        self.write(|character| character.input.jump_held = held);
    }

    #[func]
    pub fn get_down_held(&self) -> bool {
        self.read(|character| character.input.down)
    }

    #[func]
    pub fn set_down_held(&mut self, held: bool) {
        self.write(|character| character.input.down = held);
    }

    #[func]
    pub fn get_buttons(&self) -> i64 {
        self.read(|character| character.input.buttons.into())
    }

    #[func]
    pub fn set_buttons(&mut self, value: i64) {
        let buttons = u16::try_from(value).map_err(|_| format!("buttons must be from 0 to 65535, not {value}"));
        if let Some(buttons) = checked::report::<Self, _>(buttons) {
            self.write(|character| character.input.buttons = buttons);
        }
    }

    #[func]
    pub fn get_velocity(&self) -> Vector3 {
        self.state(CharacterState::velocity).to_engine()
    }

    #[func]
    pub fn set_velocity(&mut self, velocity: Vector3) {
        checked::report::<Self, _>(self.write(|character| character.set_velocity(velocity.to_sim())));
    }

    #[func]
    pub fn get_air_time(&self) -> f64 {
        self.state(CharacterState::air_time)
    }

    #[func]
    pub fn get_respawn_position(&self) -> Vector3 {
        let chosen = match &self.place {
            Place::Inside(simulation, id) => simulation.with_actor(*id, |actor, _| actor.has_respawn),
            Place::Outside(_) => self.has_respawn,
        };
        match chosen {
            true => self.state(CharacterState::respawn_position).to_engine(),
            false if self.base().is_inside_tree() => self.base().get_global_position(),
            false => self.base().get_position(),
        }
    }

    #[func]
    pub fn set_respawn_position(&mut self, position: Vector3) {
        let result = self.write(|character| character.set_respawn_position(position.to_sim()));
        self.has_respawn |= checked::report::<Self, _>(result).is_some();
        if let Place::Inside(simulation, id) = &self.place {
            simulation.with_actor(*id, |actor, _| actor.has_respawn |= self.has_respawn);
        }
    }
}
