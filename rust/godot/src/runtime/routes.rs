//! What route-finding asks of a running simulation.

use foothold_reach::Live;
use foothold_sim::level::Shape;
use godot::classes::Shape3D;
use godot::prelude::*;

use super::Simulation;

impl Simulation {
    /// Lends the world to `ask`, mirroring each part of the level that it looks at.
    pub fn with_live<Answer>(&self, seconds: f64, ask: impl FnOnce(&mut Live) -> Answer) -> Answer {
        self.read_scene();
        let mirror = &mut *self.mirror.borrow_mut();
        let refresh = &mut |level: &mut _, region: &_| mirror.sync_region(level, region);
        ask(&mut Live { world: &mut self.world_mut(), seconds, refresh })
    }

    pub(super) fn steer_followers(&self, seconds: f64) {
        if foothold_reach::Followers::are_any(&self.world()) {
            self.with_live(seconds, |live| self.followers.borrow_mut().steer(live));
        }
    }

    pub fn shape_of(&self, shape: &Gd<Shape3D>) -> Option<Shape> {
        self.mirror.borrow().shape_of(shape)
    }
}
