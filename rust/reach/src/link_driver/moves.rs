//! The controls for ready moves and zones: crawling, swimming, ledges, ladders and springs.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Gait, Lift, LinkDriver, Phase, Status, Waypoint, steer_along};
use crate::abilities::{active, find};
use crate::layout::PlaceMotion;
use foothold_sim::ready::{Crouch, LedgeGrab, Sprint, Swim};
use foothold_sim::{Character, Plane, Scale, StepInput};

/// A launch changes the velocity by more than this in one step, in m/s.
const LAUNCH_SPEED: f64 = 1.5;
/// It pushes to get on a ladder from this many of its radii away.
const LADDER_REACH: f64 = 0.6;
/// Standing still on a ladder for this many seconds means that the ladder goes no farther.
const LADDER_END_SECONDS: f64 = 0.15;
/// A climb onto a ledge that is refused or blocked this often never works.
const MAX_MANTLE_TRIES: u32 = 3;
/// How many seconds it may spend on one ladder.
const MAX_CLIMB_SECONDS: f64 = 120.0;
/// A swimmer's stick: m/s for each metre to go, less a share of its velocity. With water's drag it does not overshoot.
const SWIM_GAIN: (f64, f64) = (4.0, 0.5);
/// A swimmer dives or rises when it would coast to more than this many metres from its depth, in this many seconds.
const SWIM_DEPTH: (f64, f64) = (0.08, 0.1);

impl LinkDriver {
    #[inline]
    pub(super) fn next_lift(&self) -> Option<Lift> {
        self.maneuver.waypoints[0].map(|waypoint| waypoint.lift)
    }

    pub(super) fn rise_height(&self) -> f64 {
        self.maneuver.waypoints[0].map_or(0.0, |waypoint| waypoint.height)
    }

    /// Whether the last waypoint's lift has taken hold of the character.
    pub fn is_past_waypoints(&self) -> bool {
        self.maneuver.waypoints[usize::from(self.on_ladder)].is_none()
    }

    /// Drops the next waypoint once its lift has done its part.
    #[inline]
    pub(super) fn pass_waypoint(&mut self, character: &Character) {
        let (Some(waypoint), state) = (self.maneuver.waypoints[0], character.state()) else { return };
        let velocity = state.kept_velocity().extend(state.velocity().y).xzy();
        let change = velocity.distance(std::mem::replace(&mut self.last_velocity, velocity));
        let is_past = match waypoint.lift {
            Lift::Spring => state.is_launched() && !state.is_jumping() && change > LAUNCH_SPEED,
            Lift::Rise => state.position().y >= waypoint.height,
            Lift::Ladder { .. } => self.on_ladder,
        };
        if is_past {
            self.next_leg(character);
        }
    }

    fn next_leg(&mut self, character: &Character) {
        self.maneuver.waypoints[0] = None;
        self.maneuver.waypoints.rotate_left(1);
        (self.base, self.peak) = (character.state().position().y, character.state().position().y);
        (self.phase, self.on_ladder, self.nearest, self.stalled) = (Phase::Air, false, None, 0.0);
        (self.air_start, self.skids) = (character.state().air_time(), true);
    }

    /// Adds what the ready moves need to `input`, and returns whether it is swimming. `way` leads to its aim, which it
    /// passes at the horizontal velocity `drift`.
    pub(super) fn use_moves(&self, character: &Character, way: DVec3, drift: DVec2, input: &mut StepInput) -> bool {
        let mut held = match self.maneuver.gait {
            Gait::Run => None,
            Gait::Crawl => find::<Crouch>(character).map(|crouch| crouch.action),
            Gait::Sprint => find::<Sprint>(character).map(|sprint| sprint.action),
        };
        let swim = active::<Swim>(character);
        if let Some(swim) = swim {
            let wanted = way.xz() * SWIM_GAIN.0 - drift * SWIM_GAIN.1 - character.flow().xz();
            steer_along(
                character,
                wanted / (swim.speed * character.total_scale(Scale::Speed)).max(super::MIN_SPEED),
                input,
            );
            let rise = way.y - character.state().velocity().y * SWIM_DEPTH.1;
            // A leap out starts at the surface, wherever it ends.
            let leaps = matches!(self.maneuver.start, super::Start::Jump { .. });
            input.jump_held |= rise > SWIM_DEPTH.0;
            held = (rise < -SWIM_DEPTH.0 && !leaps).then_some(swim.action);
        }
        if let Some(Lift::Ladder { up, from_top }) = self.next_lift()
            && way.xz().length() < character.capsule().radius * LADDER_REACH
        {
            input.set_steering(if from_top { -up } else { up });
        }
        let _only_action = held.map(|action| input.set_held(action, true));
        swim.is_some()
    }

    /// The input for a character that hangs from a ledge or a ladder.
    pub(super) fn hold_on(&mut self, character: &Character, target: &PlaceMotion, seconds: f64) -> (StepInput, Status) {
        let (state, mut input) = (character.state(), StepInput::default());
        let status = |goes_on: bool| if goes_on { Status::Going } else { Status::Lost };
        if active::<LedgeGrab>(character).is_some() {
            (self.phase, input.jump) = (Phase::Air, character.pose_name() != "mantle");
            self.mantle_tries = self.mantle_tries.saturating_add(input.jump.into());
            return (input, status(self.mantle_tries <= MAX_MANTLE_TRIES));
        }
        let Some(Waypoint { lift: Lift::Ladder { up, from_top }, height, .. }) = self.maneuver.waypoints[0] else {
            return (input, Status::Lost);
        };
        let is_still = self.on_ladder && state.velocity().length() < super::AT_REST;
        (self.phase, self.on_ladder) = (Phase::Air, true);
        self.stalled = if is_still { self.stalled + seconds } else { 0.0 };
        if (state.position().y < height) == from_top || self.stalled > LADDER_END_SECONDS {
            self.next_leg(character);
            steer_along(character, self.offset(state, target).normalize_or_zero(), &mut input);
            (input.jump, input.jump_held) = (true, true);
        } else {
            input.set_steering(if from_top { -up } else { up });
        }
        (input, status(character.active_move_seconds() < MAX_CLIMB_SECONDS))
    }
}

/// The input that gets a character with no plan off a ledge or a ladder: up it, or else by letting go.
pub(crate) fn get_off(character: &Character, lets_go: bool) -> StepInput {
    let (yaw, mut input) = (character.state().facing(), StepInput::default());
    match (active::<LedgeGrab>(character).is_some(), lets_go) {
        (true, true) => input.down = true,
        (true, false) => input.jump = character.pose_name() != "mantle",
        (false, true) => input.jump = true,
        (false, false) if character.capsule().plane == Plane::Side => input.set_steering(DVec2::NEG_Y),
        (false, false) => input.set_steering(-DVec2::new(libm::sin(yaw), libm::cos(yaw))),
    }
    input
}
