//! Springs, wind, ice and gravity.

use std::collections::BTreeSet;
use std::sync::Arc;

use foothold_reach::Map;
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::{Zone, ZoneKind};
use foothold_sim::path::Travel;
use foothold_sim::ready::{Glide, LedgeGrab};
use foothold_sim::{Plane, Scale};

use crate::random::{between, level};
use crate::site::{Ending, Site, at, each_yard, seeds};

fn air(site: &mut Site, center: DVec3, size: DVec3, change: impl FnOnce(&mut Zone)) {
    site.zone(ZoneKind::Plain, DAffine3::from_translation(center), size, change);
}

#[test]
fn a_spring_leads_as_high_as_it_throws() {
    each_yard(|mut site, rng| {
        let (height, pad) = (between(rng, 3.0, 12.0), at(between(rng, 2.0, 4.5), 0.0, 0.0));
        let (low, high) = (at(8.0, height - 0.4, 0.0), at(-4.0, height + 1.0, 0.0));
        for top in [low, high] {
            site.block(top, at(4.0, between(rng, 0.3, 1.0), 4.0));
        }
        let coin = pad + DVec3::Y * (height + 1.0);
        assert!(!site.connects(DVec3::ZERO, low) && !site.touches(coin));
        site.spring(pad, height);
        let map = site.bake();
        assert!(site.travels(&map, DVec3::ZERO, low) && site.travels(&map, DVec3::ZERO, at(5.6, 0.0, 0.0)));
        assert!(site.touches(coin) && !site.touches(coin + DVec3::Y * 4.0));
        site.world.level.remove(foothold_sim::level::BodyId(2));
        assert!(!site.connects(DVec3::ZERO, high));
    });
}

#[test]
fn springs_chain_over_a_pit_and_may_be_aimed() {
    each_yard(|mut site, rng| {
        let mut pad = at(9.0, -1.0, 0.0);
        for _ in 0..3 {
            site.spring(pad, 4.0);
            pad += at(between(rng, 5.5, 7.0), between(rng, -1.0, 1.5), 0.0);
        }
        let far = at(-32.0, 0.0, 0.0);
        for top in [pad, far] {
            site.block(top, at(4.0, 1.0, 4.0));
        }
        let aimed = DAffine3::from_rotation_translation(DQuat::from_rotation_z(0.7), at(-5.0, 0.1, 0.0));
        site.zone(ZoneKind::Spring { height: between(rng, 11.0, 14.0) }, aimed, at(1.0, 0.3, 1.0), |_| {});
        let map = site.bake();
        assert!(site.travels(&map, DVec3::ZERO, pad), "the chain");
        assert!(site.travels(&map, DVec3::ZERO, far), "the aimed one");
    });
}

#[test]
fn wind_and_gravity_make_and_break_jumps() {
    each_yard(|site, rng| {
        let (gust, scale) = (between(rng, 3.0, 4.0), between(rng, 2.5, 4.0));
        for (gap, flow, gravity_scale) in
            [(4.5, -gust, 1.0), (7.0, gust, 1.0), (4.5, 0.0, scale), (7.0, 0.0, 1.0 / scale)]
        {
            let (mut site, top) = (site.clone(), at(8.0 + gap, 0.0, 0.0));
            site.block(top, at(4.0, 1.0, 4.0));
            assert_eq!(site.connects(DVec3::ZERO, top), gap < 5.0);
            air(&mut site, DVec3::ZERO, DVec3::splat(60.0), |it| (it.flow.x, it.gravity_scale) = (flow, gravity_scale));
            assert_eq!(site.connects(DVec3::ZERO, top), gap > 5.0, "{gap} m with {flow} m/s and {gravity_scale} g");
        }
    });
}

#[test]
fn it_stops_on_ice_and_wades_through_mud() {
    each_yard(|mut site, rng| {
        let top = at(11.0, 0.0, 0.0);
        site.block(top, at(6.0, 1.0, 4.0));
        air(&mut site, top, at(6.0, 0.4, 4.0), |it| it.traction = between(rng, 0.08, 0.3));
        air(&mut site, at(-3.0, 0.0, 0.0), at(3.0, 0.4, 9.0), |it| it.speed_scale = 0.3);
        let map = site.bake();
        assert!(site.travels(&map, at(-5.5, 0.0, 0.0), top) && site.travels(&map, top, at(-3.0, 0.0, 0.0)));
    });
}

#[test]
fn a_glider_rides_an_updraft() {
    each_yard(|mut site, rng| {
        let top = at(14.0, between(rng, 6.0, 9.0), 0.0);
        site.block(top, at(4.0, 1.0, 4.0));
        site.add_move::<Glide>();
        assert!(!site.connects(DVec3::ZERO, top));
        air(&mut site, at(9.0, 4.0, 0.0), at(3.0, 14.0, 3.0), |it| it.flow.y = 5.0);
        assert!(site.connects(DVec3::ZERO, top));
    });
}

#[test]
fn the_fingerprint_follows_moves_and_zones_that_act() {
    let mut site = Site::yard(Plane::Side);
    let plain = site.survey().fingerprint();
    air(&mut site, DVec3::ZERO, DVec3::ONE, |_| {});
    air(&mut site, DVec3::ZERO, DVec3::ONE, |it| (it.traction, it.mask) = (0.1, 2));
    site.character.moves.add_hosted("script").unwrap();
    site.character.moves.add("off", Glide::default()).unwrap().disabled = true;
    assert_eq!(site.survey().fingerprint(), plain);
    let changes: [fn(&mut Site); 9] = [
        |site| site.add_move::<Glide>(),
        |site| site.add_move::<LedgeGrab>(),
        |site| _ = site.character.moves.add("grab", LedgeGrab { reach: 0.5, ..Default::default() }),
        |site| site.character.set_scale(Scale::Speed, 2.0).unwrap(),
        |site| site.spring(DVec3::ZERO, 4.0),
        |site| site.spring(DVec3::ZERO, 5.0),
        |site| site.spring(DVec3::X, 4.0),
        |site| air(site, DVec3::ZERO, DVec3::ONE, |it| it.traction = 0.1),
        |site| air(site, DVec3::ZERO, DVec3::ONE, |it| it.flow.x = 0.1),
    ];
    let mut seen = BTreeSet::from([plain]);
    for change in changes {
        let mut changed = site.clone();
        change(&mut changed);
        assert!(seen.insert(changed.survey().fingerprint()));
    }
}

#[test]
fn a_zone_on_a_platform_goes_with_it() {
    let mut site = Site::yard(Plane::Side);
    let (ferry, far) = (site.block(at(8.0, 0.0, 0.0), at(2.5, 0.3, 2.5)), at(34.0, 0.0, 0.0));
    site.drive(ferry, &[at(22.0, 0.0, 0.0)], Travel::default());
    site.block(far, at(4.0, 1.0, 4.0));
    assert!(site.route(&site.bake(), DVec3::ZERO, far).is_some());
    air(&mut site, at(8.0, 1.0, 0.0), at(3.0, 2.0, 3.0), |it| (it.flow.x, it.carrier) = (-9.0, Some(ferry)));
    let map = site.bake();
    assert!(site.route(&map, DVec3::ZERO, far).is_none(), "a gale blows riders off");
    (0..200).for_each(|_| site.step());
    let (id, pose) = (site.world.level.zones.iter().next().unwrap().0, site.world.level.body(ferry).unwrap().pose);
    site.world.level.zones.move_to(id, pose * DAffine3::from_translation(DVec3::Y));
    assert_eq!(site.survey().fingerprint(), map.fingerprint());
}

#[test]
fn a_route_by_every_way_rewinds_at_every_step() {
    for plane in [Plane::Side, Plane::Free] {
        let (mut site, goal) = (Site::yard(plane), at(70.0, 6.0, 0.0));
        site.add_every_move();
        site.block(at(2.0, 9.0, 0.0), at(1.0, 8.0, 60.0));
        site.water(at(16.0, -0.2, 0.0), at(20.0, 4.0, 4.0));
        site.block(at(29.0, 0.0, 0.0), at(6.0, 4.0, 4.0));
        site.block(at(34.0, 2.8, 0.0), at(4.0, 4.0, 4.0));
        site.spring(at(35.0, 2.8, 0.0), 5.0);
        site.block(at(38.0, 7.0, 0.0), at(4.0, 8.0, 4.0));
        site.block(at(42.0, 13.0, 0.0), at(4.0, 8.0, 4.0));
        let ladder = DAffine3::from_rotation_translation(DQuat::from_rotation_y(-1.571), at(39.7, 10.0, 0.0));
        site.zone(ZoneKind::Ladder, ladder, at(1.0, 6.0, 0.6), |_| {});
        site.block(goal, at(4.0, 1.0, 4.0));
        let map = Arc::new(Map::from_bytes(&site.bake().to_bytes()).unwrap());
        let (route, id) = (site.route(&map, DVec3::ZERO, goal).expect("a route"), site.spawn(DVec3::ZERO));
        site.follow_route(id, &route);
        let (mut rewound, mut poses) = (site.clone(), BTreeSet::new());
        for _ in 0..4000 {
            let state = rewound.world.save_state();
            (0..2).for_each(|_| rewound.step());
            rewound.world.load_state(&state).unwrap();
            [&mut site, &mut rewound].into_iter().for_each(Site::step);
            assert_eq!(site.world.state_hash(), rewound.world.state_hash(), "at {}", site.feet(id));
            poses.insert(site.world.character(id).unwrap().pose_name().to_owned());
        }
        assert!(site.feet(id).distance(goal) < 0.05, "it ended at {}", site.feet(id));
        assert!(["crawl", "swim", "mantle", "climb", "glide"].iter().all(|&it| poses.contains(it)), "{poses:?}");
    }
}

#[test]
fn every_route_is_followed_in_random_levels_with_zones_and_every_move() {
    let mut routes = 0;
    for seed in seeds() {
        println!("seed {seed}");
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (mut site, points) = level(rng);
        // Faster tick rates make the bakes slow.
        site.seconds = site.seconds.max(1.0 / 60.0);
        site.add_every_move();
        for &point in &points[1..] {
            let (aside, amount) = (point + DVec3::X * between(rng, -3.0, 3.0), rng.f64());
            match rng.u8(..7) {
                0 => site.spring(point + DVec3::X * 1.5, 2.0 + amount * 4.0),
                1 => site.water(aside + DVec3::Y * (amount * 3.0 - 1.0), at(6.0, 5.0, 6.0)),
                2 => air(&mut site, aside, DVec3::splat(5.0), |it| it.flow.x = amount * 6.0 - 3.0),
                3 => air(&mut site, aside, DVec3::splat(5.0), |it| it.traction = 0.1 + amount * 0.3),
                4 => air(&mut site, aside, DVec3::splat(5.0), |it| it.gravity_scale = 0.3 + amount * 2.0),
                5 => site.zone(ZoneKind::Ladder, DAffine3::from_translation(aside), at(1.0, 8.0, 0.6), |_| {}),
                _ => {}
            }
        }
        let map = site.bake();
        for &to in &points[1..] {
            let Some(route) = site.route(&map, points[0], to) else { continue };
            let id = site.spawn(route.points()[0]);
            site.follow_route(id, &route);
            assert_eq!(site.run(id, 300.0), Ending::Finished, "seed {seed}, to {to}, at {}", site.feet(id));
            site.world.remove(id);
            routes += 1;
        }
    }
    assert!(routes >= seeds().count(), "only {routes} routes");
}
