//! What scripts ask of a character.

use foothold_sim::{Character, CharacterState, MAX_DISTANCE, check_vector};
use godot::prelude::*;

use super::{PlatformerCharacter, move_node};
use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::threads::is_main_thread;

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

    /// Turns on the spot to the global `yaw`, in radians. Set `rotation.y` to turn at once. Under another up
    /// than +Y, use [method face_along].
    #[func]
    pub fn face(&mut self, yaw: f64) {
        if is_main_thread() {
            self.read_node();
        }
        checked::report::<Self, _>(self.write(|character| character.face(yaw)));
    }

    /// Adds to [member velocity], in m/s. Off the floor, the horizontal part is kept as by [method launch].
    #[func]
    pub fn apply_impulse(&mut self, velocity_change: Vector3) {
        checked::report::<Self, _>(self.write(|character| character.apply_impulse(velocity_change.to_sim())));
    }

    /// Sets its velocity, in m/s, and keeps the horizontal part until it lands or meets a wall. The stick steers on top
    /// of that once `lock_seconds` have passed. It calls [method refill].
    #[func]
    fn launch(&self, velocity: Vector3, #[opt(default = 0.0)] mut lock_seconds: f64) {
        checked::report::<Self, _>(foothold_sim::limit("lock_seconds", &mut lock_seconds, 0.0, 0.0..=3600.0));
        checked::report::<Self, _>(self.write(|character| character.launch(velocity.to_sim(), lock_seconds)));
    }

    /// Jumps `height` metres from wherever it is, with [signal jumped], the pose and the short hop. It calls
    /// [method refill]. With `in_full`, letting go of jump does not cut it short.
    #[func]
    fn bounce(&self, height: f64, #[opt(default = false)] in_full: bool) {
        let bounce = if in_full { Character::bounce_fully } else { Character::bounce };
        let gravity = self.place.on_any_thread().map(|(simulation, _)| simulation.world().rules().gravity);
        checked::report::<Self, _>(self.write(|character| bounce(character, height, gravity.unwrap_or(0.0))));
    }

    /// Whether a press would make one of the built-in jumps now: from a floor, a wall or the air.
    #[func]
    fn can_jump(&self) -> bool {
        self.read(Character::can_jump)
    }

    /// Whether a [method launch], a spring or an impulse in the air has thrown it, and it has yet to land.
    #[func]
    fn is_launched(&self) -> bool {
        self.state(CharacterState::is_launched)
    }

    /// Gives back its air jumps and its dash.
    #[func]
    fn refill(&self) {
        self.write(Character::refill);
    }

    /// Uses up a pending or buffered press of jump, and returns whether there was one. A press that no move takes
    /// stays buffered for the built-in jump.
    #[func]
    fn take_jump_press(&self) -> bool {
        self.write(Character::take_jump_press)
    }

    /// Whether `action` is held: `jump`, a move's [member PlatformerMove.action], or one of a [JumpInput]'s
    /// [member JumpInput.extra_actions].
    #[func]
    fn is_action_held(&self, action: StringName) -> bool {
        self.read(|character| character.input.is_held(action.to_sim()))
    }

    /// Whether this step has a press of `action`. Exactly one step sees each press, at any frame rate.
    #[func]
    fn is_action_just_pressed(&self, action: StringName) -> bool {
        self.read(|character| character.input.is_pressed(action.to_sim()))
    }

    /// Holds `action` or lets it go, as a button would. Held and let go between two steps, it is a press.
    #[func]
    fn set_action(&self, action: StringName, held: bool) {
        checked::report::<Self, _>(self.write(|character| character.input.set_action(action.to_sim(), held)));
    }

    /// The [PlatformerMove] that is active, or null.
    #[func]
    fn get_move(&self) -> Option<Gd<Node>> {
        move_node(self.read(|character| Some(character.moves.get(character.active_move()?)?.handle))?)
    }

    /// Its height now, in metres: less than [member height] while there is no room to grow.
    #[func]
    fn get_current_height(&self) -> f64 {
        self.read(Character::current_height)
    }

    /// Its radius now, in metres: less than [member radius] while there is no room to grow.
    #[func]
    fn get_current_radius(&self) -> f64 {
        self.read(Character::current_radius)
    }

    /// Puts it somewhere at rest, with no jump pending, and cuts interpolation and cameras. Its move stops, unless
    /// that is what calls this.
    #[func(gd_self)]
    pub fn teleport(mut this: Gd<Self>, global_position: Vector3) {
        let feet = check_vector("teleport's global_position", global_position.to_sim(), MAX_DISTANCE);
        let Some(feet) = checked::report::<Self, _>(feet) else { return };
        let place = this.bind().simulation().map(|(simulation, id)| (simulation.clone(), id));
        match &place {
            Some((simulation, id)) => simulation.read_actor(*id),
            None if this.bind().place.on_any_thread().is_some() => return,
            None => {}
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

    /// The horizontal normal of the wall that its last move ran into; zero if there was none.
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

    /// The active move's [member PlatformerMove.pose], or else one of `idle`, `run`, `turn_left`, `turn_right`, `jump`,
    /// `run_jump`, `air_jump`, `fall`, `land`, `wall_slide` and `dash`.
    #[func]
    pub fn get_pose(&self) -> StringName {
        self.read(|character| character.pose_name().into())
    }
}
