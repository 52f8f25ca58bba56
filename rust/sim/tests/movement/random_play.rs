//! Random play among random solids. Overlaps are judged by Parry, which the mover does not use for them.

use foothold_sim::GroundKind;
use foothold_sim::glam::Vec3;
use rapier3d::parry::math::Pose;
use rapier3d::parry::query;
use rapier3d::parry::shape::{Capsule, SharedShape};

use crate::scene::*;

/// A walled yard of tilted solids, and the same solids as Parry has them.
pub fn yard(random: &mut fastrand::Rng) -> (Scene, Vec<(Pose, SharedShape)>) {
    let mut scene = Scene::flat();
    scene.world.set_rules(Rules { map_size: 14.0, ..Rules::default() }).unwrap();
    let mut solids = Vec::new();
    for _ in 0..random.usize(10..45) {
        let size = vector(random, 0.1, 1.6);
        let Vec3 { x, y, z } = size.as_vec3();
        let points = Vec::from_iter((0..12).map(|_| (vector(random, -1.3, 1.3) * size).as_vec3()));
        let (shape, judge) = match random.u8(0..6) {
            0 => (Shape::sphere(size.x), SharedShape::ball(x)),
            1 => (Shape::capsule(size.x * 0.5, size.x + size.y * 2.0), SharedShape::capsule_y(y, x * 0.5)),
            2 => (Shape::cylinder(size.x, size.y * 2.0), SharedShape::cylinder(y, x)),
            3 => (Shape::hull(&points), SharedShape::convex_hull(&points).unwrap()),
            _ => (Shape::cuboid(size), SharedShape::cuboid(x, y, z)),
        };
        let tilt = if random.u8(0..3) == 0 { DVec3::Y } else { DVec3::ONE };
        let turn = DQuat::from_scaled_axis(vector(random, -2.0, 2.0) * tilt);
        let place = vector(random, -1.0, 1.0) * dvec3(6.0, 1.8, 6.0) + DVec3::Y * 0.8;
        scene.add(shape.unwrap(), DAffine3::from_rotation_translation(turn, place));
        solids.push((Pose::from_parts(place.as_vec3(), turn.as_quat()), judge));
    }
    scene.character().teleport(DVec3::Y * 6.0).unwrap();
    (scene, solids)
}

fn press_at_random(scene: &mut Scene, random: &mut fastrand::Rng) {
    if random.u8(0..25) == 0 {
        scene.steer(heading(random.f64() * 360.0) * [1.0, 1.0, 0.3, 0.0][random.usize(0..4)]);
    }
    scene.input().jump = random.u8(0..50) == 0;
    scene.input().dash = random.u8(0..90) == 0;
}

#[track_caller]
fn assert_outside(feet: DVec3, solids: &[(Pose, SharedShape)], what: impl std::fmt::Display) {
    let (place, body) = (Pose::from_translation((feet + DVec3::Y * 0.9).as_vec3()), Capsule::new_y(0.55, 0.345));
    for (index, (pose, solid)) in
        solids.iter().enumerate().filter(|(_, it)| it.0.translation.distance(place.translation) < 5.0)
    {
        let inside = query::intersection_test(&place, &body, pose, solid.as_ref()).unwrap().intersecting;
        assert!(!inside, "{what}: at {feet} it is inside solid {index}");
    }
    assert!(feet.y > -1e-4 && feet.xz().abs().max_element() < 6.6501, "{what}: at {feet} it is out of the yard");
}

#[test]
fn it_never_ends_inside_a_solid_or_gains_speed() {
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, solids) = yard(&mut random);
        let mut highest = scene.feet().y;
        for tick in 0..900 {
            press_at_random(&mut scene, &mut random);
            let (before, moved) = (scene.state(), scene.run(1).moved());
            let (state, what) = (scene.state(), format_args!("seed {seed}, tick {tick}"));
            assert_outside(state.position(), &solids, what);
            highest = if before.is_on_floor() { before.position().y } else { highest }.max(state.position().y);
            let fall = (2.0 * 9.8 * (highest + 0.01 - state.position().y)).sqrt();
            // Only a steep face, which turns a fall aside, adds to the speed of a run.
            let is_at_wall = state.wall_normal().or(before.wall_normal()).is_some();
            let turned = if is_at_wall && before.velocity().y <= 0.0 { 0.3 - before.velocity().y } else { 0.0 };
            let speed = before.velocity().xz().length().max(5.0) + turned;
            assert!(state.velocity().xz().length() < speed + 1e-4, "{what}: {}", state.velocity());
            let uphill = if before.is_on_floor() { 2.1 } else { before.velocity().y - 4.85 }.max(0.0);
            assert!(
                state.velocity().y < 4.85 + uphill && -state.velocity().y < fall + 0.2,
                "{what}: {}",
                state.velocity()
            );
            let is_walking = |it: CharacterState| it.ground().is_some_and(|ground| ground.kind != GroundKind::Wedge);
            let slide = if is_walking(state) && is_walking(before) { 0.0 } else { (fall.max(4.85) + 0.2) / 60.0 };
            let stride = STRIDE.max(before.velocity().xz().length() / 60.0);
            assert!(moved.xz().length() < stride * 1.1 + slide, "{what}: it moved {moved}");
        }
    }
}

#[test]
fn it_is_never_left_hanging_where_it_cannot_jump() {
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, _) = yard(&mut random);
        for round in 0..6 {
            scene.run_with(100, |scene, _| press_at_random(scene, &mut random));
            *scene.input() = StepInput::default();
            scene.run(240);
            let trace = scene.run(20);
            let what = format_args!("seed {seed}, round {round}, at {}", scene.feet());
            assert!(trace.airborne() == 0 && trace.wander() < 1e-6, "{what}: it moved {}", trace.moved());
        }
    }
}

#[test]
fn z_never_changes_by_a_bit_on_the_side_plane() {
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, _) = yard(&mut random);
        scene.capsule(|capsule| capsule.plane = Plane::Side);
        scene.tune(|it| (it.dash_speed, it.wall_jump_speed, it.corner_correction) = (12.0, 5.0, 0.3));
        let z = [-0.0, 0.1, -1.7][seed as usize % 3];
        scene.character().teleport(dvec3(0.0, 0.5, z)).unwrap();
        let trace = scene.run_with(600, |scene, _| {
            press_at_random(scene, &mut random);
            (1..6).for_each(|body| scene.shift(BodyId(body), vector(&mut random, -0.03, 0.03)));
            if random.u8(0..60) == 0 {
                scene.character().apply_impulse(vector(&mut random, -6.0, 6.0)).unwrap();
            }
        });
        assert!(trace.places().all(|feet| feet.z.to_bits() == z.to_bits()), "seed {seed}");
    }
}

#[test]
fn what_a_character_keeps_between_steps_never_changes_a_result() {
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, _) = yard(&mut random);
        for tick in 0..600 {
            press_at_random(&mut scene, &mut random);
            if tick % 200 < 40 {
                scene.shift(BodyId(2), dvec3(0.05, 0.01, 0.0));
            }
            let mut fresh = scene.world.clone();
            let character = fresh.remove(scene.hero).unwrap();
            fresh.insert(scene.hero, character);
            fresh.step(scene.seconds);
            scene.run(1);
            assert_eq!(fresh.character(scene.hero).unwrap().state(), &scene.state(), "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn it_hardly_ever_falls_short_of_the_speed_that_walls_have_left_it() {
    let (mut short, mut walked) = (0, 0);
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, _) = yard(&mut random);
        for pair in scene.run_with(900, |scene, _| press_at_random(scene, &mut random)).0.windows(2) {
            let (speed, moved) = (pair[1].velocity().length(), (pair[1].position() - pair[0].position()).xz());
            if pair.iter().all(CharacterState::is_on_floor) && speed > 0.5 {
                walked += 1;
                short += usize::from(moved.length() * 60.0 < speed * 0.5);
            }
        }
    }
    assert!(walked > 5000 && short * 500 < walked, "{short} of {walked} strides");
}
