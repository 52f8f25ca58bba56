//! The cache against a fake scene.

mod fake;
mod random_edits;
mod rules;

use fake::FakeScene;
use foothold_collision::{Aabb, BodyId, Level};
use foothold_mirror::LevelCache;
use glam::Vec3;

#[derive(Default)]
struct Rig {
    scene: FakeScene,
    cache: LevelCache,
    level: Level,
}

fn region(center: Vec3) -> Aabb {
    Aabb::around([center.as_dvec3()]).grown(1.0)
}

impl Rig {
    fn start_frame(&mut self, is_unused: bool) {
        self.scene.frame += 1;
        self.cache.start_frame(&mut self.scene, &mut self.level, is_unused);
    }

    /// A whole tick, up to where the characters would move.
    fn step(&mut self, regions: &[Aabb]) {
        self.level.finish_step();
        self.start_frame(false);
        self.cache.sync(&mut self.scene, &mut self.level, regions, 0.0);
    }

    /// Panics unless the level has in `region` just what the scene has, by brute force.
    #[track_caller]
    fn assert_current(&self, region: &Aabb, context: &str) {
        let touches = |solid: &(BodyId, usize, u32, Aabb)| solid.2 != 0 && solid.3.intersects(region);
        let bodies = self.scene.bodies.iter();
        let real =
            bodies.flat_map(|(&id, body)| body.solids().map(move |(part, bounds)| (id, part, body.layers, bounds)));
        let mirrored = self.level.bodies().flat_map(|(id, body)| {
            body.colliders.iter().enumerate().map(move |(index, collider)| {
                let bounds = collider.shape.bounds_at(&(body.pose * collider.offset));
                (id, self.cache.part_index(id, index).unwrap(), body.layers, bounds)
            })
        });
        assert_eq!(mirrored.filter(touches).collect::<Vec<_>>(), real.filter(touches).collect::<Vec<_>>(), "{context}");
    }
}
