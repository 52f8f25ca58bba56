//! Baking, saving, staleness, and what a map says of points, zones and whole levels.

use std::sync::Arc;

use fastrand::Rng;
use foothold_reach::{AMPLE_ROOM, BakeError, Map, Progress, Standing, TouchTarget};
use foothold_sim::format::DecodeError;
use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::level::{BodyId, Shape};
use foothold_sim::path::Travel;
use foothold_sim::{Movement, Plane};

use crate::random;
use crate::site::{Site, at};

#[test]
fn any_number_of_threads_bakes_the_same_map() {
    for seed in 0..6 {
        let survey = random::level(&mut Rng::with_seed(seed)).0.survey();
        let [one, five] = [1, 5].map(|threads| survey.bake(threads, &Progress::default()).unwrap().to_bytes());
        assert!(one == five, "seed {seed}");
    }
}

/// A yard with a ledge, a pit that there is no way out of, a tower, and an island that only just can be jumped to.
fn garden() -> Site {
    let mut site = Site::new(Plane::Free, Movement::default());
    site.block(DVec3::ZERO, at(8.0, 1.0, 8.0));
    site.block(at(2.0, 1.0, 2.0), at(2.0, 1.0, 2.0));
    site.block(at(-7.0, -5.0, 0.0), at(6.0, 1.0, 6.0));
    site.block(at(-2.0, 4.0, -2.0), at(2.0, 4.0, 2.0));
    site.block(at(0.0, 0.0, -11.7), at(4.0, 1.0, 4.0));
    site
}

#[test]
fn a_bake_reports_progress_and_why_it_gave_nothing() {
    let (survey, progress) = (garden().survey(), Progress::default());
    assert!(survey.bake(2, &progress).is_ok() && progress.share() == 1.0);
    progress.cancel();
    assert_eq!(survey.bake(2, &progress).err(), Some(BakeError::Cancelled));
    let mut site = Site::new(Plane::Free, Movement::default());
    assert_eq!(site.survey().bake(1, &Progress::default()).err(), Some(BakeError::NoFloor));
    site.block(DVec3::ZERO, at(1e5, 1.0, 1e5));
    assert_eq!(site.survey().bake(1, &Progress::default()).err(), Some(BakeError::TooLarge));
}

#[test]
fn a_saved_map_works_and_a_damaged_one_is_refused() {
    let mut site = garden();
    let map = site.bake();
    let mut bytes = map.to_bytes();
    let loaded = Arc::new(Map::from_bytes(&bytes).unwrap());
    assert_eq!(loaded.id(), map.id());
    assert!(site.travels(&loaded, DVec3::ZERO, at(2.0, 1.0, 2.0)));
    assert_eq!(Map::from_bytes(&bytes[..bytes.len() / 2]).err(), Some(DecodeError::Damaged));

    // With its checksum put right, a changed byte must still not bring a query down.
    let (rng, end) = (&mut Rng::with_seed(3), bytes.len() - 8);
    let reseal = |bytes: &mut Vec<u8>| {
        let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..end]).to_le_bytes();
        bytes[end..].copy_from_slice(&checksum);
    };
    for _ in 0..300 {
        let mut changed = bytes.clone();
        changed[rng.usize(6..end)] = rng.u8(..);
        reseal(&mut changed);
        if let Ok(map) = Map::from_bytes(&changed) {
            site.route(&Arc::new(map), DVec3::ZERO, at(0.0, 0.0, -11.7));
        }
    }
    bytes[4] = 9;
    reseal(&mut bytes);
    assert_eq!(Map::from_bytes(&bytes).err(), Some(DecodeError::OtherVersion(9)));
}

#[test]
fn the_fingerprint_follows_the_level_and_the_character_and_not_the_time() {
    let mut site = garden();
    site.drive(BodyId(2), &[DVec3::Y], Travel::default());
    let fresh = site.survey().fingerprint();
    (0..37).for_each(|_| site.step());
    assert_eq!(site.survey().fingerprint(), fresh);
    let changes: [fn(&mut Site); 5] = [
        |site| site.world.level.place(BodyId(4), DAffine3::from_translation(at(-2.0, 4.01, -2.0))),
        |site| site.world.level.set_layers(BodyId(4), 2),
        |site| site.drive(BodyId(5), &[DVec3::X], Travel::default()),
        |site| site.character.set_movement(Movement { jump_height: 1.21, ..Movement::default() }).unwrap(),
        |site| site.seconds = 0.01,
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut changed = site.clone();
        change(&mut changed);
        assert_ne!(changed.survey().fingerprint(), fresh, "change {index}");
    }
}

#[test]
fn a_point_means_the_floor_that_it_is_on_or_near() {
    let mut site = garden();
    let map = site.bake();
    let cases = [
        (at(2.0, 1.0, 2.0), true),
        (at(2.0, 2.2, 2.0), true),
        (at(0.0, -0.2, 0.0), true),
        (at(4.2, 0.0, 0.0), true),
        (at(-0.9, 0.0, -2.0), true),
        (at(-1.1, 4.0, -2.0), false),
        (at(-2.0, 0.5, -2.0), false),
        (at(0.0, 9.0, 0.0), false),
        (at(9.0, 0.0, 0.0), false),
        (DVec3::NAN, false),
    ];
    for (point, reachable) in cases {
        assert_eq!(site.route(&map, at(0.0, 20.0, 0.0), point).is_some(), reachable, "{point}");
    }
}

#[test]
fn the_verdict_tells_reachable_trapped_and_unreachable_apart_and_names_tight_leaps() {
    let mut site = garden();
    let map = site.bake();
    let mut judge = |goal| site.ask(|live, character| map.verdict(live, character, DVec3::ZERO, goal, 0.15)).unwrap();
    let verdict = judge(None);
    for (spot, &standing) in map.spots().iter().zip(&verdict.standings) {
        let expected = match spot.place.at.y {
            ..-4.0 => Standing::Trapped,
            3.0.. => Standing::Unreachable,
            _ => Standing::Reachable,
        };
        assert_eq!(standing, expected, "{}", spot.place.at);
    }
    let tight: Vec<_> = verdict.tight_leaps.iter().map(|&leap| &map.leaps()[leap]).collect();
    assert!(tight.len() == 1 && map.spots()[tight[0].to as usize].place.at.z < -9.0, "{tight:?}");
    assert!(!judge(Some(at(-7.0, -5.0, 0.0))).standings.contains(&Standing::Trapped));
    assert_eq!(site.route(&map, DVec3::ZERO, at(2.0, 1.0, 2.0)).unwrap().room(), AMPLE_ROOM);
}

#[test]
fn a_coin_in_the_air_needs_a_jump_that_is_high_enough() {
    let coin = |center| TouchTarget {
        shapes: vec![(Shape::sphere(0.3).unwrap(), DAffine3::from_translation(center))],
        carrier: None,
    };
    let coins =
        [at(0.0, 1.0, 0.0), at(-3.0, 3.2, 3.0), at(6.5, 1.5, 0.0), at(-3.0, 4.9, -3.0), at(20.0, 1.0, 0.0)].map(coin);
    for (jump_height, expected) in [(1.2, [true, true, true, false, false]), (0.2, [true, false, true, false, false])] {
        let mut site = garden();
        site.character.set_movement(Movement { jump_height, ..Movement::default() }).unwrap();
        let map = site.bake();
        let touched = site.ask(|live, character| map.touches(live, character, DVec3::ZERO, &coins));
        assert_eq!(touched.unwrap(), expected, "with a jump of {jump_height}");
    }
}

#[test]
fn a_coin_on_or_over_a_lift_is_touched_by_riding_it() {
    let mut site = garden();
    let lift = site.block(at(6.0, 9.0, 0.0), at(2.0, 0.3, 2.0));
    site.drive(lift, &[at(0.0, -9.0, 0.0)], Travel::default());
    let coins = [(10.0, Some(lift)), (11.5, None), (14.0, None)].map(|(height, carrier)| TouchTarget {
        shapes: vec![(Shape::sphere(0.3).unwrap(), DAffine3::from_translation(at(6.0, height, 0.0)))],
        carrier,
    });
    let map = site.bake();
    assert_eq!(
        site.ask(|live, character| map.touches(live, character, DVec3::ZERO, &coins)).unwrap(),
        [true, true, false]
    );
}

#[test]
fn only_a_rigid_body_too_heavy_to_push_is_a_wall() {
    use foothold_sim::glam::{DAffine3, dvec3};
    use foothold_sim::level::{Body, BodyKind, Shape};

    let (from, to) = (DVec3::X * -4.0, DVec3::X * 4.0);
    let block = |half, middle| Body::new(Shape::cuboid(half).unwrap(), DAffine3::from_translation(middle));
    for (mass, is_wall) in [(60.0, false), (62.0, true)] {
        let mut site = Site::new(Plane::Free, Movement::default());
        site.world.level.insert(BodyId(1), block(dvec3(6.0, 0.5, 3.0), DVec3::Y * -0.5));
        let empty = site.survey().fingerprint();
        let wall = Body { kind: BodyKind::Rigid { mass }, ..block(dvec3(0.5, 2.0, 10.0), DVec3::Y * 2.0) };
        site.world.level.insert(BodyId(2), wall);
        assert_eq!(site.survey().fingerprint() != empty, is_wall);
        let map = site.bake();
        site.world.level.remove(BodyId(2));
        assert_eq!(site.route(&map, from, to).is_none(), is_wall);
    }
}
