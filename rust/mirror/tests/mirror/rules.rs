//! What is read, kept and let go of.

use foothold_collision::{Aabb, BodyId, Filter, Frame, Level, Owner};
use foothold_mirror::{Counts, Fault, MAX_POLLED_PARTS, Origin, merge};
use glam::{DVec3, Quat, Vec3};

use crate::fake::{FakeBody, FakePart};
use crate::{Rig, region};

const FAR: Vec3 = Vec3::new(500.0, 0.0, 0.0);

fn add_field(rig: &mut Rig, origin: Origin, side: usize) -> Vec<BodyId> {
    let place = |index: usize| Vec3::new((index % side) as f32, 0.0, (index / side) as f32) * 4.0;
    (0..side * side).map(|index| rig.scene.add(FakeBody::cube(origin, place(index)))).collect()
}

/// The bodies that are read, and the searches that are made, in a step once things have settled.
fn steady_cost(rig: &mut Rig, regions: &[Aabb]) -> (usize, usize) {
    (0..70).for_each(|_| rig.step(regions));
    (rig.scene.reads, rig.scene.searches) = (0, 0);
    (0..64).for_each(|_| rig.step(regions));
    (rig.scene.reads / 64, rig.scene.searches / 64)
}

#[test]
fn a_step_costs_the_same_in_a_larger_level() {
    let costs = [10, 60].map(|side| {
        let mut rig = Rig::default();
        add_field(&mut rig, Origin::Node, side);
        let cost = steady_cost(&mut rig, &[region(Vec3::new(16.0, 1.0, 16.0))]);
        (cost, rig.level.bodies().count())
    });
    assert_eq!(costs[0], costs[1]);
    assert!(costs[0].0.0 < 20, "{costs:?}");
}

#[test]
fn what_lies_between_far_regions_is_not_read() {
    let mut rig = Rig::default();
    add_field(&mut rig, Origin::Node, 40);
    let (reads, searches) = steady_cost(&mut rig, &[region(Vec3::ZERO), region(Vec3::new(156.0, 0.0, 156.0))]);
    assert!(reads < 20 && searches == 2, "{reads} reads, {searches} searches");
}

#[test]
fn a_crowd_that_came_one_by_one_shares_a_search() {
    let mut rig = Rig::default();
    let crowd: Vec<_> =
        (0..100).map(|index| region(Vec3::new((index % 10) as f32, 0.0, (index / 10) as f32) * 5.0)).collect();
    (0..crowd.len()).for_each(|count| rig.step(&crowd[..count]));
    assert!(steady_cost(&mut rig, &crowd).1 < 10);
    steady_cost(&mut rig, &[]);
    assert_eq!(rig.cache.counts().watches, 0);
}

#[test]
fn a_crowd_on_a_planet_keeps_to_one_watch() {
    let mut rig = Rig::default();
    for step in 0..300 {
        let place = |index: u16| {
            let (axis, turn) = (Quat::from_rotation_y(f32::from(index) * 2.4), f32::from(index) + step as f32 / 400.0);
            axis * Quat::from_rotation_x(turn) * Vec3::Y * 22.0
        };
        rig.step(&(0..200).map(|index| region(place(index))).collect::<Vec<_>>());
        assert_eq!(rig.cache.counts().watches, 1, "at step {step}");
    }
}

#[test]
fn merged_boxes_hold_all_and_waste_no_more_than_is_allowed() {
    let mut random = fastrand::Rng::with_seed(3);
    let volume = |boxes: &[Aabb]| boxes.iter().map(|it| it.size().element_product()).sum::<f64>();
    for spread in [1.0, 10.0, 100.0] {
        let mut boxes: Vec<_> = (0..100).map(|_| region(Vec3::from([(); 3].map(|()| random.f32() * spread)))).collect();
        let merged = merge(&mut boxes, 1.0);
        assert!(boxes.iter().all(|one| merged.iter().any(|it| it.contains(one))));
        assert!(volume(&merged) <= volume(&boxes) + 1e-6 && (spread > 1.0 || merged.len() == 1));
    }
}

#[test]
fn a_one_sided_sheet_is_found_from_behind() {
    for front in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain([DVec3::new(1.0, -2.0, -1.0)]) {
        let mut rig = Rig::default();
        rig.scene.add(FakeBody { front: Some(front), ..FakeBody::cube(Origin::Server, front.as_vec3() * 4.0) });
        let sweep = region(Vec3::ZERO).grown(9.0);
        rig.step(&[sweep]);
        rig.assert_current(&sweep, &format!("facing {front}"));
    }
}

#[test]
fn a_one_sided_floor_is_found_as_soon_as_it_is_made() {
    let (mut rig, regions) = (Rig::default(), [region(Vec3::ZERO), region(Vec3::Y * 5.0)]);
    rig.step(&regions);
    rig.scene.add(FakeBody { front: Some(DVec3::Y), ..FakeBody::cube(Origin::Server, Vec3::Y * 4.0) });
    rig.step(&regions);
    rig.assert_current(&regions[1], "the upper region");
}

#[test]
fn a_one_sided_wall_that_is_made_among_a_crowd_is_found_from_a_corner() {
    let (mut rig, regions) = (Rig::default(), [region(Vec3::ZERO), region(Vec3::X * 5.0)]);
    rig.step(&regions);
    rig.scene.add(FakeBody { front: Some(DVec3::X), ..FakeBody::cube(Origin::Server, Vec3::X * 4.0) });
    (0..32).for_each(|_| rig.step(&regions));
    rig.assert_current(&regions[1], "the region in front");
}

/// How far the next step carries those who stand on the one body in `region`.
fn carry(level: &Level, region: &Aabb) -> f64 {
    let mut carried = f64::NAN;
    level.pieces(region, Filter { mask: 1, exceptions: &[] }, &mut |piece, _| {
        let Owner::Collider { leaf, .. } = piece.owner else { unreachable!() };
        carried = level
            .view(&Frame::IDENTITY)
            .motion(leaf, DVec3::ZERO, DVec3::ZERO, 1.0)
            .map_or(0.0, |(motion, _)| motion.shift.x);
    });
    carried
}

#[test]
fn a_move_carries_but_a_body_that_nobody_was_reading_just_appears() {
    let (mut rig, here) = (Rig::default(), region(Vec3::ZERO));
    let cube = rig.scene.add(FakeBody::cube(Origin::Node, Vec3::ZERO));
    rig.step(&[here]);
    rig.scene.body(cube).place.x += 0.25;
    rig.step(&[here]);
    assert_eq!(carry(&rig.level, &here), 0.25);

    rig.scene.body(cube).place.x += 0.25;
    (0..3).for_each(|_| rig.start_frame(true));
    rig.step(&[here]);
    assert_eq!(carry(&rig.level, &here), 0.0);
}

#[test]
fn a_region_that_jumps_to_a_moving_body_has_its_move() {
    let mut rig = Rig::default();
    let cube = rig.scene.add(FakeBody::cube(Origin::Node, FAR));
    add_field(&mut rig, Origin::Node, 6);
    for _ in 0..40 {
        rig.step(&[region(Vec3::ZERO)]);
        rig.scene.body(cube).place.x += 0.125;
    }
    let there = region(rig.scene.body(cube).place);
    rig.step(&[there]);
    assert_eq!(carry(&rig.level, &there), 0.125);
}

#[test]
fn a_far_part_of_a_large_body_arrives_within_its_turn() {
    let (mut rig, here) = (Rig::default(), region(Vec3::ZERO));
    let mut body = FakeBody::cube(Origin::Node, Vec3::ZERO);
    body.parts.extend(vec![FakePart { offset: FAR, ..body.parts[0].clone() }; MAX_POLLED_PARTS * 3 - 1]);
    let id = rig.scene.add(body);
    for part in [5, 300, 700] {
        rig.step(&[here]);
        rig.scene.body(id).parts[part].offset = Vec3::Y;
        (0..3).for_each(|_| rig.step(&[here]));
        rig.assert_current(&here, &format!("part {part}"));
    }
}

#[test]
fn nodes_are_current_while_the_space_is_locked() {
    let (mut rig, here) = (Rig::default(), region(Vec3::ZERO));
    add_field(&mut rig, Origin::Server, 3);
    add_field(&mut rig, Origin::Node, 20);
    let cube = rig.scene.add(FakeBody::cube(Origin::Node, FAR));
    rig.step(&[here]);
    rig.scene.is_locked = true;
    rig.scene.body(cube).place = Vec3::Y;
    rig.step(&[here]);
    rig.assert_current(&here, "locked");
}

#[test]
fn a_level_is_kept_with_no_steps_and_let_go_of_when_it_is_freed() {
    let mut rig = Rig::default();
    let bodies = [Origin::Node, Origin::Server].map(|origin| add_field(&mut rig, origin, 10)).concat();
    rig.cache.sync_all(&mut rig.scene, &mut rig.level, region(Vec3::ZERO));
    rig.step(&[region(Vec3::ZERO)]);
    (rig.scene.reads, rig.scene.searches) = (0, 0);
    (0..1000).for_each(|_| rig.start_frame(true));
    assert!(rig.scene.reads <= 4000 && rig.scene.searches == 0, "{} reads", rig.scene.reads);
    assert_eq!(rig.cache.counts(), Counts { bodies: 200, shapes: 200, watches: 0 });

    bodies.into_iter().for_each(|id| _ = rig.scene.remove(id));
    (0..60).for_each(|_| rig.start_frame(true));
    assert_eq!((rig.cache.counts(), rig.level.bodies().count(), rig.scene.open.len()), (Counts::default(), 0, 0));
}

#[test]
fn a_broken_transform_is_reported_and_taken_up_again_once_mended() {
    let (mut rig, here) = (Rig::default(), region(Vec3::ZERO));
    let cube = rig.scene.add(FakeBody::cube(Origin::Node, Vec3::NAN));
    (0..3).for_each(|_| rig.step(&[here]));
    assert_eq!(rig.scene.faults.first(), Some(&Fault::Transform));
    assert_eq!(rig.level.ray(DVec3::Y, DVec3::ZERO, 1), None);
    rig.scene.body(cube).place = Vec3::ZERO;
    rig.step(&[here]);
    rig.assert_current(&here, "mended");
}
