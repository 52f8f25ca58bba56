//! Each kind of link, with and without what it needs.

use foothold_reach::Hazard;
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::Shape;
use foothold_sim::path::Travel;
use foothold_sim::{DropInput, Movement, Plane};

use crate::site::{Site, at};

const PLANES: [Plane; 2] = [Plane::Free, Plane::Side];

fn yard(plane: Plane, movement: Movement) -> Site {
    let mut site = Site::new(plane, movement);
    site.block(DVec3::ZERO, at(12.0, 1.0, 8.0));
    site
}

#[test]
fn it_climbs_stairs_and_ramps_without_a_jump() {
    for plane in PLANES {
        let mut site = yard(plane, Movement { jump_height: 0.0, ..Movement::default() });
        for step in (1..=8).map(f64::from) {
            site.block(at(2.0 + step * 0.3, step * 0.25, 0.0), at(0.3, step * 0.25, 1.0));
        }
        site.block(at(5.55, 2.0, 0.0), at(2.0, 2.0, 2.0));
        site.slab(at(-6.0, 1.0, 0.0), at(6.0, 0.2, 2.0), DQuat::from_rotation_z(-0.7), false);
        assert!(site.connects(DVec3::ZERO, at(5.5, 2.0, 0.0)));
        assert!(site.route(&site.bake(), DVec3::ZERO, at(-7.0, 1.9, 0.0)).is_some());
    }
}

#[test]
fn it_fits_through_a_door_at_any_offset_and_not_through_a_wall() {
    for (width, offset) in [0.85, 0.6].into_iter().flat_map(|width| (0..7).map(move |n| (width, f64::from(n) * 0.1))) {
        let mut site = Site::new(Plane::Free, Movement::default());
        site.block(DVec3::ZERO, at(6.0, 1.0, 6.0));
        for side in [-1.0, 1.0] {
            site.block(at(offset, 4.0, offset + side * (width * 0.5 + 10.0)), at(0.1, 4.0, 20.0));
        }
        assert_eq!(site.connects(at(-2.0, 0.0, 2.0), at(offset + 0.41, 0.0, 2.0)), width > 0.7, "{width} at {offset}");
    }
}

#[test]
fn it_hops_along_thin_posts() {
    for plane in PLANES {
        let mut site = yard(plane, Movement::default());
        for post in (0..4).map(f64::from) {
            site.block(at(9.0 + post * 3.3, post * 0.5, 0.0), at(0.2, 5.0, 0.2));
        }
        assert!(site.connects(DVec3::ZERO, at(18.9, 1.5, 0.0)));
    }
}

#[test]
fn it_jumps_up_through_one_way_platforms_and_drops_if_the_player_can() {
    for (plane, input) in
        PLANES.into_iter().zip([DropInput::DownJump, DropInput::Down]).chain([(Plane::Side, DropInput::None)])
    {
        let mut site = Site::new(plane, Movement { drop_through_input: input, ..Movement::default() });
        site.block(DVec3::ZERO, at(3.0, 1.0, 3.0));
        for (x, z) in [(2.0, 0.0), (-2.0, 0.0), (0.0, 2.0), (0.0, -2.0)] {
            site.block(at(x, 9.0, z), at(1.0 + z.abs() * 2.0, 9.0, 1.0 + x.abs() * 2.0));
        }
        for height in [1.1, 2.2, 3.3] {
            site.slab(at(0.0, height, 0.0), at(3.0, 0.1, 3.0), DQuat::IDENTITY, true);
        }
        assert!(site.connects(DVec3::ZERO, at(0.0, 3.3, 0.0)));
        assert_eq!(site.connects(at(0.0, 3.3, 0.0), DVec3::ZERO), input != DropInput::None);
    }
}

#[test]
fn it_curls_round_a_ledge_both_ways() {
    for plane in PLANES {
        let mut site = Site::new(plane, Movement { jump_height: 2.6, ..Movement::default() });
        site.block(DVec3::ZERO, at(4.0, 0.3, 4.0));
        site.block(at(0.0, 2.3, 0.0), at(4.0, 0.3, 4.0));
        assert!(site.connects(at(0.0, 2.3, 0.0), DVec3::ZERO), "down, {plane:?}");
        assert!(site.connects(DVec3::ZERO, at(0.0, 2.3, 0.0)), "up, {plane:?}");
    }
}

#[test]
fn it_wall_jumps_up_a_shaft_only_if_it_can() {
    for (plane, speed) in PLANES.into_iter().flat_map(|plane| [(plane, 0.0), (plane, 6.0)]) {
        let mut site = yard(plane, Movement { wall_jump_speed: speed, air_control: 0.3, ..Movement::default() });
        site.block(at(4.0, 9.0, 0.0), at(3.0, 9.0, 3.0));
        site.block(at(-0.5, 12.0, 0.0), at(1.0, 9.8, 3.0));
        assert_eq!(site.connects(at(-4.0, 0.0, 0.0), at(4.0, 9.0, 0.0)), speed > 0.0, "{plane:?}");
    }
}

#[test]
fn it_rides_lifts_ferries_and_one_to_another() {
    for plane in PLANES {
        let mut site = yard(plane, Movement::default());
        site.block(at(12.0, 7.0, 0.0), at(4.0, 8.0, 4.0));
        site.block(at(48.0, 7.0, 0.0), at(4.0, 1.0, 4.0));
        let (start, ledge, end) = (DVec3::ZERO, at(12.0, 7.0, 0.0), at(48.0, 7.0, 0.0));
        assert!(!site.connects(start, ledge));
        for (top, way) in [
            (at(8.0, 0.0, 0.0), at(0.0, 7.0, 0.0)),
            (at(16.0, 7.0, 0.0), at(12.0, 0.0, 0.0)),
            (at(44.0, 7.0, 0.0), at(-12.0, 0.0, 0.0)),
        ] {
            let body = site.block(top, at(2.5, 0.3, 2.5));
            site.drive(body, &[way], Travel { speed: 3.0, ..Travel::default() });
        }
        let map = site.bake();
        assert!(site.travels(&map, start, end) && site.travels(&map, end, start));
    }
}

#[test]
fn a_ferry_that_scrapes_its_riders_off_is_no_way_across() {
    let mut site = yard(Plane::Side, Movement::default());
    site.block(at(34.0, 0.0, 0.0), at(4.0, 1.0, 4.0));
    let ferry = site.block(at(8.0, 0.0, 0.0), at(2.5, 0.3, 2.5));
    site.drive(ferry, &[at(22.0, 0.0, 0.0)], Travel::default());
    assert!(site.connects(DVec3::ZERO, at(34.0, 0.0, 0.0)));
    site.block(at(19.0, 9.0, 0.0), at(1.0, 8.5, 4.0));
    assert!(!site.connects(DVec3::ZERO, at(34.0, 0.0, 0.0)));
}

#[test]
fn it_times_its_way_under_a_crusher() {
    let mut site = yard(Plane::Side, Movement::default());
    let crusher = site.block(at(0.0, 9.0, 0.0), at(2.0, 5.0, 4.0));
    site.drive(crusher, &[at(0.0, -4.0, 0.0)], Travel { speed: 4.0, ..Travel::default() });
    let map = site.bake();
    for _ in 0..10 {
        assert!(site.travels(&map, at(-5.0, 0.0, 0.0), at(5.0, 0.0, 0.0)));
        (0..13).for_each(|_| site.step());
    }
}

#[test]
fn it_keeps_out_of_hazards() {
    for (half, passable) in [(1.0, true), (3.5, false)] {
        let mut site = yard(Plane::Side, Movement::default());
        site.hazards.push(Hazard { pose: DAffine3::IDENTITY, half: at(half, 0.2, 5.0) });
        let route = site.route(&site.bake(), at(-5.0, 0.0, 0.0), at(5.0, 0.0, 0.0));
        assert_eq!(route.is_some(), passable);
        assert!(route.iter().flat_map(|route| route.points()).all(|point| point.x.abs() > half || point.y > 0.2));
    }
}

#[test]
fn wide_and_endless_floors_cost_little() {
    for floor in [Shape::cuboid(at(300.0, 0.5, 300.0)), Shape::half_space(DVec3::Y, 0.5)] {
        let mut site = Site::new(Plane::Free, Movement::default());
        site.add(floor.unwrap(), DAffine3::from_translation(at(0.0, -0.5, 0.0)));
        site.block(at(3.0, 1.0, 3.0), at(2.0, 1.0, 2.0));
        let map = site.bake();
        assert!(map.spots().len() < 20_000, "{} spots", map.spots().len());
        assert!(site.travels(&map, at(-25.0, 0.0, 21.0), at(3.0, 1.0, 3.0)));
        assert!(site.travels(&map, at(3.0, 1.0, 3.0), at(27.0, 0.0, -13.0)));
    }
}
