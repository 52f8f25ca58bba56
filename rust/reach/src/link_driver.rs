//! Works the controls to take a character to one place, looking at where it really is on every step.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::layout::{Place, PlaceMotion};
use foothold_sim::{Character, CharacterState, DropInput, JumpStyle, MAX_DISTANCE, Movement, StepInput, TIME_SLACK};

/// It has arrived within this many metres of the target's vertical, and this many of its height.
const ARRIVED: (f64, f64) = (0.002, 0.2);
/// The speed, in m/s, under which it is at rest.
const AT_REST: f64 = 0.05;
/// The share of its brakes that it counts on.
const BRAKING: f64 = 0.9;
/// A walk may be off the floor for this many seconds.
const STUMBLE_SECONDS: f64 = 0.15;
pub(super) const MAX_AIR_SECONDS: f64 = 20.0;
/// Falling this many metres under the target, with nothing left to climb by, is a miss.
const MISSED_BY: f64 = 1.0;
/// It kicks off a wall once it rises slower than this, in m/s.
const KICK_SPEED: f64 = 0.5;

/// How a maneuver leaves the floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Start {
    /// It does not.
    Walk,
    /// It runs, and falls if the floor ends.
    Run,
    /// Through the one-way platform that it stands on.
    Drop,
    /// It presses jump on coming `within` this many metres of its aim, which may be past the edge, in coyote time.
    Jump { within: f64 },
}

/// When air jumps and then the dash are spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Boosts {
    None,
    /// As late as still ends at the target's height, which goes farthest.
    Far,
    /// At each apex.
    High,
}

/// Where it heads after a wall jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Walls {
    /// It makes none.
    None,
    Back,
    Across,
}

/// The inputs of one link, as rules that hold from any start near its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Maneuver {
    pub start: Start,
    /// The share of its speed that it takes off at.
    pub speed_share: f64,
    /// It aims this far beside the target until it is past the ledge that is in the way.
    pub via: Option<DVec2>,
    pub boosts: Boosts,
    pub walls: Walls,
}

impl Maneuver {
    pub const WALK: Self =
        Self { start: Start::Walk, speed_share: 1.0, via: None, boosts: Boosts::None, walls: Walls::None };

    pub(super) fn starting(self, start: Start) -> Self {
        Self { start, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    RunUp,
    Air,
    /// All that is left is a walk.
    Walk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Going,
    Arrived,
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LinkDriver {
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
        Self { target, phase, maneuver, base: 0.0, peak: 0.0, kicked: None, nearest: None, stalled: 0.0 }
    }

    pub fn walk(target: Place) -> Self {
        Self::new(target, Maneuver::WALK)
    }

    pub fn is_plausible(&self) -> bool {
        self.target.at.abs().cmple(DVec3::splat(MAX_DISTANCE)).all() && self.stalled.is_finite()
    }

    /// From the feet to where it is heading, in world x and z.
    pub fn offset(&self, state: &CharacterState, target: &PlaceMotion) -> DVec2 {
        (target.at - state.position()).xz() + self.maneuver.via.unwrap_or_default()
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
        let mut input = StepInput::default();
        if self.phase == Phase::Air && state.is_on_floor() {
            (self.phase, self.maneuver, self.kicked) = (Phase::Walk, Maneuver::WALK, None);
            (self.nearest, self.stalled) = (None, 0.0);
        }
        let mut can_arrive = self.phase != Phase::RunUp || self.take_off(character, target, seconds, &mut input);
        let offset = self.offset(state, target);
        let distance = offset.length();
        let carried = if state.is_on_floor() { state.floor_velocity().xz() } else { state.kept_velocity() };
        let mut speed = stopping_speed(distance, movement.deceleration * BRAKING, seconds);
        let rise = target.at.y - state.position().y;
        match self.phase {
            Phase::Air => {
                can_arrive &= self.steer_in_air(character, target, seconds, &mut input);
                // Landing at speed is better than braking and falling short.
                let left = seconds_to_fall(-rise, state.velocity().y, movement, gravity).max(seconds);
                let brakes = movement.deceleration * movement.air_control * BRAKING;
                speed = stopping_speed(distance, brakes, seconds).max(distance / left);
            }
            Phase::RunUp if self.maneuver.speed_share < 1.0 => {
                speed = speed.min(movement.speed * self.maneuver.speed_share)
            }
            _ => {}
        }
        let toward = if distance > ARRIVED.0 * 0.5 { offset * (speed / distance) } else { DVec2::ZERO };
        let across = self.kicked.filter(|_| self.maneuver.walls == Walls::Across && rise > 0.0);
        input.set_steering(across.unwrap_or((toward + target.velocity.xz() - carried) / movement.speed));

        let drift = state.own_velocity().xz() + carried - target.velocity.xz();
        let there = distance <= ARRIVED.0 && rise.abs() <= ARRIVED.1 && self.maneuver.via.is_none();
        if there && state.is_on_floor() && drift.length() <= AT_REST && self.phase != Phase::Air {
            self.stalled = 0.0;
            return (input, Status::Arrived);
        }
        can_arrive &= match self.phase {
            Phase::Air => state.air_time() < MAX_AIR_SECONDS,
            Phase::RunUp => self.makes_progress(distance, movement, seconds),
            Phase::Walk => state.air_time() <= STUMBLE_SECONDS && self.makes_progress(distance, movement, seconds),
        };
        (input, if can_arrive { Status::Going } else { Status::Lost })
    }

    /// Returns whether the maneuver can still start.
    fn take_off(&mut self, character: &Character, target: &PlaceMotion, seconds: f64, input: &mut StepInput) -> bool {
        let (state, controls) = (character.state(), character.movement().drop_through_input);
        let leaves = match self.maneuver.start {
            Start::Walk | Start::Run => !state.is_on_floor(),
            Start::Drop if controls == DropInput::None || !state.is_on_one_way() => return false,
            Start::Drop => {
                (input.down, input.jump) = (true, controls == DropInput::DownJump);
                true
            }
            Start::Jump { within } => {
                let last_chance = !state.is_on_floor() && state.coyote_left() <= seconds + TIME_SLACK;
                let may_jump = state.is_on_floor() || state.coyote_left() > TIME_SLACK;
                input.jump = may_jump && (last_chance || self.offset(state, target).length() <= within);
                input.jump || last_chance
            }
        };
        if leaves {
            (self.phase, self.base, self.peak) = (Phase::Air, state.position().y, state.position().y);
        }
        true
    }

    /// Presses what a leap needs, and returns whether it can still end well.
    fn steer_in_air(
        &mut self,
        character: &Character,
        target: &PlaceMotion,
        seconds: f64,
        input: &mut StepInput,
    ) -> bool {
        let (state, movement, maneuver) = (character.state(), character.movement(), self.maneuver);
        let (height, rising) = (state.position().y, state.velocity().y);
        input.jump_held = true;
        if input.jump || input.down {
            return true;
        }
        self.peak = self.peak.max(height);
        let radius = character.capsule().radius;
        let is_past =
            if target.at.y > self.base { height > target.at.y - radius } else { height < self.base - radius * 1.5 };
        if is_past {
            self.maneuver.via = None;
        }
        let is_under = height < target.at.y;
        if let Some(normal) = state.wall_normal().filter(|_| maneuver.walls != Walls::None && is_under)
            && rising <= KICK_SPEED
        {
            let gains = self.kicked.is_none() || height > self.base + 0.01;
            (input.jump, self.kicked, self.base, self.peak) = (true, Some(normal.xz()), height, height);
            return gains;
        }
        let (jumps, dashes) = match maneuver.boosts {
            Boosts::None => (0, false),
            _ => (
                movement.air_jumps.saturating_sub(state.air_jumps_used()),
                movement.dash_speed > 0.0 && state.has_dash(),
            ),
        };
        if jumps == 0 && !dashes {
            let floor = if maneuver.walls == Walls::None { target.at.y } else { self.base.min(target.at.y) };
            return rising > 0.0 || height > floor - MISSED_BY;
        }
        // The longest leap ends each of its arcs the same way down from its top.
        let next = height + rising * seconds;
        let fallen = self.peak - next;
        let ends_at = next + f64::from(jumps) * (movement.jump_height - fallen) - if dashes { fallen } else { 0.0 };
        let is_over_it = !is_under && self.offset(state, target).length() < radius;
        if rising <= 0.0 && !is_over_it && (maneuver.boosts == Boosts::High || ends_at <= target.at.y) {
            (input.jump, input.dash, self.peak) = (jumps > 0, jumps == 0, height);
            return jumps > 0 || height > target.at.y - MISSED_BY;
        }
        true
    }

    fn makes_progress(&mut self, distance: f64, movement: &Movement, seconds: f64) -> bool {
        let enough = (movement.speed * 0.004).min(distance * 0.2);
        if self.nearest.is_none_or(|nearest| distance < nearest - enough) {
            (self.nearest, self.stalled) = (Some(distance), 0.0);
        }
        self.stalled += seconds;
        let turning_round = movement.speed / movement.deceleration + movement.speed / movement.acceleration;
        self.stalled <= 0.1 + seconds * 3.0 + turning_round.min(10.0)
    }
}
