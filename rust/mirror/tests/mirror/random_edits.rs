//! Whatever is done to a scene in silence, the next sync has it right, however many regions there are.

use fastrand::Rng;
use foothold_collision::BodyId;
use foothold_mirror::{Origin, crosses};
use glam::{DVec3, Vec3};

use crate::fake::{FakeBody, FakePart, FakeShape};
use crate::{Rig, region};

struct Editor {
    rng: Rng,
    shared: Vec<FakeShape>,
    /// Bodies that are out of the scene, and may come back under the same id.
    pool: Vec<(BodyId, FakeBody)>,
}

impl Editor {
    fn new(seed: u64, rig: &mut Rig) -> Self {
        let shared = [0.25, 0.5, 1.0].map(FakeShape::new).into();
        let mut editor = Self { rng: Rng::with_seed(seed), shared, pool: Vec::new() };
        (0..60).for_each(|_| _ = rig.scene.add(editor.body()));
        editor
    }

    /// On a grid of 64ths, so that sums are exact.
    fn spot(&mut self, reach: i32) -> Vec3 {
        Vec3::from_array([reach, reach / 4, reach].map(|reach| self.rng.i32(-reach * 64..=reach * 64) as f32 / 64.0))
    }

    fn part(&mut self) -> FakePart {
        let shape = self.shared.get(self.rng.usize(..6)).cloned().unwrap_or_else(|| FakeShape::new(0.75));
        FakePart { shape, offset: self.spot(4), disabled: self.rng.u8(..5) == 0 }
    }

    fn body(&mut self) -> FakeBody {
        let origin = if self.rng.bool() { Origin::Node } else { Origin::Server };
        let parts = (0..self.rng.choice([0, 1, 1, 1, 2, 9]).unwrap()).map(|_| self.part()).collect();
        FakeBody { parts, ..FakeBody::cube(origin, self.spot(20)) }
    }

    fn edit(&mut self, rig: &mut Rig) {
        let id = *self.rng.choice(rig.scene.bodies.keys()).unwrap();
        let (kind, body) = (self.rng.u8(..12), rig.scene.body(id));
        let part = self.rng.choice(0..body.parts.len());
        match (kind, part) {
            (0, _) => {
                let pooled = (self.rng.bool()).then(|| self.pool.pop()).flatten();
                match pooled {
                    Some((id, body)) => rig.scene.put_back(id, FakeBody { place: self.spot(20), ..body }),
                    None => _ = rig.scene.add(self.body()),
                }
                self.pool.insert(0, (id, rig.scene.remove(id)));
            }
            (1, _) => body.place = self.spot(20),
            (2..=4, _) => body.place += self.spot(1),
            (5, _) => body.layers = self.rng.u32(..3),
            (6, Some(part)) => body.parts[part].disabled ^= true,
            (7, Some(part)) => body.parts[part].offset = self.spot(16),
            (8, Some(part)) => body.parts[part].shape.0.set(self.spot(4).as_dvec3().abs() + DVec3::splat(0.25)),
            (9, Some(part)) => body.parts[part] = self.part(),
            (10, Some(part)) => _ = body.parts.remove(part),
            _ => body.parts.push(self.part()),
        }
    }
}

#[test]
fn every_region_is_current_at_every_step() {
    for (seed, count) in (0..24).zip([1, 2, 9, 60].into_iter().cycle()) {
        let mut rig = Rig::default();
        let mut editor = Editor::new(seed, &mut rig);
        let mut centers: Vec<_> = (0..count).map(|_| editor.spot(20)).collect();
        for step in 0..200 {
            (0..editor.rng.u8(..6)).for_each(|_| editor.edit(&mut rig));
            for center in &mut centers {
                *center = if editor.rng.u8(..50) == 0 { editor.spot(20) } else { *center + editor.spot(1) * 0.25 };
            }
            // Characters come and go, which shifts the order of the rest.
            let regions: Vec<_> = centers.iter().skip(step / 16 % 2).map(|&center| region(center)).collect();
            rig.step(&regions);
            regions.iter().for_each(|region| rig.assert_current(region, &format!("seed {seed}, step {step}")));

            let asked = region(editor.spot(20));
            rig.cache.sync_region(&mut rig.scene, &mut rig.level, &asked, None);
            rig.assert_current(&asked, &format!("seed {seed}, after step {step}"));
        }
        assert_eq!(rig.scene.open.len(), rig.cache.counts().bodies, "each body is open once");
    }
}

#[test]
fn the_whole_level_is_current_on_request() {
    for seed in 0..8 {
        let mut rig = Rig::default();
        let mut editor = Editor::new(seed, &mut rig);
        for turn in 0..20 {
            (0..20).for_each(|_| editor.edit(&mut rig));
            rig.cache.sync_all(&mut rig.scene, &mut rig.level, region(Vec3::ZERO));
            rig.assert_current(&region(Vec3::ZERO).grown(100.0), &format!("seed {seed}, turn {turn}"));
        }
    }
}

#[test]
fn a_ray_is_current_straight_after_an_edit() {
    let mut hits = 0;
    for seed in 0..8 {
        let mut rig = Rig::default();
        let mut editor = Editor::new(seed, &mut rig);
        for turn in 0..300 {
            editor.edit(&mut rig);
            let [from, to] = [(); 2].map(|()| editor.spot(24).as_dvec3() + 0.001);
            rig.cache.sync_ray(&mut rig.scene, &mut rig.level, [from, to], 1);
            let hit = rig.level.ray(from, to, 1);

            let solids = rig.scene.bodies.values().filter(|body| body.layers == 1).flat_map(FakeBody::solids);
            let ahead: Vec<_> = solids.map(|(_, bounds)| bounds).filter(|it| !it.contains_point(from)).collect();
            let is_blocked = |share: f64| ahead.iter().any(|bounds| crosses(bounds, from, from.lerp(to, share)));
            assert!(!is_blocked(hit.map_or(1.0, |hit| hit.fraction - 1e-4)), "seed {seed}, turn {turn}: it passed");
            assert!(
                hit.is_none_or(|hit| hit.fraction == 0.0 || is_blocked(hit.fraction + 1e-4)),
                "seed {seed}, turn {turn}"
            );
            hits += usize::from(hit.is_some());
        }
    }
    assert!(hits > 300, "{hits} hits");
}

#[test]
#[should_panic(expected = "stale")]
fn the_judge_notices_a_stale_level() {
    let mut rig = Rig::default();
    let cube = rig.scene.add(FakeBody::cube(Origin::Node, Vec3::ZERO));
    rig.step(&[region(Vec3::ZERO)]);
    rig.scene.body(cube).place.y += 0.125;
    rig.assert_current(&region(Vec3::ZERO), "stale");
}
