//! What becomes of a velocity and a facing when the frame that they are in turns.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Facing, Locomotion, Timer, wrap_angle};
use crate::MAX_SPEED;
use crate::mover::at_height;

impl Locomotion {
    /// Turns all that is horizontal by `angle` to the left.
    pub fn twist(&mut self, angle: f64) {
        let (sine, cosine) = libm::sincos(angle);
        let turn = |vector: &mut DVec2| *vector = DVec2::new(cosine, -sine).rotate(*vector);
        for vector in [&mut self.velocity, &mut self.floor_velocity] {
            let mut horizontal = vector.xz();
            turn(&mut horizontal);
            *vector = at_height(horizontal, vector.y);
        }
        [&mut self.inherited, &mut self.wall_jump.normal, &mut self.dash.way]
            .into_iter()
            .chain(&mut self.wall)
            .for_each(turn);
        self.facing.yaw = wrap_angle(self.facing.yaw + angle);
        self.facing.aim(wrap_angle(self.facing.goal + angle));
    }

    /// Keeps its velocity in the world through a sudden change of up, and ends what went by the old one. `convert` takes
    /// a vector from the old frame to the new.
    pub fn tumble(&mut self, convert: impl Fn(DVec3) -> DVec3) {
        let convert = |vector| convert(vector).clamp(DVec3::splat(-MAX_SPEED), DVec3::splat(MAX_SPEED));
        let inherited = convert(at_height(self.inherited, 0.0));
        (self.velocity, self.inherited) = (convert(self.velocity) + DVec3::Y * inherited.y, inherited.xz());
        self.floor_velocity = convert(self.floor_velocity);
        self.interrupt();
        (self.jump.jumping, self.jump.released, self.jump.coyote) = (false, false, Timer::CLOSED);
        (self.wall, self.wall_jump, self.on_ceiling) = (None, Default::default(), false);
        self.facing = Facing::at(self.facing.yaw);
    }
}
