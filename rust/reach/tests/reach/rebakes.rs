//! Bakes that use a cache, and bakes in slices.

use std::sync::Arc;

use fastrand::Rng;
use foothold_reach::{BakeCache, BakeError, Hazard, Progress, SlicedBake};
use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::level::BodyId;
use foothold_sim::path::Travel;
use foothold_sim::{Movement, Plane};

use crate::random::{between, level};
use crate::site::{Site, at, seeds};

#[test]
fn a_bake_after_any_edit_equals_a_fresh_one() {
    for seed in seeds() {
        let (rng, cache) = (&mut Rng::with_seed(seed + 20), BakeCache::default());
        let (mut site, points) = level(rng);
        site.seconds = 1.0 / 30.0;
        for edit in 0..8 {
            let body = BodyId(rng.u64(1..8));
            let near = points[rng.usize(..points.len())] + DVec3::X * between(rng, -1.0, 1.0);
            match (edit, site.world.level.body(body).map(|body| body.pose)) {
                (1, Some(pose)) => site.world.level.place(body, DAffine3::from_translation(at(0.4, 0.3, 0.0)) * pose),
                (2, _) => site.spring(near, 3.0),
                (3, _) => {
                    let lift = site.block(near + at(-3.0, 1.0, 0.0), at(2.0, 0.3, 2.0));
                    site.drive(lift, &[DVec3::Y * 3.0], Travel::default());
                }
                (4, _) => site.hazards.push(Hazard { pose: DAffine3::from_translation(near), half: DVec3::splat(0.3) }),
                (5, _) => _ = site.world.level.remove(body),
                (6, _) => site.world.level.set_surface_motion(body, DVec3::X, DVec3::ZERO),
                (7, _) => site.character.set_movement(Movement { speed: 4.0, ..*site.character.movement() }).unwrap(),
                _ => {}
            }
            let again = site.survey().bake_with(1 + edit % 2, &Progress::default(), &cache).unwrap();
            assert!(again.to_bytes() == site.bake().to_bytes(), "seed {seed}, edit {edit}");
        }
    }
}

/// Twenty islands in a row.
fn long_level() -> Site {
    let mut site = Site::new(Plane::Free, Movement::default());
    for index in 0..20 {
        site.block(at(f64::from(index) * 8.0, f64::from(index % 2), 0.0), at(5.0, 1.0, 3.0));
    }
    site
}

#[test]
fn only_what_is_near_an_edit_is_tried_again() {
    let (mut site, cache) = (long_level(), BakeCache::default());
    let misses = |site: &Site| {
        let before = cache.misses();
        site.survey().bake_with(1, &Progress::default(), &cache).unwrap();
        cache.misses() - before
    };
    let all = misses(&site);
    assert_eq!(misses(&site), 0);
    site.world.level.place(BodyId(10), DAffine3::from_translation(at(72.3, 0.8, 0.0)));
    let some = misses(&site);
    assert!(some > 0 && some * 3 < all, "{some} of {all}");
}

#[test]
fn a_bake_in_slices_gives_the_same_map_and_can_be_cancelled() {
    let (site, progress) = (long_level(), Arc::new(Progress::default()));
    let (mut bake, mut shares) = (SlicedBake::new(site.survey(), progress.clone(), Arc::default()), Vec::new());
    let map = loop {
        shares.push(progress.share());
        if let Some(result) = bake.advance(|| false) {
            break result.unwrap();
        }
    };
    assert!(map.to_bytes() == site.bake().to_bytes());
    assert!(shares.len() > 1000 && shares.is_sorted() && progress.share() == 1.0);
    assert!(bake.advance(|| true).is_none());

    let progress = Arc::new(Progress::default());
    let mut bake = SlicedBake::new(site.survey(), progress.clone(), Arc::default());
    assert!(bake.advance(|| progress.share() < 0.5).is_none());
    progress.cancel();
    assert_eq!(bake.advance(|| true).unwrap().err(), Some(BakeError::Cancelled));
}
