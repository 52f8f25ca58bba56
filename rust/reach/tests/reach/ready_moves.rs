//! Each way that takes a ready move: found and followed with it, and not claimed without it or past its limit.

use fastrand::Rng;
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::ZoneKind;
use foothold_sim::ready::{Climb, Crouch, Glide, LedgeGrab, Sprint, Swim};
use foothold_sim::{Move, Plane};

use crate::random::between;
use crate::site::{Site, at, each_yard};

/// Checks that it takes `rules` to get from the origin to `to`, with or without every other move.
#[track_caller]
fn needs<M: Move + Default>(site: &Site, rng: &mut Rng, to: DVec3) -> Site {
    assert!(!site.clone().connects(DVec3::ZERO, to), "{to} needs no move");
    let mut site = site.clone();
    if rng.bool() {
        site.add_every_move()
    } else {
        site.add_move::<M>()
    }
    assert!(site.connects(DVec3::ZERO, to), "there is no route to {to}");
    site
}

#[test]
fn it_grabs_a_ledge_that_its_hands_reach() {
    each_yard(|mut site, rng| {
        let (low, high) = (at(8.0, between(rng, 1.8, 3.1), 0.0), at(-8.0, between(rng, 3.4, 4.0), 0.0));
        for top in [low, high] {
            site.block(top, at(4.0, between(rng, 0.3, 5.0), 4.0));
        }
        needs::<LedgeGrab>(&site, rng, low);
        site.add_move::<LedgeGrab>();
        assert!(!site.connects(DVec3::ZERO, high));
    });
}

#[test]
fn it_catches_a_ledge_across_a_gap() {
    each_yard(|mut site, rng| {
        let top = at(8.0 + between(rng, 3.0, 4.0), 2.2, 0.0);
        site.block(top, at(4.0, 3.0, 4.0));
        needs::<LedgeGrab>(&site, rng, top);
    });
}

#[test]
fn it_climbs_a_ladder_that_goes_far_enough() {
    each_yard(|mut site, rng| {
        let top = at(7.0, between(rng, 5.0, 12.0), 0.0);
        site.block(top, at(4.0, top.y, 6.0));
        let z = if site.plane() == Plane::Free { between(rng, -2.0, 2.0) } else { 0.0 };
        let with_ladder = |low: f64, high: f64| {
            let mut site = site.clone();
            let pose =
                DAffine3::from_rotation_translation(DQuat::from_rotation_y(-1.571), at(4.7, low.midpoint(high), z));
            site.zone(ZoneKind::Ladder, pose, at(1.0, high - low, 0.6), |_| {});
            site
        };
        // One that starts overhead is jumped onto.
        let foot = [0.0, 2.2][rng.usize(..2)];
        let mut climber = needs::<Climb>(&with_ladder(foot, top.y), rng, top);
        assert!(climber.connects(top, DVec3::ZERO));
        let mut short = with_ladder(0.0, top.y - 2.0);
        short.add_move::<Climb>();
        assert!(!short.connects(DVec3::ZERO, top));
    });
}

#[test]
fn it_climbs_up_and_down_through_a_floor_that_it_cannot_drop_through() {
    each_yard(|mut site, rng| {
        let movement =
            foothold_sim::Movement { drop_through_input: foothold_sim::DropInput::None, ..Default::default() };
        site.character.set_movement(movement).unwrap();
        let top = at(0.0, between(rng, 4.0, 7.0), 0.0);
        site.slab(top, at(30.0, 0.2, 24.0), DQuat::IDENTITY, true);
        site.zone(ZoneKind::Ladder, DAffine3::from_translation(at(3.0, top.y * 0.5, 0.0)), at(1.0, top.y, 0.7), |_| {});
        assert!(needs::<Climb>(&site, rng, top).connects(top, DVec3::ZERO));
    });
}

#[test]
fn it_crawls_where_there_is_room_to() {
    each_yard(|mut site, rng| {
        let (length, to) = (between(rng, 0.3, 3.0), at(5.5, 0.0, 0.0));
        let with_gap = |gap: f64| {
            let mut site = site.clone();
            site.block(at(3.0, 9.0, 0.0), at(length, 9.0 - gap, 40.0));
            site
        };
        let mut crawler = needs::<Crouch>(&with_gap(between(rng, 0.95, 1.7)), rng, to);
        let (map, inside) = (crawler.bake(), at(3.0, 0.0, 0.0));
        assert!(crawler.travels(&map, to, inside) && crawler.travels(&map, to, DVec3::ZERO));
        site = with_gap(0.85);
        site.add_move::<Crouch>();
        assert!(!site.connects(DVec3::ZERO, to));
    });
}

#[test]
fn it_swims_a_lake_and_leaps_out_onto_a_low_bank() {
    each_yard(|mut site, rng| {
        let width = between(rng, 25.0, 40.0);
        let (middle, bank) = (at(6.0 + width * 0.5, -0.3, 0.0), at(8.0 + width, between(rng, -0.3, 0.15), 0.0));
        site.water(middle, at(width, 5.0, 8.0));
        if rng.bool() {
            site.block(middle - DVec3::Y * 5.0, at(width, 1.0, 8.0));
        }
        let mut cliff = site.clone();
        site.block(bank, at(4.0, 6.0, 8.0));
        let mut swimmer = needs::<Swim>(&site, rng, bank);
        let afloat = middle - DVec3::Y * 1.26;
        assert!(swimmer.connects(bank, afloat) && swimmer.connects(afloat, DVec3::ZERO));
        cliff.block(bank.with_y(0.7), at(4.0, 6.0, 8.0));
        cliff.add_move::<Swim>();
        assert!(!cliff.connects(DVec3::ZERO, bank.with_y(0.7)));
    });
}

#[test]
fn it_dives_under_a_wall() {
    each_yard(|mut site, rng| {
        let (depth, bank) = (between(rng, 4.0, 9.0), at(18.0, 0.0, 0.0));
        site.water(at(11.0, -0.2, 0.0), at(10.0, depth, 8.0));
        site.block(at(11.0, -depth, 0.0), at(10.0, 1.0, 8.0));
        site.block(bank, at(4.0, depth, 8.0));
        site.block(at(11.0, 9.0, 0.0), at(between(rng, 0.5, 3.0), 9.0 + depth - 2.1, 60.0));
        let mut swimmer = needs::<Swim>(&site, rng, bank);
        assert!(swimmer.touches(at(8.0, -depth * 0.7, 0.0)));
    });
}

#[test]
fn it_glides_as_far_as_it_falls() {
    each_yard(|mut site, rng| {
        let air_jumps = rng.u32(..2);
        site.character.set_movement(foothold_sim::Movement { air_jumps, ..Default::default() }).unwrap();
        let (near, far) = (at(8.0 + between(rng, 16.0, 19.0), -6.0, 0.0), at(-48.0, -6.0, 0.0));
        for top in [near, far] {
            site.block(top, at(4.0, 1.0, 4.0));
        }
        needs::<Glide>(&site, rng, near);
        site.add_move::<Glide>();
        assert!(!site.connects(DVec3::ZERO, far));
    });
}

#[test]
fn it_sprints_over_a_wide_gap() {
    each_yard(|mut site, rng| {
        let (near, far) = (at(8.0 + between(rng, 6.8, 8.0), 0.0, 0.0), at(-19.0, 0.0, 0.0));
        for top in [near, far] {
            site.block(top, at(4.0, 1.0, 4.0));
        }
        needs::<Sprint>(&site, rng, near);
        site.add_move::<Sprint>();
        assert!(site.connects(DVec3::ZERO, near) && !site.connects(DVec3::ZERO, far));
    });
}

#[test]
fn a_route_that_starts_on_a_ledge_climbs_on() {
    let mut site = Site::yard(Plane::Side);
    let top = at(4.0, 2.8, 0.0);
    site.block(top, at(4.0, 2.8, 4.0));
    site.add_move::<LedgeGrab>();
    let (route, id) = (site.route(&site.bake(), DVec3::ZERO, top).unwrap(), site.spawn(at(1.6, 1.2, 0.0)));
    site.world.character_mut(id).unwrap().input.set_steering([1.0, 0.0].into());
    (0..60).for_each(|_| site.step());
    assert_eq!(site.world.character(id).unwrap().pose_name(), "hang");
    site.follow_route(id, &route);
    assert_eq!(site.run(id, 5.0), crate::site::Ending::Finished);
}
