//! Launches, bounces, scales and jumps in mid-air.

use foothold_sim::{JumpStyle, Scale};

use crate::scene::*;

#[test]
fn a_launch_keeps_its_speed_until_it_lands_and_the_stick_steers_after_the_lock() {
    let mut scene = Scene::flat();
    scene.steer(DVec2::Y);
    scene.character().launch(dvec3(12.0, 4.9, 0.0), 0.5).unwrap();
    let locked = scene.run(30).moved();
    assert!(locked.xz().abs_diff_eq(dvec2(6.0, 0.0), 1e-6), "{locked}");
    let steered = scene.run(29).moved();
    assert!((steered.x - 5.8).abs() < 1e-6 && steered.z > 1.0, "{steered}");
    scene.steer(DVec2::ZERO);
    scene.run(60);
    assert_eq!(scene.state().velocity(), DVec3::ZERO);
}

#[test]
fn a_wall_ends_a_launch_and_a_written_velocity_is_braked() {
    let mut scene = Scene::flat();
    scene.block(dvec3(2.0, 0.0, -9.0), dvec3(3.0, 1.5, 9.0));
    scene.character().apply_impulse(dvec3(12.0, 8.0, 0.0)).unwrap();
    assert!(scene.run(120).moved().x < 2.0);
    scene.character().set_velocity(dvec3(-12.0, 4.0, 0.0)).unwrap();
    assert!(scene.run(120).moved().x > -3.0);
}

#[test]
fn a_bounce_is_a_jump_of_its_height_that_refills() {
    for (held, scale) in [(true, 1.0), (true, 0.3), (false, 1.0)] {
        let mut scene = Scene::empty();
        scene.tune(|it| (it.air_jumps, it.release_gravity_scale) = (1, 3.0));
        scene.character().set_scale(Scale::Gravity, scale).unwrap();
        scene.jump(90);
        assert_eq!(scene.character().air_jumps_left(), 0);
        scene.input().jump_held = held;
        scene.character().bounce(3.0, 9.8).unwrap();
        assert_near(scene.run(120).rise(), if held { 3.0 } else { 1.0 }, 0.01, "the rise");
        assert_eq!((scene.jumps(), scene.character().air_jumps_left()), (2, 1));
    }
}

#[test]
fn traction_scales_starts_and_stops_on_the_floor() {
    let skid = |traction: f64| {
        let mut scene = Scene::flat();
        scene.character().set_scale(Scale::Traction, traction).unwrap();
        scene.character().set_velocity(DVec3::X * 5.0).unwrap();
        scene.run(600).moved().x
    };
    assert_near(skid(0.02) / skid(0.1), 5.0, 0.1, "a fifth of the grip");
    assert_near(skid(0.0), 50.0, 1e-6, "no grip");
}

#[test]
fn a_jump_in_the_air_never_lowers_a_rise() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (speed, wait, held) = (between(&mut random, 0.5, 15.0), random.usize(1..20), random.bool());
        let style = if random.bool() { JumpStyle::Timed } else { JumpStyle::Ballistic };
        let top = |presses: bool| {
            let mut scene = Scene::empty();
            scene.tune(|it| (it.air_jumps, it.release_gravity_scale, it.jump_style) = (1, 3.0, style));
            scene.character().set_velocity(DVec3::Y * speed).unwrap();
            let press = |scene: &mut Scene, tick| {
                (scene.input().jump, scene.input().jump_held) = (presses && tick == wait, held)
            };
            let top = scene.run_with(150, press).top();
            assert_eq!(scene.jumps(), usize::from(presses));
            top
        };
        assert!(top(true) > top(false) - 1e-3, "{style:?} at {speed} m/s, on tick {wait}, held {held}");
    }
}

#[test]
fn a_turn_speed_of_zero_leaves_the_yaw_on_the_side_plane() {
    let mut scene = Scene::flat();
    scene.tune(|it| (it.turn_speed_degrees, it.dash_speed) = (0.0, 10.0));
    scene.capsule(|it| it.plane = Plane::Side);
    scene.character().set_facing(0.25).unwrap();
    scene.input().dash = true;
    assert!(scene.run(10).moved().x < -1.0, "it dashes along the plane");
    scene.steer(DVec2::X);
    scene.run(30);
    assert_eq!(scene.state().facing(), 0.25);
}
