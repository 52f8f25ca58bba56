//! What a lane does before and after each of a character's moves.

use glam::DVec3;

use super::LaneState;
use crate::level::{Level, Ribbon, is_travel};
use crate::locomotion::{Facing, wrap_angle, yaw_of};
use crate::{Character, Frame};

/// Within this many metres, a character is on the ribbon.
pub(super) const ON_RIBBON: f64 = 1e-6;
/// A move that is not as long as expected ends off the curve. Up to this many metres of that is put right with no
/// check for room, and more by the next step.
const MAX_SNAP: f64 = 2e-3;
/// One that stands this many metres higher or lower than it did may be on another turn of a spiral.
const STOREY: f64 = 1.5;
/// The cosine within which two stretches of a lane, one over the other, run the same way.
const SAME_WAY: f64 = 0.9;

/// One move on a lane.
pub(crate) struct LaneMove<'a> {
    /// In the character's frame.
    pub(super) ribbon: Ribbon<'a>,
    pub(super) state: LaneState,
    pub(super) offset: f64,
    /// The x that the feet had at `offset`.
    pub(super) start: f64,
    /// It is off the ribbon as its step begins: it has yet to get there, or the lane has moved.
    pub(super) is_adrift: bool,
}

impl Character {
    /// Finds its place on its lane as a step begins. Returns false if that has put it somewhere else, where the level
    /// may not be known until the next step.
    pub(crate) fn join_lane(&mut self, level: &Level, seconds: f64) -> bool {
        let Some(mut lane) = self.state.lane.filter(|_| self.shape.side_locked) else { return true };
        let Some(ribbon) = self.ribbon(level) else {
            if !lane.is_missing {
                self.state.lane = Some(LaneState { is_missing: true, ..LaneState::new(lane.id) });
                self.take_fixed_frame();
                self.lock_to_side();
            }
            return true;
        };
        let (feet, is_same_curve) = (self.state.position(), lane.checksum == ribbon.curve.checksum());
        let miss = |offset: f64| ribbon.gap(offset, feet).length();
        if lane
            .offset
            .is_some_and(|it| is_same_curve && is_travel(DVec3::X * (miss(it) - lane.aside).max(0.0), seconds))
        {
            return true;
        }
        // After an edit it keeps to its own stretch, if that is about as near as any.
        let (nearest, known) = (ribbon.nearest(feet), lane.offset.map(|offset| ribbon.follow(offset, feet)));
        let offset = known.filter(|&known| miss(known) <= miss(nearest) + self.current_radius()).unwrap_or(nearest);
        (lane.offset, lane.checksum, lane.aside) = (Some(offset), ribbon.curve.checksum(), miss(offset));
        (lane.height, lane.is_missing) = ((feet - ribbon.point(offset)).dot(ribbon.up), false);
        let mut stays = true;
        if known.is_none() {
            if let Some(forward) = ribbon.direction(offset, 0.0) {
                self.twist_to(Frame::from_axes(ribbon.up, forward.cross(ribbon.up)));
            }
            let moves = &mut self.state.moves;
            let yaw = moves.facing.yaw;
            lane.merge_speed = moves.velocity.z + moves.inherited.y;
            self.lock_to_side();
            if self.state.mover.is_just_placed() {
                self.state.mover.feet += self.frame().to_local(ribbon.gap(offset, feet)).with_y(0.0);
                (stays, lane.aside, lane.merge_speed) = (lane.aside <= self.current_radius(), 0.0, 0.0);
            } else {
                self.state.moves.facing = Facing { yaw, ..self.state.moves.facing };
            }
        }
        self.state.lane = Some(lane);
        stays
    }

    /// Turns its frame for a move of about `distance` along its lane. `seconds` is the length of the step, if this is that.
    pub(crate) fn aim_along_lane<'a>(
        &mut self,
        level: &'a Level,
        distance: f64,
        seconds: Option<f64>,
    ) -> Option<LaneMove<'a>> {
        let (state, ribbon) = (self.state.lane.filter(|_| self.shape.side_locked)?, self.ribbon(level)?);
        let (mut offset, feet, old) = (state.offset?, self.state.position(), *self.frame());
        let (gap, floor_speed) = (ribbon.gap(offset, feet), self.state.moves.floor_velocity.x);
        let is_adrift = seconds.is_some() && (state.merge_speed != 0.0 || gap.length() > ON_RIBBON);
        let is_borne = self.state.is_on_floor() || self.state.is_riding();
        // A floor that moves with the lane takes it nowhere along that. Without one, the lane has slid past it.
        if is_adrift && !(is_borne && floor_speed != 0.0) {
            offset = ribbon.follow(offset, feet);
        }
        let carry = seconds.filter(|_| is_borne && !is_adrift).map_or(0.0, |seconds| floor_speed * seconds);
        let forward = ribbon.direction(offset, distance + carry);
        if let Some(forward) = forward.filter(|forward| forward.distance(old.to_world(DVec3::X)) > 1e-9) {
            let frame = Frame::from_axes(ribbon.up, forward.cross(ribbon.up));
            self.reframe(frame, frame.to_local(feet));
            self.nearby.leave_frame();
            if let Some(seconds) =
                seconds.filter(|_| is_adrift && !is_borne && floor_speed != 0.0 && state.aside == 0.0)
            {
                // What it kept from a floor that moves with the lane is the lane's speed, in the way that it now faces.
                let (change, moves) = (gap.dot(forward - old.to_world(DVec3::X)) / seconds, &mut self.state.moves);
                (moves.inherited.x, moves.floor_velocity.x) = (moves.inherited.x + change, floor_speed + change);
            }
            // At a corner the frame turns at once, and the body at its own speed.
            let angle = yaw_of(frame.to_local(old.to_world(DVec3::NEG_Z)));
            let most = self.movement().turn_speed_degrees.to_radians() * seconds.unwrap_or(1.0 / 60.0);
            if most > 0.0 && angle.abs() > most {
                let facing = &mut self.state.moves.facing;
                facing.yaw = wrap_angle(facing.yaw + angle);
            }
        }
        let ribbon = Ribbon { pose: self.frame().pose_to_local(&ribbon.pose), up: DVec3::Y, ..ribbon };
        Some(LaneMove { ribbon, state, offset, start: self.state.mover.feet.x, is_adrift })
    }

    /// Takes the offset that the move has brought it to.
    pub(crate) fn finish_on_lane(
        &mut self,
        LaneMove { ribbon, mut state, offset: from, start, .. }: LaneMove,
        is_step: bool,
    ) {
        let mover = &mut self.state.mover;
        let travel = mover.feet.x - start;
        let (Ok(mut offset) | Err(mut offset)) = ribbon.ahead(from, travel);
        let error = ribbon.gap(offset, ribbon.point(from) + DVec3::X * travel);
        if state.aside > 0.0 {
            if is_step {
                offset = ribbon.follow(offset, mover.feet);
            }
            state.aside = if is_step { ribbon.gap(offset, mover.feet).length() } else { state.aside + error.length() };
        } else if (ON_RIBBON * 1e-3..=MAX_SNAP).contains(&error.length()) {
            mover.feet += error;
            mover.ground.iter_mut().for_each(|ground| ground.point += error);
        }
        // A lift changes its height by degrees, so that is judged once it has stepped off.
        if is_step && mover.ground.is_some() && self.state.moves.floor_velocity.y.abs() < 1e-3 {
            let feet = mover.feet;
            let height = |offset: f64| feet.y - ribbon.point(offset).y;
            if (height(offset) - state.height).abs() > STOREY {
                let runs_alike = |other: &f64| ribbon.direction(*other, 0.0).is_some_and(|way| way.x > SAME_WAY);
                let passes = ribbon.passes(feet, state.aside + self.current_radius(), height(offset).abs());
                let nearer =
                    passes.into_iter().filter(|&it| height(it).abs() < height(offset).abs() - 0.1).filter(runs_alike);
                if let Some(other) = nearer.min_by(|&a, &b| height(a).abs().total_cmp(&height(b).abs())) {
                    (offset, state.aside) = (other, ribbon.gap(other, feet).length());
                }
            }
            state.height = height(offset);
        }
        state.aside = if state.aside > ON_RIBBON { state.aside } else { 0.0 };
        self.state.lane = Some(LaneState { offset: Some(offset), ..state });
    }
}
