//! No false yes: a route is followed to its end, whatever gets in the way.

use fastrand::Rng;
use foothold_sim::glam::DVec3;
use foothold_sim::{Movement, Plane, Snapshot, StepInput};

use crate::random::{self, between};
use crate::site::{Ending, Site, at};

#[test]
fn every_route_on_200_random_levels_is_followed_to_its_end() {
    let seeds = std::env::var("REACH_SEEDS").ok().and_then(|seeds| {
        let (first, last) = seeds.split_once("..")?;
        Some(first.parse().ok()?..last.parse().ok()?)
    });
    let (mut routes, mut leaps, mut refusals, mut faults) = (0, 0, 0, Vec::new());
    for seed in seeds.clone().unwrap_or(0..200) {
        let rng = &mut Rng::with_seed(seed);
        let (mut site, points) = random::level(rng);
        let map = site.bake();
        for trip in 0..8 {
            let mut near = || {
                let depth = f64::from(map.plane().is_none());
                points[rng.usize(..points.len())] + at(between(rng, -0.8, 0.8), 0.3, between(rng, -0.8, 0.8) * depth)
            };
            let (from, to) = (near(), near());
            (0..rng.u32(..300)).for_each(|_| site.step());
            let Some(route) = site.route(&map, from, to) else {
                refusals += 1;
                continue;
            };
            let (way, mut site) = (route.points(), site.clone());
            let (id, goal) = (site.spawn(way[0]), way[way.len() - 1]);
            site.follow_route(id, &route);
            let ending = site.run(id, 600.0);
            if ending != Ending::Finished || site.feet(id).distance(goal) > 0.25 && site.feet(id).distance(to) > 1.0 {
                faults.push(format!("seed {seed}, trip {trip}: {ending:?} at {:.2}, not {goal:.2}", site.feet(id)));
            }
            (routes, leaps) = (routes + 1, leaps + route.leaps().count());
        }
    }
    println!("{routes} routes with {leaps} leaps, and {refusals} refusals");
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(seeds.is_some() || routes > 600 && leaps > 600 && refusals > 100, "the levels are too easy or too hard");
}

/// Three islands in a row, and the middles of the outer two.
fn islands(plane: Plane) -> (Site, DVec3, DVec3) {
    let mut site = Site::new(plane, Movement::default());
    for (x, y) in [(0.0, 0.0), (11.0, 0.8), (22.0, 0.0)] {
        site.block(at(x, y, 0.0), at(8.0, 1.0, 6.0));
    }
    (site, DVec3::ZERO, at(22.0, 0.0, 0.0))
}

#[test]
fn it_joins_a_route_from_anywhere_at_any_speed_and_hardly_slows() {
    let (mut site, from, to) = islands(Plane::Free);
    let (map, rng) = (site.bake(), &mut Rng::with_seed(1));
    let route = site.route(&map, from, to).unwrap();
    for _ in 0..100 {
        let start = at(between(rng, -3.5, 3.5), 0.0, between(rng, -2.5, 2.5));
        let (id, velocity) = (site.spawn(start), at(between(rng, -3.5, 3.5), 0.0, between(rng, -3.5, 3.5)));
        site.world.character_mut(id).unwrap().set_velocity(velocity).unwrap();
        site.follow_route(id, &route);
        assert_eq!(site.run(id, 7.5), Ending::Finished, "from {start} at {velocity}");
        assert!(site.feet(id).distance(to) < 0.01);
        site.world.remove(id);
    }
}

#[test]
fn it_plans_again_when_knocked_off() {
    let (mut site, from, to) = islands(Plane::Free);
    site.block(at(11.0, -2.0, 0.0), at(70.0, 1.0, 50.0));
    site.block(at(-5.0, -1.0, 0.0), at(2.0, 1.0, 2.0));
    let (map, rng) = (site.bake(), &mut Rng::with_seed(2));
    let route = site.route(&map, from, to).unwrap();
    for _ in 0..40 {
        let id = site.spawn(from);
        site.follow_route(id, &route);
        assert_eq!(site.run(id, between(rng, 0.1, 4.0)), Ending::TimedOut);
        let aside = at(between(rng, -3.0, 3.0), 0.0, between(rng, -12.0, 12.0));
        let (moved, character) = (site.feet(id) + aside + DVec3::Y * 2.0, site.world.character_mut(id).unwrap());
        if rng.bool() { character.teleport(moved) } else { character.apply_impulse(aside * 0.7 + DVec3::Y * 5.0) }
            .unwrap();
        assert_eq!(site.run(id, 40.0), Ending::Finished, "at {}", site.feet(id));
        site.world.remove(id);
    }
}

#[test]
fn it_gives_up_without_falling_when_the_way_is_gone() {
    let (mut site, from, to) = islands(Plane::Free);
    let route = site.route(&site.bake(), from, to).unwrap();
    let id = site.spawn(from);
    site.world.level.remove(foothold_sim::level::BodyId(2));
    site.follow_route(id, &route);
    assert_eq!(site.run(id, 30.0), Ending::Failed);
    assert_eq!(site.world.character(id).unwrap().input, StepInput::default());
    assert!(!site.is_following_route(id));
}

#[test]
fn it_gets_round_anyone_who_stands_on_its_way_or_its_goal() {
    let (mut site, from, to) = islands(Plane::Free);
    let route = site.route(&site.bake(), from, to).unwrap();
    let standing = route.points().into_iter().filter(|point| point.x > 1.0 && [0.0, 0.8].contains(&point.y));
    for place in standing.chain((2..8).map(|x| at(f64::from(x) * 0.5, 0.0, 0.0))) {
        let (other, id) = (site.spawn(place), site.spawn(from));
        site.follow_route(id, &route);
        assert_eq!(site.run(id, 15.0), Ending::Finished, "with another at {place}, it is at {}", site.feet(id));
        assert!(site.feet(id).distance(to) < 1.8);
        [other, id].into_iter().for_each(|id| drop(site.world.remove(id)));
    }
}

#[test]
fn two_that_meet_head_on_both_arrive() {
    let (mut site, from, to) = islands(Plane::Free);
    let map = site.bake();
    let ids = [(from, to), (to, from)].map(|(from, to)| {
        let (route, id) = (site.route(&map, from, to).unwrap(), site.spawn(from));
        site.follow_route(id, &route);
        id
    });
    (0..1200).for_each(|_| site.step());
    assert!(site.feet(ids[0]).distance(to) < 0.01 && site.feet(ids[1]).distance(from) < 0.01);
}

#[test]
fn on_the_side_plane_it_waits_for_someone_that_it_cannot_jump() {
    let (mut site, from, to) = islands(Plane::Side);
    let route = site.route(&site.bake(), from, to).unwrap();
    let (other, id) = (site.spawn(at(11.0, 0.8, 0.0)), site.spawn(from));
    site.follow_route(id, &route);
    assert_eq!(site.run(id, 8.0), Ending::TimedOut);
    site.world.remove(other);
    assert_eq!(site.run(id, 8.0), Ending::Finished);
}

#[test]
fn a_new_route_on_every_step_still_gets_there() {
    let (mut site, from, to) = islands(Plane::Free);
    let (map, id) = (site.bake(), site.spawn(from));
    let routes = [to, to + DVec3::Z].map(|to| site.route(&map, from, to).unwrap());
    let ending = (0..600).find_map(|step| {
        site.follow_route(id, &routes[if site.feet(id).x < 20.0 { step % 2 } else { 0 }]);
        Some(site.run(id, site.seconds * 1.5)).filter(|&ending| ending != Ending::TimedOut)
    });
    assert_eq!(ending, Some(Ending::Finished));
}

#[test]
fn it_rewinds_and_its_inputs_alone_replay_it() {
    let (mut site, from, to) = islands(Plane::Free);
    let (route, id) = (site.route(&site.bake(), from, to).unwrap(), site.spawn(from));
    let mut plain = site.world.clone();
    site.follow_route(id, &route);
    while site.is_following_route(id) {
        let saved = site.world.save_state();
        site.step();
        let once = site.world.save_state();
        (0..5).for_each(|_| site.step());
        site.world.restore(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
        site.steer();
        plain.character_mut(id).unwrap().input = site.world.character(id).unwrap().input;
        [&mut site.world, &mut plain].into_iter().for_each(|world| world.step(site.seconds));
        assert_eq!(site.world.save_state(), once);
        assert_eq!(plain.state_hash(), site.world.state_hash());
    }
    assert!(site.feet(id).distance(to) < 0.01);
}
