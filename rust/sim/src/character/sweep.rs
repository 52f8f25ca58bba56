//! The part of the level that a step can depend on.

use glam::DVec3;

use super::Character;
use crate::mover::{LOOK_ASIDE, WAY_OUT};
use crate::{Aabb, Scale, StepInput};

/// How far round a character that stands still its reach goes, in metres.
const IDLE_REACH: f64 = 0.2;

impl Character {
    /// All that the next step of `seconds` may look at. It takes in the way out of a solid, and a push as fast as the
    /// last step's; the first step of a faster push may go further.
    #[inline]
    pub fn reach(&self, seconds: f64) -> Aabb {
        self.sweep(seconds).grown(self.look_beyond())
    }

    /// How far past its [`sweep`](Self::sweep) it may look, in metres, to tell a step's riser from a steep slope.
    #[inline]
    pub fn look_beyond(&self) -> f64 {
        self.shape.step
    }

    /// The part of its [`reach`](Self::reach) that it may touch.
    #[inline]
    pub fn sweep(&self, seconds: f64) -> Aabb {
        self.with_room_to_turn(self.local_sweep(seconds), seconds)
    }

    /// The same for a move at `travel`, in m/s.
    #[inline]
    pub fn sweep_at(&self, travel: DVec3, seconds: f64) -> Aabb {
        self.with_room_to_turn(self.local_sweep_at(self.frame().to_local(travel), seconds), seconds)
    }

    /// Brings a sweep out of its frame.
    #[inline(always)]
    fn with_room_to_turn(&self, local: Aabb, seconds: f64) -> Aabb {
        match self.state.up.is_plain() {
            true => local,
            false => self.frame().bounds_to_world(&local).grown(self.room_to_turn(seconds)),
        }
    }

    #[inline]
    fn local_sweep(&self, seconds: f64) -> Aabb {
        let state = self.local();
        let is_idle = self.input == StepInput { buttons: self.input.buttons, ..StepInput::default() }
            && state.buffer_left() == 0.0;
        let travel = state.velocity() + state.floor_velocity() + state.moves.zone.flow;
        if self.has_moves() {
            return self.local_sweep_at(travel, seconds).grown(self.moves.reach(self, seconds));
        }
        if is_idle
            && travel == DVec3::ZERO
            && state.is_on_floor()
            && !state.mover.stuck
            && state.mover.cramped.is_none()
        {
            return self.local_bounds().grown(IDLE_REACH + self.nearby.farthest_shift());
        }
        self.local_sweep_at(travel, seconds)
    }

    #[inline]
    fn local_sweep_at(&self, travel: DVec3, seconds: f64) -> Aabb {
        let (shape, state) = (&self.shape, self.local());
        let [radius, height] = self.full_size();
        let speed = self.movement.speed * self.total_scale(Scale::Speed);
        let burst = self.movement.dash_speed.max(self.movement.wall_jump_speed).max(speed);
        let way_out = if state.mover.placed || state.mover.stuck { WAY_OUT.max(height) } else { 0.0 };
        let around =
            radius + burst * seconds + self.movement.corner_correction + way_out + self.nearby.farthest_shift();
        // A steep face turns a fall aside.
        let aside = around + LOOK_ASIDE + travel.y.abs() * seconds;
        let (feet, slack) = (state.position(), DVec3::new(aside, around + shape.step, aside));
        Aabb::new(feet - slack, feet + slack + DVec3::Y * height).swept(travel * seconds)
    }
}
