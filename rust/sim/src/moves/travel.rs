//! Between the moves and the mover: velocity becomes a move, and what that meets changes the velocity.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Step, Timer, corner, facing, gravity, wall_jump};
use crate::mover::{at_height, clip_velocity};
use crate::{Event, MAX_SPEED};

impl Step<'_> {
    /// Is carried and pushed, and finds the floor if it has just been put somewhere.
    #[inline]
    pub fn ride(&mut self) {
        self.carry = self.mover.ride();
        crate::rigid::slip(&mut self.carry, self.state.floor_velocity, self.mover.shape, self.seconds);
        if self.is_on_floor() && self.mover.is_in_step() {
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
        if std::mem::take(&mut self.mover.state.placed) && self.state.velocity.y <= 0.0 {
            self.mover.find_floor();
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

    /// Keeps the floor's horizontal and upward velocity.
    pub(super) fn leave_floor(&mut self) {
        self.mover.state.ground = None;
        match self.state.launch.is_kept {
            true => self.state.keep(self.state.floor_velocity.xz()),
            false => self.state.inherited = self.state.floor_velocity.xz(),
        }
        self.state.velocity.y += self.state.floor_velocity.y.max(0.0);
    }

    fn touch_down(&mut self) {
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
        let way = (self.state.velocity.xz() + self.state.inherited) * self.seconds;
        if was_on_floor {
            self.state.velocity.y = 0.0;
            self.mover.walk(way + self.carry.conveyed.xz());
        } else {
            // On the step that it takes off in, the floor has already carried it.
            let carried = self.carry.shift.with_y(self.carry.shift.y.max(0.0).min(rise.max(0.0)));
            let way = at_height(way + wall_jump::cling(self), rise) - carried;
            self.mover.fly(way);
            corner::correct(self, from, way);
        }
        self.meet_walls(from);
        self.meet_ceiling();
        match (was_on_floor, self.is_on_floor()) {
            (true, false) => self.leave_floor(),
            (false, true) => {
                let impact_speed = gravity::impact_speed(self, self.mover.state.feet.y - (from.y + rise));
                self.pose_inputs.impact_speed = Some(impact_speed);
                self.events.push(Event::Landed { impact_speed });
                self.touch_down();
            }
            (false, false) => gravity::hold_back(self),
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
        if !touches.walls.is_empty() {
            // Behind a wall that recedes it keeps the pace that it made, or it would stop and start.
            let made = ((self.mover.state.feet - from) - self.carry.conveyed).xz() * (1.0 / self.seconds);
            let allowed = if touches.wall_may_recede { made } else { DVec2::ZERO };
            state.velocity = at_height(clip_velocity(state.velocity.xz(), &touches.walls, allowed), state.velocity.y);
            state.inherited = clip_velocity(state.inherited, &touches.walls, DVec2::ZERO);
        }
    }

    #[inline]
    fn meet_ceiling(&mut self) {
        self.state.on_ceiling = self.mover.contacts.ceiling.is_some();
        if let Some(body) = self.mover.contacts.ceiling {
            self.state.velocity.y = self.state.velocity.y.min(0.0);
            self.state.timed = None;
            self.events.push(Event::HitCeiling { body });
        }
    }
}
