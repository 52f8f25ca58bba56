//! Between the moves and the mover: velocity becomes a move, and what that meets changes the velocity.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Step, Timer, corner, facing, gravity, jump, wall_jump};
use crate::mover::{at_height, clip_velocity};
use crate::{Event, MAX_SPEED};

/// Up to this rate of climb, in m/s, a jump that leaves the slope keeps its height: a default run up 30 degrees.
const PLAIN_JUMP_CLIMB: f64 = 2.9;
/// On a faster climb it rises away from the slope at this share of its speed, as the default jump does at that rate.
const UPHILL_LEAD: f64 = 0.4;

impl Step<'_> {
    /// Is carried and pushed, and finds the floor if it has just been put somewhere.
    #[inline]
    pub fn ride(&mut self) {
        let was_placed = self.mover.state.is_just_placed();
        self.carry = self.mover.ride(self.state.floor_velocity, self.seconds);
        if (self.is_on_floor() || self.is_anchored()) && self.mover.is_in_step() {
            let velocity = (self.carry.even_shift + self.carry.conveyed) * (1.0 / self.seconds);
            let has_stopped = velocity == DVec3::ZERO && self.state.floor_velocity != DVec3::ZERO;
            self.floor_has_gone = has_stopped && self.mover.has_lost_ground();
            if !self.floor_has_gone {
                self.state.floor_velocity = velocity.clamp(DVec3::splat(-MAX_SPEED), DVec3::splat(MAX_SPEED));
            }
            facing::turn_with_floor(self);
        }
        if self.mover.contacts.crushed {
            self.events.push(Event::Crushed);
        }
        if was_placed && self.state.velocity.y <= 0.0 {
            self.mover.find_floor_or_slope();
            if self.is_on_floor() {
                self.touch_down();
            }
        }
    }

    #[inline]
    pub(super) fn take_off_if_launched(&mut self) {
        if self.is_on_floor() && self.state.velocity.y > 0.0 {
            self.leave_floor();
            self.state.jump.coyote = Timer::CLOSED;
        }
    }

    /// Keeps the floor's horizontal and upward velocity, unless something else goes on carrying it.
    pub fn leave_floor(&mut self) {
        self.mover.state.ground = None;
        if !self.is_anchored() {
            self.state.inherit_floor_velocity();
        }
    }

    pub(super) fn touch_down(&mut self) {
        let state = &mut *self.state;
        state.end_launch();
        // Litter on a moving platform could not bring it back up to the platform's velocity at once.
        let kept = if self.mover.is_on_rigid_body() { at_height(state.inherited, 0.0) } else { DVec3::ZERO };
        (state.velocity.y, state.inherited, state.floor_velocity) = (0.0, DVec2::ZERO, kept);
        state.air_time = 0.0;
        state.timed = None;
        state.dash.spent = false;
        state.jump.reset_on_floor();
        self.mover.state.passing_above = None;
    }

    /// Moves by the horizontal velocity and by `rise`, then lets what it met change the velocity.
    #[inline]
    pub(super) fn travel(&mut self, rise: f64) {
        let (was_on_floor, from) = (self.is_on_floor(), self.mover.state.feet);
        let mut way = (self.state.velocity.xz() + self.state.inherited) * self.seconds + self.drift.xz();
        let rise = rise + self.drift.y;
        let push = self.mover.contacts.soft_push;
        if push != DVec2::ZERO {
            // Such a push counts toward its own move, or running with it would be a fling. A rigid body that pushes
            // also gives it a velocity, and it must not go that way twice.
            way -= push * (way.dot(push) / push.length_squared()).clamp(0.0, 1.0);
        }
        if let Some(ends) = self.lane_ends {
            way = self.stop_at_lane_ends(way, ends);
        }
        if was_on_floor {
            self.state.velocity.y = 0.0;
            self.mover.walk(way + self.carry.conveyed.xz());
        } else {
            // On the step that it takes off in, the floor has already carried it.
            let carried = match self.is_anchored() {
                true => -self.carry.conveyed,
                false => self.carry.shift.with_y(self.carry.shift.y.max(0.0).min(rise.max(0.0))),
            };
            let way = at_height(way + wall_jump::cling(self), rise) - carried;
            self.mover.fly(way);
            corner::correct(self, from, way);
        }
        self.meet_walls(from);
        self.meet_ceiling(from, rise);
        match (was_on_floor, self.is_on_floor()) {
            (true, false) => self.leave_floor(),
            (false, true) => {
                let impact_speed = gravity::impact_speed(self, self.mover.state.feet.y - (from.y + rise));
                self.pose_inputs.impact_speed = Some(impact_speed);
                self.events.push(Event::Landed { impact_speed });
                self.touch_down();
            }
            (false, false) => self.meet_steep_faces(),
            (true, true) => {}
        }
    }

    #[inline]
    fn meet_walls(&mut self, from: DVec3) {
        let (state, touches) = (&mut *self.state, &self.mover.contacts);
        state.wall = touches.walls.first().copied().or(touches.shove.map(|shove| shove.normal));
        if let Some(shove) = touches.shove {
            let speed = -shove.normal.dot(state.velocity.xz() + state.inherited);
            let max_impulse = self.movement.push_force * self.seconds;
            self.events.push(Event::Shoved { body: shove.body, way: -shove.normal, speed, max_impulse });
        }
        // A rigid body takes no speed, and a wall beside it that did would zigzag it between the two.
        if !touches.walls.is_empty() && touches.shove.is_none() {
            // At a wall that recedes, or that its floor carries it from, it keeps the speed that it made. Otherwise it
            // would stop and start.
            let made = ((self.mover.state.feet - from) - self.carry.conveyed - self.drift).xz() * (1.0 / self.seconds);
            let is_carried = self.carry.shift.xz() + self.carry.conveyed.xz() + self.drift.xz() != DVec2::ZERO;
            let allowed = if touches.wall_may_recede || is_carried { made } else { DVec2::ZERO };
            state.inherited = clip_velocity(state.inherited, &touches.walls, DVec2::ZERO);
            // It may still run against what it has inherited, or that would bounce it off the wall.
            let own = clip_velocity(state.velocity.xz(), &touches.walls, allowed - state.inherited);
            state.velocity = at_height(own, state.velocity.y);
        }
    }

    /// A steep face turns a fall into a slide along it, with no friction.
    #[inline]
    fn meet_steep_faces(&mut self) {
        let state = &mut *self.state;
        let Some(slide) = self.mover.contacts.slide.as_ref().filter(|_| !state.wall_sliding) else {
            return gravity::hold_back(self);
        };
        let inherited = at_height(state.inherited, 0.0);
        let along = slide.along(state.velocity + inherited) - inherited;
        state.velocity = along.with_y(along.y.min(0.0));
        state.wall = Some(slide.downhill);
    }

    /// `steered`, which the stick has made of the horizontal velocity, with no speed taken from a slide.
    #[inline]
    pub(super) fn keep_slide(&mut self, steered: DVec2) -> DVec2 {
        let velocity = self.state.velocity;
        let Some(downhill) = self.state.wall.filter(|_| velocity.y < 0.0 && !self.state.wall_sliding) else {
            return steered;
        };
        let lost = (velocity.xz() - steered).dot(downhill);
        if lost > 0.0 && self.mover.is_on_steep_face() { steered + downhill * lost } else { steered }
    }

    /// The upward speed to add to a jump from the floor, so that a run up a slope cannot overtake it.
    pub(super) fn uphill_lift(&self) -> f64 {
        let speed = jump::speed(self, self.movement.jump_style);
        let climb = self.mover.climb_rate(self.state.velocity.xz());
        if climb > PLAIN_JUMP_CLIMB.min(speed) { (climb - speed * (1.0 - UPHILL_LEAD)).max(0.0) } else { 0.0 }
    }

    #[inline]
    fn meet_ceiling(&mut self, from: DVec3, rise: f64) {
        let (state, contacts) = (&mut *self.state, &self.mover.contacts);
        let was_on_ceiling = std::mem::replace(&mut state.on_ceiling, contacts.ceiling.is_some());
        let Some(body) = contacts.ceiling else { return };
        // A rigid body gets one step to be lifted in. After that the rise is what it has let through.
        let allowed = match (contacts.ceiling_rise, was_on_ceiling) {
            (None, _) => 0.0,
            (Some(_), false) => f64::INFINITY,
            (Some(risen), true) => (risen.max(self.mover.state.feet.y - from.y) / self.seconds).max(0.0),
        };
        if allowed == f64::INFINITY && state.timed.is_none() && state.velocity.y > 0.0 {
            // Gravity takes no speed for the height that it has yet to gain.
            let unrisen = (from.y + rise - self.mover.state.feet.y).max(0.0);
            state.velocity.y = (state.velocity.y * state.velocity.y + 2.0 * self.gravity * unrisen).sqrt();
        }
        state.velocity.y = state.velocity.y.min(allowed);
        if allowed == 0.0 {
            state.timed = None;
        }
        if !(contacts.ceiling_rise.is_some() && was_on_ceiling) {
            self.events.push(Event::HitCeiling { body });
        }
    }
}
