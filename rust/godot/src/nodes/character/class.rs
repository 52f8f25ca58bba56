//! A character's properties, constants and signals, which gdext wants in one block.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Mutex;

use foothold_sim::{Character, CharacterId, CharacterState, Plane, Scale, capsule_settings};
use godot::classes::{AnimatableBody3D, ClassDb, Engine, Path3D};
use godot::prelude::*;

use super::PlatformerContact;
use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::node_class::{Weak, node_class};
use crate::bindings::threads::{MainThread, is_main_thread, lock};
use crate::nodes::movement::PlatformerMovement;
use crate::runtime::{Belongings, Simulation};

thread_local! {
    static READING_DEFAULTS: Cell<bool> = const { Cell::new(false) };
}

/// Has Godot note, once and for all, that `movement` has no default. It would otherwise find a character's own
/// resource there, and warn of it each time that a game packs a scene.
pub fn record_defaults() {
    READING_DEFAULTS.set(true);
    ClassDb::singleton()
        .class_get_property_default_value(&PlatformerCharacter::class_id().to_string_name(), "movement");
    READING_DEFAULTS.set(false);
}

/// Infinity is no limit.
fn checked_limit(name: &'static str, value: f64, mut limit: f64) -> Option<f64> {
    if value != f64::INFINITY {
        checked::set_number::<PlatformerCharacter>(name, &mut limit, value, 0.0..=1000.0);
    }
    (value != f64::INFINITY && limit.is_finite()).then_some(limit)
}

capsule_settings!(node_class! {
    /// A character that runs and jumps through any level with colliders.
    ///
    /// Give it a mesh and a [JumpInput] and it is the player; without one it is an NPC that a script steers. It makes its
    /// own capsule. Its origin is its feet and it faces -Z. It is stepped once a physics tick, after every
    /// `_physics_process`, and its signals fire after that step.
    PlatformerCharacter: AnimatableBody3D {
        /// How it runs and jumps. Each character has its own until one is assigned; assign the same one to share it.
        #[export]
        #[var(get, set, usage_flags = [DEFAULT, EDITOR_INSTANTIATE_OBJECT])]
        movement: PhantomVar<Option<Gd<PlatformerMovement>>>,

        /// Which way is up, as a global vector of any length. Its capsule, floors, jumps and moves all go by it; +Y turns
        /// that off. It turns as soon as there is room, and never into a solid. It is saved with its state.
        /// In a gravity area that it follows, it reads as that area's up.
        #[export]
        #[var(get, set)]
        up_direction: PhantomVar<Vector3>,
        /// On, its up and its gravity follow the gravity overrides of the [Area3D] nodes that it reaches into, as a rigid
        /// body's would. Outside them it has its own [member up_direction]. Off, areas are not read at all.
        #[export]
        #[var(get, set)]
        use_gravity_areas: PhantomVar<bool>,

        /// With [constant PLANE_SIDE], it keeps to the upright ribbon through this path, and [member steer]'s x runs along
        /// that. A closed curve loops, and an open one stops it at each end. Set in a running game, it glides there.
        /// Empty turns that off. It is saved with its state.
        #[export]
        #[var(get, set)]
        lane: PhantomVar<Option<Gd<Path3D>>>,
        /// How many metres along its [member lane] it is, climbs included; 0 with none.
        #[var(get, no_set)]
        lane_offset: PhantomVar<f64>,

        /// Where it is steered, as a global vector of length up to 1. It runs along the part that is square to its up.
        /// It stays until changed; zero stops.
        #[var(get, set)]
        steer_direction: PhantomVar<Vector3>,
        /// The x and z of [member steer_direction], which is all of it while up is along y. Setting it clears the y.
        #[var(get, set)]
        steer: PhantomVar<Vector2>,
        /// Whether the jump button is down, for [member PlatformerMovement.release_gravity_scale].
        #[var(get, set)]
        jump_held: PhantomVar<bool>,
        /// Whether down is held, for dropping through a [OneWayShape3D].
        #[var(get, set)]
        down_held: PhantomVar<bool>,
        /// Sixteen buttons of the game's own, as bits. The step ignores them; replays and rooms carry them.
        #[var(get, set)]
        buttons: PhantomVar<i64>,
        /// Global, in m/s. On a floor it is horizontal and leaves out the floor's own motion. Write it to launch the character.
        #[var(get, set)]
        velocity: PhantomVar<Vector3>,
        /// The part of [member velocity] that is along its up, in m/s. A move that uses it works under any up.
        #[var(get, set)]
        velocity_along_up: PhantomVar<f64>,
        /// Seconds since it left the floor; 0 on it.
        #[var(get, no_set)]
        air_time: PhantomVar<f64>,
        /// The global position that [signal fell_out] returns it to. Until set, where it was at its first step.
        /// It moves with the level: with the parent of the character.
        #[var(get, set)]
        respawn_position: PhantomVar<Vector3>,
        /// Multiplies its running speed, from 0 to 100. 1 turns it off. It is saved with its state, and one that a move
        /// sets goes back when the move stops.
        #[var(get, set)]
        speed_scale: PhantomVar<f64>,
        /// The same for gravity. A jump keeps its height; 0 floats.
        #[var(get, set)]
        gravity_scale: PhantomVar<f64>,
        /// The same for its acceleration and deceleration on the floor. Ice is 0.1.
        #[var(get, set)]
        traction: PhantomVar<f64>,
        /// For a move: its capsule is no taller than this, in metres, until the move stops. `INF` is no limit.
        #[var(get, set)]
        height_limit: PhantomVar<f64>,
        /// For a move: it falls no faster than this, in m/s, until the move stops. `INF` is no limit.
        #[var(get, set)]
        fall_speed_limit: PhantomVar<f64>,
        /// For a move: on, the stick neither speeds it up nor brakes it, until the move stops.
        #[var(get, set)]
        coasting: PhantomVar<bool>,
        /// How many air jumps it has left, up to [member PlatformerMovement.air_jumps].
        #[var(get, set)]
        air_jumps_left: PhantomVar<i64>,

        pub(super) place: MainThread<(Rc<Simulation>, CharacterId)>,
        /// The simulated character, while no simulation has it.
        pub(super) outside: Mutex<Option<Box<Character>>>,
        pub(super) belongings: Option<Belongings>,
        #[init(val = -1)]
        pub(super) wanted_id: i64,
        /// Made when first needed, so that the editor sees no default value.
        movement_resource: Mutex<Option<Gd<PlatformerMovement>>>,
        /// The last value given, which the input holds only roughly.
        pub(super) steer_given: Vector3,
        /// Its lane while no simulation has it.
        pub(super) given_lane: Weak<Path3D>,
        /// Counts changes to its children, and to the actions that they use.
        pub children_revision: u32,
    }
    properties {
        /// The number by which saved states know it, unique in its world. -1 turns that off, and takes a new number on
        /// entering the tree. Set it where characters may enter in another order than when a state was saved.
        #[export_group(name = "Saved States")]
        #[export(range = (-1.0, 1000.0, 1.0, or_greater))]
        state_id: i64 = wanted_id, then rejoin;
    }
    api {
        /// It moves in all three dimensions.
        #[constant]
        const PLANE_FREE: i64 = Plane::Free as i64;
        /// It moves along x and y, and its z never changes; or along its [member lane].
        #[constant]
        const PLANE_SIDE: i64 = Plane::Side as i64;

        /// It jumped, from a floor, a wall or the air. `duration` is the seconds that it would take on flat ground.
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
        /// It has a new side contact: it ran into a wall or another character, or one ran into it.
        #[signal]
        pub fn bumped(contact: Gd<PlatformerContact>);
        /// Fires inside each step that simulates it, before its moves, on re-simulated ticks too: the place for an
        /// enemy's mind. While it is connected, [member steer] and the rest of its input are saved with its state.
        #[signal]
        fn step_started(delta: f64);

        #[func]
        pub fn get_movement(&self) -> Option<Gd<PlatformerMovement>> {
            let mut resource = lock(&self.movement_resource);
            if resource.is_none() && !Engine::singleton().is_editor_hint() && !READING_DEFAULTS.get() {
                *resource = Some(PlatformerMovement::new_gd());
            }
            resource.clone()
        }

        #[func]
        pub fn set_movement(&mut self, movement: Option<Gd<PlatformerMovement>>) {
            *lock(&self.movement_resource) = movement;
            if let (Some((simulation, id)), Some(movement)) = (self.simulation(), self.get_movement()) {
                simulation.with_actor(id, |actor, _| actor.follow(movement.bind().shared()));
            }
            self.base_mut().update_gizmos();
        }

        #[func]
        pub fn get_up_direction(&self) -> Vector3 {
            self.read(Character::up_direction).to_engine()
        }

        #[func]
        pub fn set_up_direction(&mut self, up: Vector3) {
            self.change_up(up);
        }

        #[func]
        pub fn get_use_gravity_areas(&self) -> bool {
            self.read(Character::uses_gravity_areas)
        }

        #[func]
        pub fn set_use_gravity_areas(&mut self, uses: bool) {
            self.write(|character| character.set_uses_gravity_areas(uses));
            self.redraw();
        }

        #[func]
        fn get_lane(&self) -> Option<Gd<Path3D>> {
            self.lane_node()
        }

        #[func]
        fn set_lane(&mut self, path: Option<Gd<Path3D>>) {
            self.change_lane(path);
        }

        #[func]
        fn get_lane_offset(&self) -> f64 {
            self.metres_along_lane()
        }

        #[func]
        pub fn get_steer_direction(&self) -> Vector3 {
            self.steer_direction()
        }

        #[func]
        pub fn set_steer_direction(&mut self, direction: Vector3) {
            self.change_steer("steer_direction", direction);
        }

        #[func]
        pub fn get_steer(&self) -> Vector2 {
            let direction = self.steer_direction();
            Vector2::new(direction.x, direction.z)
        }

        #[func]
        pub fn set_steer(&mut self, steer: Vector2) {
            self.change_steer("steer", Vector3::new(steer.x, 0.0, steer.y));
        }

        #[func]
        fn get_velocity_along_up(&self) -> f64 {
            self.read(|character| character.local().velocity().y)
        }

        #[func]
        fn set_velocity_along_up(&self, speed: f64) {
            self.change_velocity_along_up(speed);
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
            if is_main_thread() {
                self.read_node();
            }
            match self.read(|character| character.has_respawn.then(|| character.state().respawn_position())) {
                Some(position) => position.to_engine(),
                None if !is_main_thread() => self.state(CharacterState::position).to_engine(),
                None if self.base().is_inside_tree() => self.base().get_global_position(),
                None => self.base().get_position(),
            }
        }

        #[func]
        pub fn set_respawn_position(&mut self, position: Vector3) {
            if is_main_thread() {
                self.read_node();
            }
            checked::report::<Self, _>(self.write(|character| character.set_respawn_position(position.to_sim())));
        }

        #[func]
        fn get_air_jumps_left(&self) -> i64 {
            self.read(Character::air_jumps_left).into()
        }

        #[func]
        fn set_air_jumps_left(&mut self, count: i64) {
            self.write(|character| character.set_air_jumps_left(count.clamp(0, u32::MAX.into()) as u32));
        }

        #[func]
        fn get_height_limit(&self) -> f64 {
            self.write(|character| character.limits_mut().height.unwrap_or(f64::INFINITY))
        }

        #[func]
        fn set_height_limit(&self, metres: f64) {
            let limit = checked_limit("height_limit", metres, self.get_height_limit());
            self.write(|character| character.limits_mut().height = limit);
        }

        #[func]
        fn get_fall_speed_limit(&self) -> f64 {
            self.write(|character| character.limits_mut().fall_speed.unwrap_or(f64::INFINITY))
        }

        #[func]
        fn set_fall_speed_limit(&self, speed: f64) {
            let limit = checked_limit("fall_speed_limit", speed, self.get_fall_speed_limit());
            self.write(|character| character.limits_mut().fall_speed = limit);
        }

        #[func]
        fn get_coasting(&self) -> bool {
            self.write(|character| character.limits_mut().coasts)
        }

        #[func]
        fn set_coasting(&self, coasts: bool) {
            self.write(|character| character.limits_mut().coasts = coasts);
        }

        #[func]
        fn get_speed_scale(&self) -> f64 {
            self.read(|character| character.scale(Scale::Speed))
        }

        #[func]
        fn set_speed_scale(&self, value: f64) {
            checked::report::<Self, _>(self.write(|character| character.set_scale(Scale::Speed, value)));
        }

        #[func]
        fn get_gravity_scale(&self) -> f64 {
            self.read(|character| character.scale(Scale::Gravity))
        }

        #[func]
        fn set_gravity_scale(&self, value: f64) {
            checked::report::<Self, _>(self.write(|character| character.set_scale(Scale::Gravity, value)));
        }

        #[func]
        fn get_traction(&self) -> f64 {
            self.read(|character| character.scale(Scale::Traction))
        }

        #[func]
        fn set_traction(&self, value: f64) {
            checked::report::<Self, _>(self.write(|character| character.set_scale(Scale::Traction, value)));
        }
    }
    settings(capsule, edit_capsule)
});
