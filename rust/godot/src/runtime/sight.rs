//! What a shadow asks of the level.

use foothold_sim::glam::DVec3;
use foothold_sim::level::{BodyId, Filter, Hit};

use super::Simulation;

impl Simulation {
    /// The first surface on the layers of `mask` that faces a ray, other than `own`'s.
    pub fn surface_along(&self, [from, to]: [DVec3; 2], mask: u32, own: BodyId) -> Option<Hit> {
        self.with(|_, world| {
            self.mirror().sync_ray(&mut world.level, [from, to], mask);
            world.level.cast(from, to, 0.0, Filter { mask, exceptions: &[own] }, |_| true)
        })
    }
}
