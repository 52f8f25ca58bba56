//! Gravity areas, and turns to a new up, against computed answers.

use std::f64::consts::TAU;

use foothold_sim::level::{GravityArea, GravityField, GravityMode, GravitySource, Zone, ZoneId, ZoneKind};

use crate::scene::*;

const TOWARD_MIDDLE: GravitySource = GravitySource::Point { center: DVec3::ZERO, unit_distance: 0.0 };

fn area(min: DVec3, max: DVec3, down: DVec3) -> GravityArea {
    let pose = DAffine3::from_translation(min.midpoint(max));
    GravityArea::new(Shape::cuboid((max - min) * 0.5).unwrap(), pose, GravitySource::Direction(down))
}

fn planet(radius: f64) -> Scene {
    let mut scene = Scene::empty();
    scene.add(Shape::sphere(radius).unwrap(), DAffine3::IDENTITY);
    let pull = GravityArea::new(Shape::sphere(radius * 4.0).unwrap(), DAffine3::IDENTITY, TOWARD_MIDDLE);
    scene.world.level.gravity.insert(0, pull);
    scene.character().set_uses_gravity_areas(true);
    scene.settle(DVec3::Y * radius);
    scene
}

fn corridor(height: f64) -> Scene {
    let mut scene = Scene::flat();
    scene.block(dvec3(-50.0, height, -50.0), dvec3(50.0, height + 0.1, 50.0));
    scene
}

fn run_ahead(scene: &mut Scene, _: usize) {
    let forward = scene.state().rotation() * DVec3::NEG_Z;
    scene.input().set_steer_direction(forward);
}

#[test]
fn areas_combine_by_priority_and_mode() {
    use GravityMode::{Combine, CombineReplace, Replace, ReplaceCombine};
    let cases = [
        (Combine, dvec3(1.0, 1.0, 1.0)),
        (CombineReplace, dvec3(1.0, 0.0, 1.0)),
        (Replace, dvec3(0.0, 0.0, 1.0)),
        (ReplaceCombine, dvec3(0.0, 1.0, 1.0)),
    ];
    for (mode, expected) in cases {
        let (mut field, cube) = (GravityField::default(), |down| area(DVec3::NEG_ONE, DVec3::ONE, down));
        field.insert(1, GravityArea { mode, strength: 1.0, ..cube(DVec3::Z) });
        field.insert(2, GravityArea { mode: Combine, priority: 1, strength: 1.0, ..cube(DVec3::X) });
        field.insert(3, GravityArea { mask: 2, priority: 9, ..cube(DVec3::X) });
        assert_eq!(field.at(DVec3::ZERO, 1, DVec3::Y), expected, "{mode:?}");
        assert_eq!(field.at(DVec3::X * 1.01, 1, DVec3::Y), DVec3::Y);
    }
}

#[test]
fn of_two_like_planets_the_nearer_pulls_and_a_point_falls_off() {
    for ids in [[0, 1], [1, 0]] {
        let mut field = GravityField::default();
        for (id, x) in ids.into_iter().zip([-5.0, 5.0]) {
            field.insert(
                id,
                GravityArea::new(Shape::sphere(9.0).unwrap(), DAffine3::from_translation(DVec3::X * x), TOWARD_MIDDLE),
            );
        }
        assert_eq!([-0.1, 0.1].map(|x| field.at(DVec3::X * x, 1, DVec3::ZERO).x), [-9.8, 9.8]);
    }
    let (mut field, source) = (GravityField::default(), GravitySource::Point { center: DVec3::X, unit_distance: 2.0 });
    field.insert(0, GravityArea::new(Shape::sphere(9.0).unwrap(), DAffine3::from_scale(DVec3::splat(3.0)), source));
    assert_eq!(field.at(dvec3(3.0, 4.0, 0.0), 1, DVec3::Y), DVec3::NEG_Y * 9.8 / 4.0);
    assert_eq!(field.at(DVec3::X * 3.0, 1, DVec3::Y), DVec3::ZERO);
}

#[test]
fn a_run_goes_round_a_planet_at_full_speed_and_a_jump_keeps_its_height() {
    for (radius, rate) in [(1.0, 60.0), (6.0, 60.0), (6.0, 20.0), (6.0, 240.0), (500.0, 60.0)] {
        let (mut scene, what) = (planet(radius), format!("radius {radius} at {rate} Hz"));
        scene.seconds = 1.0 / rate;
        scene.run_with(rate as usize, run_ahead);
        let lap = scene.run_with((TAU * radius.min(6.0) / 5.0 * rate) as usize, run_ahead);
        assert_eq!(lap.airborne(), 0, "{what}");
        for pair in lap.0.windows(2) {
            assert_near(pair[1].position().length(), radius, 0.002, &what);
            assert_near(pair[0].position().distance(pair[1].position()) * rate, 5.0, 0.02, &what);
            assert!(pair[1].position().x.abs() < 1e-3 && !pair[1].is_swinging(), "{what}");
        }
        scene.input().jump = true;
        let jump = scene.run_with(rate as usize, run_ahead);
        let apex = jump.places().map(DVec3::length).fold(0.0, f64::max) - radius;
        assert_near(apex, 1.2, if radius < 2.0 { 0.1 } else { 0.07 }, &what);
    }
}

#[test]
fn a_flip_acts_at_once_and_the_body_follows_within_half_a_second() {
    for (height, plane) in [(4.0, Plane::Free), (4.0, Plane::Side), (1.81, Plane::Free)] {
        let mut scene = corridor(height);
        scene.capsule(|it| it.plane = plane);
        scene.steer(DVec2::X);
        scene.run(30);
        scene.character().set_up_direction(DVec3::NEG_Y).unwrap();
        let trace = scene.run(60);
        assert!(trace.0[1].up().y < -0.999 && !trace.0[25].is_swinging() && trace.0[60].is_on_floor());
        assert_near(scene.feet().y, height, 1e-4, "on the ceiling");
        assert!(trace.moved().xz().distance(DVec2::X * 5.0) < 1e-3, "it ran {}", trace.moved());
        for pair in trace.0.windows(2) {
            let [(from, before), (to, after)] = [pair[0].drawn(), pair[1].drawn()];
            assert!(from.distance(to) < 0.25 && before.angle_between(after) < 0.14, "{plane:?}: {from} to {to}");
            assert!((after * DVec3::NEG_Z).x > 0.999, "{plane:?}: it goes on facing the way that it runs");
        }
        scene.character().set_up_direction(DVec3::Y).unwrap();
        scene.run(60);
        assert!(scene.state().is_upright() && scene.feet().y.abs() < 1e-4 && scene.state().velocity().x > 4.999);
    }
}

#[test]
fn a_fall_keeps_its_velocity_through_a_sudden_turn() {
    for up in [DVec3::NEG_Y, DVec3::X, dvec3(0.0, -1.0, 1.0).normalize()] {
        let mut scene = Scene::empty();
        scene.tune(|it| it.air_control = 0.0);
        scene.run(60);
        let before = scene.state().velocity();
        scene.character().set_up_direction(up).unwrap();
        scene.run(1);
        assert!(scene.state().velocity().distance(before - up * 9.8 / 60.0) < 1e-6, "{up}");
    }
}

#[test]
fn it_waits_for_room_to_turn() {
    let mut scene = corridor(4.0);
    let walls = [-1.4, 0.4].map(|x| scene.block(dvec3(x, 0.0, -9.0), dvec3(x + 1.0, 4.0, 9.0)));
    scene.character().set_up_direction(DVec3::X).unwrap();
    assert_eq!((scene.run(30).wander(), scene.state().up()), (0.0, DVec3::Y));
    scene.world.level.remove(walls[1]);
    scene.run(30);
    assert!(scene.state().up().x > 0.999 && scene.state().is_on_floor());
    assert_near(scene.feet().x, -0.4, 1e-4, "on the wall");
}

#[test]
fn one_placed_on_a_floor_upside_down_stays_on_its_side_of_it() {
    for is_mesh in [false, true] {
        let mut scene = Scene::empty();
        match is_mesh {
            true => scene.profile(&[[-9.0, 0.0], [9.0, 0.0]]),
            false => scene.block(dvec3(-9.0, -1.0, -9.0), dvec3(9.0, 0.0, 9.0)),
        };
        scene.block(dvec3(-9.0, 4.0, -9.0), dvec3(9.0, 5.0, 9.0));
        scene.character().set_up_direction(DVec3::NEG_Y).unwrap();
        scene.run(90);
        assert_near(scene.feet().y, 4.0, 1e-4, format_args!("mesh: {is_mesh}"));
    }
}

#[test]
fn the_edge_of_an_area_does_not_turn_it_to_and_fro() {
    let mut scene = Scene::flat();
    scene.character().set_uses_gravity_areas(true);
    scene.world.level.gravity.insert(0, area(dvec3(-9.0, 1.6, -9.0), DVec3::splat(9.0), DVec3::X));
    assert!(scene.run(60).0.iter().all(CharacterState::is_upright));
    scene.jump(20);
    assert!(scene.state().up().x < -0.999);
}

#[test]
fn between_areas_that_pull_it_into_each_other_it_turns_seldom_and_gets_on() {
    let mut scene = Scene::empty();
    scene.character().set_uses_gravity_areas(true);
    let (slant, source) = (DAffine3::from_rotation_z(TAU / 8.0), GravitySource::Direction(DVec3::NEG_X));
    let below = slant * DAffine3::from_translation(DVec3::NEG_Y * 50.5);
    scene.world.level.gravity.insert(0, GravityArea::new(Shape::cuboid(DVec3::splat(50.0)).unwrap(), below, source));
    let trace = scene.run(300);
    let turns = trace.0.windows(2).filter(|pair| pair[0].up().dot(pair[1].up()) < 0.5).count();
    assert!((2..30).contains(&turns) && trace.moved().length() > 3.0, "{turns} turns in {}", trace.moved());
}

#[test]
fn no_gravity_keeps_its_up_and_outside_areas_it_has_its_own() {
    let mut scene = Scene::empty();
    scene.character().set_uses_gravity_areas(true);
    scene.character().set_up_direction(DVec3::Z).unwrap();
    scene.world.level.gravity.insert(0, area(DVec3::splat(-9.0), DVec3::splat(9.0), DVec3::X * 2.0));
    scene.run(30);
    assert!(scene.state().velocity().distance(DVec3::X * 9.8) < 1e-6);
    scene.world.level.gravity.insert(0, area(DVec3::splat(-9.0), DVec3::splat(9.0), DVec3::ZERO));
    scene.run(10);
    assert!(scene.state().velocity().distance(DVec3::X * 9.8) < 1e-6 && scene.state().up().x < -0.999);
    scene.run(60);
    assert!(scene.state().up().z > 0.999);
    assert!(
        [DVec3::ZERO, DVec3::NAN, DVec3::INFINITY].iter().all(|&up| scene.character().set_up_direction(up).is_err())
    );
}

#[test]
fn a_side_scroller_goes_round_a_planet_and_keeps_its_z() {
    let mut scene = planet(4.0);
    scene.capsule(|it| it.plane = Plane::Side);
    scene.settle(dvec3(0.0, 4.0, 0.5));
    let lap = scene.run_with(320, run_ahead);
    assert!(lap.bottom() < -3.9 && lap.airborne() == 0 && lap.places().all(|feet| feet.z == 0.5));
}

#[test]
fn a_spinning_planet_carries_it_round_and_a_spring_on_one_leaves_its_run_alone() {
    let mut scene = planet(5.0);
    let trace = scene.run_with(314, |scene, tick| {
        scene.world.level.move_to(BodyId(1), DAffine3::from_rotation_x(0.01 * (tick + 1) as f64));
    });
    assert!(trace.airborne() == 0 && scene.feet().distance(DVec3::NEG_Y * 5.0) < 0.05, "{}", scene.feet());

    let mut scene = planet(5.0);
    let pose = DAffine3::from_rotation_x(-1.0) * DAffine3::from_translation(DVec3::Y * 5.0);
    let spring = Zone { kind: ZoneKind::Spring { height: 3.0 }, ..Zone::new(Shape::sphere(0.3).unwrap(), pose) };
    scene.world.level.zones.insert(ZoneId(0), spring);
    let flight = scene.run_with(140, run_ahead);
    assert_near(flight.places().map(DVec3::length).fold(0.0, f64::max), 8.0, 0.05, "the apex");
    assert!(flight.0[30..].iter().all(|state| (state.local().velocity().xz().length() - 5.0).abs() < 1e-3));
}

#[test]
fn characters_with_other_ups_block_and_carry_each_other() {
    let mut scene = corridor(9.0);
    scene.block(dvec3(2.0, 0.0, -9.0), dvec3(3.0, 9.0, 9.0));
    let mut other = Character::at(dvec3(2.0, 3.0, 0.0)).unwrap();
    other.set_up_direction(DVec3::NEG_X).unwrap();
    let other = scene.world.add(other);
    scene.settle(dvec3(1.0, 4.0, 0.0));
    assert_eq!(scene.character().stands_on(), Some(other));
    assert_near(scene.feet().y, 3.0 + RADIUS, 1e-4, "on its side");
    scene.world.character_mut(other).unwrap().input.set_steer_direction(DVec3::Z * 0.3);
    assert_eq!(scene.run(60).airborne(), 0);
    assert_near(scene.feet().z, scene.feet_of(other).z, 0.01, "carried along");
    assert!(scene.feet().z > 1.0);
}

#[test]
fn a_state_between_two_turns_evenly() {
    let mut scene = corridor(4.0);
    scene.character().set_up_direction(DVec3::NEG_Y).unwrap();
    let states = scene.run(30).0;
    for (from, to) in states.iter().zip(&states[3..]) {
        let middle = from.between(to, 0.5, from.position().midpoint(to.position()));
        assert!(middle.is_plausible() && middle.drawn().0.distance(from.drawn().0.midpoint(to.drawn().0)) < 1e-9);
        assert!(middle.drawn().1.angle_between(from.drawn().1.slerp(to.drawn().1, 0.5)) < 1e-6);
    }
}
