//! Bakes and routes where up is not +Y.

use fastrand::Rng;
use foothold_reach::{BakeError, Link, Map, Progress};
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::{Body, GravityArea, GravitySource, Shape, Zone};
use foothold_sim::path::Path;
use foothold_sim::{Plane, Rules, World};

use crate::random::{between, level};
use crate::site::{Site, at, seeds};

/// The same level, turned about the origin. Each of its platforms goes by `offsets`.
fn turned(site: &Site, turn: DQuat, offsets: &[DVec3]) -> Site {
    let (pose, mut new) = (DAffine3::from_quat(turn), site.clone());
    new.world = World::default();
    new.world.set_rules(Rules { kill_below_height: None, ..*site.world.rules() }).unwrap();
    for (id, body) in site.world.level.bodies() {
        new.world.level.insert(
            id,
            Body { pose: pose * body.pose, surface_velocity: turn * body.surface_velocity, ..body.clone() },
        );
    }
    for (id, zone) in site.world.level.zones.iter() {
        new.world.level.zones.insert(id, Zone { pose: pose * zone.pose, ..zone.clone() });
    }
    for (_, body, path, home) in site.world.platforms() {
        let offsets: Vec<_> = offsets.iter().map(|&offset| turn * offset).collect();
        new.world.add_platform(body, Path::new(pose * *home, &offsets, *path.travel()).unwrap());
    }
    new.world.level.lanes = site.world.level.lanes.clone();
    new.world.level.lanes.values_mut().for_each(|lane| lane.pose = pose * lane.pose);
    new.links.iter_mut().for_each(|link| (link.start, link.end) = (turn * link.start, turn * link.end));
    new.character.set_up_direction(turn * DVec3::Y).unwrap();
    new
}

fn any_turn(rng: &mut Rng) -> DQuat {
    DQuat::from_scaled_axis(DVec3::from_array([0; 3].map(|_| between(rng, -2.0, 2.0))))
}

#[test]
fn a_turned_level_has_the_same_routes_and_they_are_followed() {
    let (mut routes, mut differences) = (0, 0);
    for seed in 0..seeds().end * 4 {
        let rng = &mut Rng::with_seed(seed);
        let (mut plain, points) = level(rng);
        let turn = if plain.plane() == Plane::Side { DQuat::from_rotation_z(rng.f64() * 6.3) } else { any_turn(rng) };
        plain = turned(&plain, DQuat::IDENTITY, &[at(3.0, 1.0, 0.0)]);
        let mut site = turned(&plain, turn, &[at(3.0, 1.0, 0.0)]);
        let (plain_map, map) = (plain.bake(), Map::from_bytes(&site.bake().to_bytes()).unwrap().into());
        for &to in &points[1..] {
            let route = site.route(&map, turn * points[0], turn * to);
            differences += u32::from(route.is_some() != plain.route(&plain_map, points[0], to).is_some());
            let Some(route) = route else { continue };
            let id = site.spawn(route.points()[0]);
            site.follow_route(id, &route);
            assert_eq!(site.run(id, 200.0), crate::site::Ending::Finished, "seed {seed}, to {to}");
            site.world.remove(id);
            routes += 1;
        }
    }
    // The squares lie otherwise, which decides a few leaps at the limit.
    assert!(routes > 20 && differences * 10 <= routes, "{differences} of {routes}");
}

#[test]
fn lanes_zones_links_and_coins_work_under_any_up() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let turn = if seed == 0 { DQuat::from_rotation_x(std::f64::consts::PI) } else { any_turn(rng) };
        let (tower, tops) = crate::lanes::tower(rng);
        assert!(turned(&tower, turn, &[]).connects(turn * tops[0], turn * tops[9]), "seed {seed}");

        let mut yard = Site::yard(Plane::Free);
        yard.block(at(4.0, 4.0, 0.0), at(2.0, 0.3, 2.0));
        yard.block(at(40.0, 0.0, 0.0), at(2.0, 0.3, 2.0));
        yard.spring(at(1.5, 0.0, 0.0), 5.0);
        yard.links.push(Link { start: at(-4.0, 0.0, 0.0), end: at(40.0, 0.0, 0.0) });
        let mut yard = turned(&yard, turn, &[]);
        let map = yard.bake();
        assert!(
            yard.travels(&map, DVec3::ZERO, turn * at(4.0, 4.0, 0.0)) && map.has_link(&yard.links[0]),
            "seed {seed}"
        );
        assert!(yard.touches(turn * at(-3.0, 2.8, 0.0)) && !yard.touches(turn * at(-3.0, 12.0, 0.0)));
    }
}

#[test]
fn a_bake_refuses_a_character_that_follows_gravity_areas() {
    let mut site = Site::yard(Plane::Free);
    site.character.set_uses_gravity_areas(true);
    let fingerprint = site.bake().fingerprint();
    let source = GravitySource::Point { center: DVec3::ZERO, unit_distance: 0.0 };
    site.world.level.gravity.insert(1, GravityArea::new(Shape::sphere(9.0).unwrap(), DAffine3::IDENTITY, source));
    assert_eq!(site.survey().bake(1, &Progress::default()).err(), Some(BakeError::GravityAreas));
    assert_ne!(site.survey().fingerprint(), fingerprint);
    site.character.set_uses_gravity_areas(false);
    assert_eq!(site.bake().fingerprint(), fingerprint);
}
