//! Takes a character sideways onto its lane, among solids, and stops it at the lane's ends.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::LaneMove;
use super::follow::ON_RIBBON;
use crate::locomotion::Step;
use crate::mover::{CapsuleShape, at_height};

/// It glides to the ribbon at this share of its running speed, and at least at this many m/s.
const MERGE_SHARE: f64 = 0.75;
const MIN_MERGE_SPEED: f64 = 2.0;
/// How quickly that glide starts and stops, in m/s².
const MERGE_RATE: f64 = 30.0;

impl<'a> Step<'a> {
    /// In place of [`ride`](Self::ride). `free` is its shape with no plane.
    pub fn ride_on_lane(&mut self, lane: &mut LaneMove, free: &'a CapsuleShape) {
        if lane.is_adrift {
            // What carries a lane carries the walls beside it too, and would crush a character that could not go with it.
            let (locked, facing) = (self.mover.shape, self.state.facing);
            self.mover.switch_shape(free);
            self.ride();
            self.merge(lane);
            self.mover.switch_shape(locked);
            let carry = &mut self.carry;
            for vector in [&mut carry.shift, &mut carry.conveyed, &mut carry.even_shift, &mut self.state.floor_velocity]
            {
                vector.z = 0.0;
            }
            (self.state.facing, self.state.inherited.y, self.mover.contacts.soft_push.y) = (facing, 0.0, 0.0);
            lane.start = self.mover.state.feet.x;
        } else {
            self.ride();
        }
        if !lane.ribbon.curve.is_closed() {
            let speed = self.state.velocity.x.abs() + self.state.inherited.x.abs() + self.movement.dash_speed;
            let reach = speed * self.seconds + (self.mover.state.feet.x - lane.start).abs() + self.drift.x.abs() + 0.25;
            let here = lane.ribbon.point(lane.offset);
            // Where it is not on the ribbon, an end is that much nearer or farther.
            let x = lane.start + if lane.state.aside > 0.0 { here.x - lane.start } else { 0.0 };
            let end = |way: f64| match lane.ribbon.ahead(lane.offset, reach * way) {
                Ok(_) => f64::INFINITY * way,
                Err(end) => x + lane.ribbon.gap(end, here).length() * way,
            };
            self.lane_ends = Some([end(-1.0), end(1.0)]);
        }
    }

    /// Goes with the lane's own motion, and a little more of the way to the ribbon.
    fn merge(&mut self, lane: &mut LaneMove) {
        let (ribbon, feet, seconds) = (&lane.ribbon, self.mover.state.feet, self.seconds);
        lane.offset = ribbon.follow(lane.offset, feet);
        let (gap, state) = (ribbon.gap(lane.offset, feet).xz(), &mut lane.state);
        let left = gap.clamp_length_max(state.aside);
        let top = (self.movement.speed * MERGE_SHARE).max(MIN_MERGE_SPEED);

        // One that comes in fast brakes harder, so that it does not overshoot by much.
        let change = MERGE_RATE.max(state.merge_speed * state.merge_speed) * seconds;
        let wanted = top.min((MERGE_RATE * left.y.abs()).sqrt()).copysign(left.y);
        state.merge_speed += (wanted - state.merge_speed).clamp(-change, change);
        let mut glide = DVec2::Y * state.merge_speed * seconds;
        if left.y.abs() <= glide.y.abs() && state.merge_speed.abs() <= change * 2.0 {
            (glide.y, state.merge_speed) = (left.y, 0.0);
        }
        // Past an end, or outside a corner, it has some way to go along the lane too. Its own run counts toward that.
        let is_at_end = !ribbon.curve.is_closed() && (lane.offset == 0.0 || lane.offset == ribbon.curve.length());
        if is_at_end || left.x.abs() > left.y.abs() {
            let own = ((self.state.velocity.x + self.state.inherited.x) * left.x.signum()).max(0.0);
            glide.x = ((top - own).max(0.0) * seconds).min(left.x.abs()).copysign(left.x);
        }

        let way = gap - left + glide;
        if way.length() > ON_RIBBON * 0.5 {
            let was_on_floor = self.mover.state.ground.is_some();
            self.mover.fly(at_height(way, 0.0));
            match (was_on_floor, self.mover.state.ground.is_some()) {
                (true, false) => self.leave_floor(),
                // The move that follows lands it, if it is coming down.
                (false, true) => self.mover.state.ground = None,
                _ => {}
            }
            let contacts = &mut self.mover.contacts;
            (contacts.shove, contacts.wall_may_recede) = (None, false);
            if contacts.walls.drain(..).any(|wall| wall.y * state.merge_speed < 0.0) {
                state.merge_speed = 0.0;
            }
        }
        lane.offset = ribbon.follow(lane.offset, self.mover.state.feet);
        state.aside =
            Some(ribbon.gap(lane.offset, self.mover.state.feet).length()).filter(|&it| it > ON_RIBBON).unwrap_or(0.0);
    }

    /// As much of `way` as does not go past either of `ends`, which stop it as walls would.
    #[cold]
    pub fn stop_at_lane_ends(&mut self, way: DVec2, [back, front]: [f64; 2]) -> DVec2 {
        let (x, conveyed) = (self.mover.state.feet.x, self.carry.conveyed.x);
        let allowed = (way.x + conveyed).clamp((back - x).min(0.0), (front - x).max(0.0));
        if allowed == way.x + conveyed {
            return way;
        }
        (self.state.velocity, self.state.inherited) = (DVec3::Y * self.state.velocity.y, DVec2::ZERO);
        way.with_x(allowed - conveyed)
    }
}
