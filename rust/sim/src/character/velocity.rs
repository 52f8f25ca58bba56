//! What a game or a move does to a character's velocity and jumps.

use glam::{DVec3, Vec3Swizzles};

use super::Character;
use crate::locomotion::{Limits, Locomotion, Scale, Scales, Timer};
use crate::mover::at_height;
use crate::{BadValue, BadVector, MAX_SPEED, check_vector, limit};

impl Character {
    /// Any upward speed takes it off the floor.
    pub fn set_velocity(&mut self, velocity: DVec3) -> Result<(), BadVector> {
        self.set_local_velocity(self.checked_local("velocity", velocity, self.local().velocity())?)
    }

    /// A global velocity in its frame, with the parts that are those of `usual` but for rounding made just that.
    pub(crate) fn checked_local(&self, name: &'static str, velocity: DVec3, usual: DVec3) -> Result<DVec3, BadVector> {
        let local = self.frame().to_local_rounded(check_vector(name, velocity, MAX_SPEED)?, usual);
        Ok(local.clamp(DVec3::splat(-MAX_SPEED), DVec3::splat(MAX_SPEED)))
    }

    /// The same as [`set_velocity`](Self::set_velocity), in its frame.
    pub fn set_local_velocity(&mut self, velocity: DVec3) -> Result<(), BadVector> {
        let velocity = self.shape.flatten(check_vector("velocity", velocity, MAX_SPEED)?);
        let moves = &mut self.state.moves;
        // Games read a velocity in single precision, change one part, and write it back.
        let changed = |new: f64, old: f64| new as f32 != old as f32;
        if changed(velocity.y, moves.velocity.y) {
            moves.interrupt();
            moves.launch.bounce = None;
            if velocity.y > moves.velocity.y.max(0.0) {
                // A spring is not a jump: letting go does not cut it, and a late press does not replace it.
                (moves.jump.jumping, moves.jump.released, moves.jump.coyote) = (false, false, Default::default());
                self.state.mover.passing_above = None;
            }
        }
        let own = velocity.xz() - moves.inherited;
        if changed(own.x, moves.velocity.x) || changed(own.y, moves.velocity.z) {
            moves.dash.left = Default::default();
        }
        let (before, is_launched) = (moves.velocity.xz() + moves.inherited, moves.launch.is_kept);
        moves.velocity = at_height(own, velocity.y);
        if is_launched && (changed(velocity.x, before.x) || changed(velocity.z, before.y)) {
            moves.end_launch();
        }
        Ok(())
    }

    /// Adds to the velocity. Off the floor, the horizontal part is kept as a [`launch`](Self::launch)'s is.
    pub fn apply_impulse(&mut self, velocity_change: DVec3) -> Result<(), BadVector> {
        self.apply_local_impulse(self.checked_local("velocity_change", velocity_change, DVec3::ZERO)?)
    }

    pub(crate) fn apply_local_impulse(&mut self, velocity_change: DVec3) -> Result<(), BadVector> {
        let change = self.shape.flatten(check_vector("velocity_change", velocity_change, MAX_SPEED)?);
        let before = self.local().velocity();
        let after = (before + change).clamp(DVec3::splat(-MAX_SPEED), DVec3::splat(MAX_SPEED));
        if change.xz() == glam::DVec2::ZERO || self.state.is_on_floor() && after.y <= 0.0 {
            return self.set_local_velocity(after);
        }
        self.set_local_velocity(before.with_y(after.y))?;
        self.state.moves.keep((after - before).xz());
        Ok(())
    }

    /// Sets the velocity, and keeps its horizontal part until it lands or meets a wall. The stick steers on top of
    /// that once `lock_seconds` have passed. It [refills](Self::refill).
    pub fn launch(&mut self, velocity: DVec3, lock_seconds: f64) -> Result<(), BadVector> {
        self.launch_local(self.checked_local("velocity", velocity, DVec3::ZERO)?, lock_seconds)
    }

    pub(crate) fn launch_local(&mut self, velocity: DVec3, lock_seconds: f64) -> Result<(), BadVector> {
        let velocity = self.shape.flatten(check_vector("velocity", velocity, MAX_SPEED)?);
        let moves = &mut self.state.moves;
        moves.interrupt();
        (moves.velocity, moves.inherited) = (DVec3::Y * velocity.y, glam::DVec2::ZERO);
        moves.keep(velocity.xz());
        (moves.launch.lock, moves.launch.bounce) =
            (Timer(if lock_seconds > 0.0 { lock_seconds.min(3600.0) } else { 0.0 }), None);
        // It is not a jump: letting go does not cut it, and a late press does not replace it.
        (moves.jump.jumping, moves.jump.released, moves.jump.coyote) = (false, false, Timer::CLOSED);
        moves.wall_jump = Default::default();
        self.state.mover.passing_above.take_if(|_| velocity.y > 0.0);
        self.refill();
        Ok(())
    }

    /// Jumps `height` metres from wherever it is, in a world of this `gravity`. It [refills](Self::refill).
    pub fn bounce(&mut self, mut height: f64, gravity: f64) -> Result<(), BadValue> {
        let checked = limit("height", &mut height, 0.0, 0.0..=1000.0);
        if height > 0.0 {
            self.state.moves.velocity.y = Locomotion::bounce_speed(height, self.own_gravity(gravity), &self.movement);
            (self.state.moves.launch.bounce, self.state.moves.launch.is_full) = (Some(height), false);
            self.refill();
        }
        checked
    }

    /// A [`bounce`](Self::bounce) that letting go of jump does not cut short.
    pub fn bounce_fully(&mut self, height: f64, gravity: f64) -> Result<(), BadValue> {
        let checked = self.bounce(height, gravity);
        self.state.moves.launch.is_full = self.state.moves.launch.bounce.is_some();
        checked
    }

    /// Whether a press would make one of the built-in jumps now: from a floor, a wall or the air.
    pub fn can_jump(&self) -> bool {
        let (state, is_by_wall) = (&self.state, self.state.moves.wall_jump.reach.is_open());
        self.movement.jump_height > 0.0
            && (state.is_on_floor() || state.moves.jump.coyote.is_open() || is_by_wall || self.air_jumps_left() > 0)
    }

    /// Gives back its air jumps and its dash.
    pub fn refill(&mut self) {
        (self.state.moves.jump.air_jumps_used, self.state.moves.dash.spent) = (0, false);
    }

    pub fn air_jumps_left(&self) -> u32 {
        self.movement.air_jumps.saturating_sub(self.state.moves.jump.air_jumps_used)
    }

    /// It never has more than its movement's `air_jumps`.
    pub fn set_air_jumps_left(&mut self, count: u32) {
        self.state.moves.jump.air_jumps_used = self.movement.air_jumps.saturating_sub(count);
    }

    /// Uses up a pending or buffered press of jump, and returns whether there was one.
    pub fn take_jump_press(&mut self) -> bool {
        let was_buffered = std::mem::take(&mut self.state.moves.jump.buffer).is_open();
        std::mem::take(&mut self.input.jump) || was_buffered
    }

    pub fn scale(&self, scale: Scale) -> f64 {
        self.state.moves.scales.0[scale as usize]
    }

    /// Its own scale times those of the zones that it is in.
    #[inline]
    pub fn total_scale(&self, scale: Scale) -> f64 {
        self.state.moves.total_scale(scale)
    }

    /// What its move asks of the built-in run and fall. They are lifted when the move stops.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.state.moves.limits
    }

    /// A scale that a move sets goes back to what it was when the move stops.
    pub fn set_scale(&mut self, scale: Scale, mut value: f64) -> Result<(), BadValue> {
        let (name, old) = (["speed_scale", "gravity_scale", "traction"][scale as usize], self.scale(scale));
        let checked = limit(name, &mut value, old, Scales::LIMITS);
        if let Some(active) = &mut self.state.active_move {
            let before = &mut active.scales_before[scale as usize];
            *before = self.moves.is_running.then_some(before.unwrap_or(old));
        }
        self.state.moves.scales.0[scale as usize] = value;
        checked
    }

    /// The pull on it in a world of this `gravity`, which a gravity area that it is in replaces.
    #[inline]
    pub fn own_gravity(&self, gravity: f64) -> f64 {
        self.state.up.pull.map_or(gravity, |pull| pull.strength)
            * self.movement.gravity_scale
            * self.total_scale(Scale::Gravity)
    }
}
