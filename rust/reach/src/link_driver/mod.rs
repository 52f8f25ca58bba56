//! Works the controls to take a character to one place, looking at where it really is on every step.

mod air;
mod maneuver;
mod moves;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub use maneuver::{Boosts, Gait, Lift, MAX_WAYPOINTS, Maneuver, Start, Walls, Waypoint};
pub(crate) use moves::get_off;

use super::abilities::{is_holding_on, is_supported};
use super::course::distance_along;
use super::layout::{Place, PlaceMotion};
use foothold_sim::{
    Character, CharacterState, DropInput, JumpStyle, MAX_DISTANCE, Movement, Scale, StepInput, TIME_SLACK,
};

/// It has arrived within this many metres of the target's vertical, and this many of its height.
const ARRIVED: (f64, f64) = (0.002, 0.2);
/// A swimmer cannot stop as exactly, and has arrived within this many metres of that vertical.
const SWIM_ARRIVED: f64 = 0.02;
/// For how many seconds it may get no nearer in water, and on the way up an updraft.
const SWIM_SECONDS: f64 = 0.5;
const RISE_SECONDS: f64 = 1.5;
/// Stands in for a top speed of zero, in m/s.
const MIN_SPEED: f64 = 1e-9;
/// The speed, in m/s, under which it is at rest.
const AT_REST: f64 = 0.05;
/// The share of its brakes that it counts on.
const BRAKING: f64 = 0.9;
/// A walk may be off the floor for this many seconds.
const STUMBLE_SECONDS: f64 = 0.15;
pub(crate) const MAX_AIR_SECONDS: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    RunUp,
    Air,
    /// All that is left is a walk.
    Walk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Going,
    Arrived,
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LinkDriver {
    pub target: Place,
    pub phase: Phase,
    pub maneuver: Maneuver,
    /// The height that it last left a floor or a wall at, and the highest that it has been in this arc.
    pub base: f64,
    pub peak: f64,
    /// The normal of the wall that it last kicked off.
    pub kicked: Option<DVec2>,
    pub nearest: Option<f64>,
    pub stalled: f64,
    /// The character's air time when it last swam, held on or passed a waypoint.
    pub air_start: f64,
    /// It has got on the next waypoint's ladder.
    pub on_ladder: bool,
    /// What a launch would have changed, a step ago.
    pub last_velocity: DVec3,
    /// It may land too fast to stop on its target, and has yet to turn back.
    pub skids: bool,
    /// How often it has pressed jump to climb onto a ledge.
    pub mantle_tries: u32,
}

/// Steers it along `way`. On a lane the stick's x is forward, whichever way that is.
#[inline]
fn steer_along(character: &Character, way: DVec2, input: &mut StepInput) {
    let forward = character.is_on_lane().then(|| character.side_forward()).flatten();
    input.set_steering(forward.map_or(way, |forward| DVec2::X * way.dot(forward.xz())));
}

/// The fastest that can still stop in `distance`, in steps of `seconds`.
fn stopping_speed(distance: f64, brakes: f64, seconds: f64) -> f64 {
    let half_step = brakes * seconds * 0.5;
    ((half_step * half_step + 2.0 * brakes * distance).sqrt() - half_step).min(distance / seconds)
}

/// About how long it takes to come down to `height` metres under the feet.
fn seconds_to_fall(height: f64, rising: f64, movement: &Movement, gravity: f64) -> f64 {
    let pull = match movement.jump_style {
        JumpStyle::Ballistic => gravity * movement.gravity_scale * movement.fall_gravity_scale,
        JumpStyle::Timed => 8.0 * movement.jump_height / (movement.jump_duration * movement.jump_duration),
    };
    (rising + (rising * rising + 2.0 * pull * height).max(0.0).sqrt()) / pull
}

impl LinkDriver {
    pub fn new(target: Place, maneuver: Maneuver) -> Self {
        let phase = if maneuver.start == Start::Walk { Phase::Walk } else { Phase::RunUp };
        Self {
            target,
            phase,
            maneuver,
            base: 0.0,
            peak: 0.0,
            kicked: None,
            nearest: None,
            stalled: 0.0,
            air_start: 0.0,
            on_ladder: false,
            last_velocity: DVec3::ZERO,
            skids: false,
            mantle_tries: 0,
        }
    }

    pub fn walk(target: Place) -> Self {
        Self::new(target, Maneuver::WALK)
    }

    pub fn is_plausible(&self) -> bool {
        self.target.at.abs().cmple(DVec3::splat(MAX_DISTANCE)).all()
            && self.stalled.is_finite()
            && self.maneuver.is_plausible()
    }

    /// The next waypoint, or else `target`.
    #[inline]
    fn aim<'a>(&self, target: &PlaceMotion<'a>) -> PlaceMotion<'a> {
        self.maneuver.waypoints[0].map_or(*target, |it| PlaceMotion { at: it.at, velocity: DVec3::ZERO, ..*target })
    }

    /// From the feet to where it is heading, in x and z. A lane counts as going straight on from where it is.
    #[inline]
    pub fn offset(&self, state: &CharacterState, target: &PlaceMotion) -> DVec2 {
        let (aim, via) = (self.aim(target).at, self.maneuver.via.unwrap_or_default());
        match target.lane.zip(state.curve_offset()) {
            Some((lane, from)) => {
                state.frame().to_world(DVec3::X).xz() * distance_along(lane, from, aim + via.extend(0.0).xzy())
            }
            None => (aim - state.position()).xz() + via,
        }
    }

    /// The next step's input. It is the best that can be done whatever the status.
    #[inline]
    pub fn steer(
        &mut self,
        character: &Character,
        target: &PlaceMotion,
        gravity: f64,
        seconds: f64,
    ) -> (StepInput, Status) {
        let (state, movement) = (character.state(), character.movement());
        let (is_supported, is_holding_on) = (is_supported(character), is_holding_on(character));
        // A character counts a swim or a climb as time in the air.
        self.air_start =
            if is_supported || is_holding_on { state.air_time() } else { self.air_start.min(state.air_time()) };
        if is_holding_on {
            return self.hold_on(character, target, seconds);
        }
        self.pass_waypoint(character);
        if self.phase == Phase::Air && is_supported {
            let is_slippery = character.total_scale(Scale::Traction) < 1.0;
            self.skids |= self.maneuver.gait == Gait::Sprint || is_slippery;
            self.land();
        }
        let (target, mut input) = (&self.aim(target), StepInput::default());
        let mut can_arrive = self.phase != Phase::RunUp || self.take_off(character, target, seconds, &mut input);
        let offset = self.offset(state, target);
        let (distance, rise) = (offset.length(), target.at.y - state.position().y);
        let top_speed = (movement.speed * character.total_scale(Scale::Speed)).max(MIN_SPEED);
        let traction = if state.is_on_floor() { character.total_scale(Scale::Traction) } else { 1.0 };
        let kept = state.frame().to_world(state.kept_velocity().extend(0.0).xzy());
        let carried = if state.is_on_floor() { state.floor_velocity() } else { kept }.xz();
        let carried = carried + character.flow().xz();
        let mut speed = stopping_speed(distance, movement.deceleration * traction * BRAKING, seconds);
        match self.phase {
            Phase::Air => {
                can_arrive &= self.steer_in_air(character, target, seconds, &mut input);
                // Landing at speed is better than braking and falling short.
                let gravity = gravity * character.total_scale(Scale::Gravity);
                let left = seconds_to_fall(-rise, state.velocity().y, movement, gravity).max(seconds);
                let brakes = movement.deceleration * movement.air_control * BRAKING;
                speed = stopping_speed(distance, brakes, seconds);
                speed = match self.next_lift() {
                    Some(Lift::Rise) => speed,
                    // The stick cannot brake a hard launch, so it times its arrival.
                    _ if state.is_launched() && state.kept_velocity().length() > top_speed * 0.5 => distance / left,
                    _ => speed.max(distance / left),
                };
            }
            Phase::RunUp if self.maneuver.speed_share < 1.0 => speed = speed.min(top_speed * self.maneuver.speed_share),
            _ => {}
        }
        let toward = if distance > ARRIVED.0 * 0.5 { offset * (speed / distance) } else { DVec2::ZERO };
        let across = self.kicked.filter(|_| self.maneuver.walls == Walls::Across && rise > 0.0);
        let target_velocity =
            if character.is_on_lane() { character.flatten(target.velocity) } else { target.velocity }.xz();
        steer_along(character, across.unwrap_or((toward + target_velocity - carried) / top_speed), &mut input);

        let drift = state.own_velocity().xz() + carried - target_velocity;
        let swims = character.has_moves() && self.use_moves(character, offset.extend(rise).xzy(), drift, &mut input);
        let there = distance <= if swims { SWIM_ARRIVED } else { ARRIVED.0 } && rise.abs() <= ARRIVED.1;
        let is_last_leg = self.maneuver.via.is_none() && self.next_lift().is_none() && self.phase != Phase::Air;
        if there && is_last_leg && is_supported && drift.length() <= AT_REST {
            self.stalled = 0.0;
            return (input, Status::Arrived);
        }
        if self.skids && self.phase == Phase::Walk {
            (self.nearest, self.skids) = (None, drift.length() > top_speed * 0.5 || drift.dot(offset) < 0.0);
        }
        let air_time = state.air_time() - self.air_start;
        let turning_round = movement.speed / movement.deceleration + movement.speed / movement.acceleration;
        let (distance, patience) = match self.next_lift() {
            Some(Lift::Rise) => (distance + (self.rise_height() - state.position().y).max(0.0), RISE_SECONDS),
            _ if swims => (distance + rise.abs(), SWIM_SECONDS),
            _ => (distance, (turning_round / traction).min(10.0)),
        };
        let progress = |driver: &mut Self| driver.makes_progress(distance, movement.speed, patience, seconds);
        can_arrive &= match self.phase {
            Phase::Air if self.next_lift() == Some(Lift::Rise) => progress(self),
            Phase::Air => air_time < MAX_AIR_SECONDS,
            Phase::RunUp => progress(self),
            Phase::Walk => air_time <= STUMBLE_SECONDS && progress(self),
        };
        (input, if can_arrive { Status::Going } else { Status::Lost })
    }

    /// What is left is a walk, or a run to the next waypoint.
    fn land(&mut self) {
        (self.phase, self.maneuver) = match self.next_lift() {
            Some(_) => (Phase::RunUp, self.maneuver.starting(Start::Run)),
            None => (Phase::Walk, Maneuver::WALK),
        };
        (self.kicked, self.nearest, self.stalled) = (None, None, 0.0);
    }

    /// Returns whether the maneuver can still start.
    fn take_off(&mut self, character: &Character, target: &PlaceMotion, seconds: f64, input: &mut StepInput) -> bool {
        let (state, controls) = (character.state(), character.movement().drop_through_input);
        let is_supported = is_supported(character);
        let leaves = match self.maneuver.start {
            Start::Walk | Start::Run => !is_supported,
            Start::Drop if controls == DropInput::None || !state.is_on_one_way() => return false,
            Start::Drop => {
                (input.down, input.jump) = (true, controls == DropInput::DownJump);
                true
            }
            Start::Jump { within } => {
                let last_chance = !is_supported && state.coyote_left() <= seconds + TIME_SLACK;
                let may_jump = is_supported || state.coyote_left() > TIME_SLACK;
                input.jump = may_jump && (last_chance || self.offset(state, target).length() <= within);
                input.jump || last_chance
            }
        };
        if leaves {
            (self.phase, self.base, self.peak) = (Phase::Air, state.position().y, state.position().y);
        }
        true
    }

    /// Whether `distance` has shrunk within about the last `patience` seconds.
    fn makes_progress(&mut self, distance: f64, speed: f64, patience: f64, seconds: f64) -> bool {
        let enough = (speed * 0.004).min(distance * 0.2);
        if self.nearest.is_none_or(|nearest| distance < nearest - enough) {
            (self.nearest, self.stalled) = (Some(distance), 0.0);
        }
        self.stalled += seconds;
        self.stalled <= 0.1 + seconds * 3.0 + patience
    }
}
