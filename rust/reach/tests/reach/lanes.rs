//! Bakes and routes on lanes.

use std::f64::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use foothold_reach::Map;
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::{Curve, CurvePoint, Lane, LaneId, Shape, ZoneKind};
use foothold_sim::path::Travel;
use foothold_sim::{Movement, Plane};

use crate::random::between;
use crate::site::{Site, at, seeds};

/// A level whose character keeps to the curve of `shape` from 0 to 1.
pub fn with_lane(shape: impl Fn(f64) -> DVec3) -> Site {
    let point = |index: u32| {
        let t = f64::from(index) / 48.0;
        let out_handle = (shape(t + 1e-6) - shape(t - 1e-6)) / (6e-6 * 48.0);
        CurvePoint { at: shape(t), in_handle: -out_handle, out_handle }
    };
    let (curve, mut site) =
        (Curve::new(&(0..=48).map(point).collect::<Vec<_>>(), false), Site::new(Plane::Side, Movement::default()));
    site.world.level.lanes.insert(LaneId(1), Lane::new(curve.unwrap(), DAffine3::IDENTITY));
    site.character.set_lane(Some(LaneId(1)));
    site
}

/// The point that many metres round a circle.
fn round(radius: f64, metres: f64, height: f64) -> DVec3 {
    DQuat::from_rotation_y(metres / radius) * at(0.0, height, radius)
}

fn ledge(site: &mut Site, radius: f64, metres: f64, height: f64) -> DVec3 {
    site.slab(round(radius, metres, height), at(2.0, 0.3, 2.0), DQuat::from_rotation_y(metres / radius), false);
    round(radius, metres, height)
}

/// Ledges that wind twice round a tower, and the top of each.
pub fn tower(rng: &mut Rng) -> (Site, Vec<DVec3>) {
    let radius = between(rng, 4.0, 7.0);
    let count = (radius * TAU * 2.0 / 4.0) as u32;
    let mut site = with_lane(|t| round(radius, t * radius * TAU * 2.0, t * radius * TAU * 2.0 / 4.0 * 0.8));
    site.add(Shape::cylinder(radius - 1.0, 80.0).unwrap(), DAffine3::IDENTITY);
    let tops = (0..count)
        .map(f64::from)
        .map(|it| ledge(&mut site, radius, it * 4.0 + between(rng, 0.5, 1.0), it * 0.8))
        .collect();
    (site, tops)
}

#[test]
fn routes_wind_up_and_down_a_tower() {
    for seed in seeds() {
        let (mut site, mut tops) = tower(&mut Rng::with_seed(seed));
        let (map, last) = (Arc::new(Map::from_bytes(&site.bake().to_bytes()).unwrap()), tops.pop().unwrap());
        assert!(site.travels(&map, tops[0], last) && site.travels(&map, last, tops[1]), "seed {seed}");
        assert!(site.route(&map, tops[0], last).unwrap().leaps().count() >= tops.len() / 2);
        assert!(site.route(&map, tops[0], last * at(1.6, 1.0, 1.6)).is_none(), "that is off the lane");
    }
}

#[test]
fn a_gap_is_measured_along_the_lane_and_not_across_its_bend() {
    for (gap, can_jump) in [(4.0, true), (8.0, false)] {
        // Its ends are under 4 m apart, with the lane's end walls between.
        let mut site = with_lane(|t| round(2.0, t * 12.0, 0.0));
        let ends = [1.0, gap + 3.0].map(|metres| ledge(&mut site, 2.0, metres, 0.0));
        assert_eq!(site.connects(ends[0], ends[1]), can_jump);
    }
}

#[test]
fn a_route_goes_the_short_way_round_a_ring_and_straight_over_a_crossing() {
    let mut ring = with_lane(|t| round(6.0, t * 6.0 * TAU, 0.0));
    ring.block(DVec3::ZERO, at(30.0, 1.0, 30.0));
    let (map, [from, to]) = (ring.bake(), [2.0, -3.0].map(|metres| round(6.0, metres, 0.0)));
    let points = ring.route(&map, from, to).unwrap().points();
    assert!(ring.travels(&map, from, to) && points.iter().all(|point| point.z > 4.0));

    let shape = |t: f64| at((t * TAU).sin() * 8.0, 0.0, (t * TAU * 2.0).sin() * 4.0);
    let mut eight = with_lane(shape);
    eight.block(DVec3::ZERO, at(30.0, 1.0, 30.0));
    let (map, [from, to]) = (eight.bake(), [0.02, 0.48].map(shape));
    let points = eight.route(&map, from, to).unwrap().points();
    assert!(eight.travels(&map, from, to) && points.iter().any(|point| point.x.abs() > 7.0));
    assert!(eight.travels(&map, shape(0.45), shape(0.55)) && eight.travels(&map, shape(0.95), shape(0.05)));
}

#[test]
fn lifts_springs_ladders_and_coins_work_on_a_lane() {
    for way in 0..4 {
        let mut site = with_lane(|t| round(6.0, t * 30.0, 0.0));
        site.block(DVec3::ZERO, at(30.0, 1.0, 30.0));
        let (top, foot) = (ledge(&mut site, 6.0, 14.0, 4.0), round(6.0, 12.0, 0.0));
        site.add_move::<foothold_sim::ready::Climb>();
        match way {
            1 => site.spring(foot, 5.0),
            2 => site.zone(
                ZoneKind::Ladder,
                DAffine3::from_translation(foot + DVec3::Y * 2.5),
                at(0.8, 5.0, 0.8),
                |_| {},
            ),
            3 => {
                let lift = site.block(round(6.0, 11.0, 0.2), at(2.0, 0.2, 2.0));
                site.drive(lift, &[DVec3::Y * 4.0], Travel::default());
            }
            _ => {}
        }
        assert_eq!(site.connects(round(6.0, 1.0, 0.0), top), way > 0, "way {way}");
    }
    let mut site = with_lane(|t| round(6.0, t * 30.0, 0.0) - DVec3::Z * 6.0);
    site.block(DVec3::ZERO, at(40.0, 1.0, 40.0));
    let coins = [(6.0, 2.8), (6.0, 4.0), (4.0, 1.0)].map(|(radius, y)| round(radius, radius * 2.0, y) - DVec3::Z * 6.0);
    assert_eq!(coins.map(|coin| site.touches(coin)), [true, false, false]);
}

#[test]
fn a_route_is_followed_on_a_lane_that_a_platform_carries() {
    let mut site = with_lane(|t| round(4.0, t * 20.0, 0.0));
    let ship = site.block(DVec3::ZERO, at(12.0, 1.0, 12.0));
    site.drive(ship, &[at(20.0, 0.0, 30.0)], Travel::default());
    site.world.level.lanes.get_mut(&LaneId(1)).unwrap().carrier = Some((ship, DAffine3::IDENTITY));
    let (map, [from, to]) = (site.bake(), [1.0, 18.0].map(|metres| round(4.0, metres, 0.0)));
    let (route, id) = (site.route(&map, from, to).unwrap(), site.spawn(from));
    site.follow_route(id, &route);
    assert_eq!(site.run(id, 10.0), crate::site::Ending::Finished);
    assert!((site.feet(id) - site.world.level.body(ship).unwrap().pose.translation).distance(to) < 0.05);
}

#[test]
fn an_edit_to_the_lane_makes_a_bake_stale() {
    let (mut site, _) = tower(&mut Rng::with_seed(0));
    let before = site.survey().fingerprint();
    site.character.teleport(at(3.0, 4.0, 5.0)).unwrap();
    assert_eq!(site.survey().fingerprint(), before);
    site.world.level.lanes.get_mut(&LaneId(1)).unwrap().pose.translation.x = 0.1;
    assert_ne!(site.survey().fingerprint(), before);
}
