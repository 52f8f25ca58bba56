use foothold_sim::DropInput;

use crate::scene::*;

fn shelf(scene: &mut Scene, top: f64) -> BodyId {
    scene.one_way(dvec3(-4.0, top - 0.2, -4.0), dvec3(4.0, top, 4.0))
}

/// A slab whose top passes through `foot`, rising toward +X.
fn slope(scene: &mut Scene, degrees: f64, foot: DVec3, rule: OneWay) {
    let pose = DAffine3::from_translation(foot) * DAffine3::from_rotation_z(degrees.to_radians());
    let (shape, offset) = (Shape::cuboid(dvec3(8.0, 0.1, 3.0)).unwrap(), DAffine3::from_translation(DVec3::Y * -0.1));
    scene.add(Collider { shape, offset, one_way: Some(rule) }, pose);
}

#[test]
fn only_a_jump_that_clears_it_lands_on_it() {
    for (top, end) in [(1.15, 1.15), (1.205, 1.205), (1.22, 0.0), (1.5, 0.0)] {
        let mut scene = Scene::flat();
        shelf(&mut scene, top);
        assert!(scene.jump(90).rise() > 1.199);
        assert_near(scene.feet().y, end, 1e-9, format_args!("a shelf at {top}"));
        assert_eq!(scene.state().is_on_one_way(), end > 0.0);
    }
}

#[test]
fn it_is_passed_from_the_side_however_low() {
    for top in [0.05, 0.3, 1.0] {
        let mut scene = Scene::flat();
        scene.one_way(dvec3(2.0, -0.5, -1.0), dvec3(4.0, top, 1.0));
        scene.steer(DVec2::X);
        scene.run(10);
        let trace = scene.run(70);
        trace.assert_steady(STRIDE, format_args!("through {top} m"));
        assert_eq!(trace.rise(), 0.0);
    }
}

#[test]
fn a_one_way_slope_is_walked_up_jumped_on_and_walked_under() {
    let mut scene = Scene::flat();
    slope(&mut scene, 30.0, DVec3::X * 2.0, OneWay::default());
    let top = dvec2(2.0, 0.0) + heading(30.0) * 8.0;
    scene.one_way(dvec3(top.x, top.y - 0.2, -3.0), dvec3(20.0, top.y, 3.0));
    scene.steer(DVec2::X);
    scene.run(30);
    scene.jump(40);
    scene.run(90).assert_steady(STRIDE, "up the slope and onto the shelf");
    assert_near(scene.feet().y, top.y, 1e-6, "on the shelf");
    scene.steer(DVec2::ZERO);
    scene.settle(DVec3::X * 8.0);
    scene.steer(DVec2::NEG_X);
    assert!(scene.run(120).rise() < 0.06 && scene.feet().x < 0.0);
}

#[test]
fn a_partial_jump_is_not_lifted_onto_a_slope() {
    for z in [-1.0, -0.1, 0.0, 0.1, 1.0] {
        let mut scene = Scene::flat();
        slope(&mut scene, 30.0, DVec3::Y * 1.25, OneWay::default());
        scene.settle(DVec3::Z * z);
        scene.jump(90);
        assert_eq!(scene.feet().y, 0.0);
    }
}

#[test]
fn the_arc_says_which_faces_hold_and_a_steep_one_is_slid_down() {
    for (degrees, arc_degrees, holds) in
        [(30.0, 61.0, true), (30.0, 58.0, false), (60.0, 180.0, true), (60.0, 90.0, false)]
    {
        let mut scene = Scene::empty();
        slope(&mut scene, degrees, DVec3::NEG_Y, OneWay { arc_degrees, ..OneWay::default() });
        let moved = scene.run(70).moved();
        assert_eq!(moved.y > -6.0, holds, "{degrees}° in an arc of {arc_degrees}°: {moved}");
        assert_eq!(moved.x < -0.5, holds && degrees > 45.0, "{degrees}°: {moved}");
    }
}

#[test]
fn each_drop_input_does_what_it_says() {
    use DropInput::{Down, DownJump, None};
    let cases =
        [(DownJump, false, 6.0), (DownJump, true, 3.0), (Down, false, 0.0), (None, false, 6.0), (None, true, 6.0)];
    for (input, jump, end) in cases {
        let mut scene = Scene::flat();
        scene.tune(|it| it.drop_through_input = input);
        scene.one_way(dvec3(-4.0, 5.8, -4.0), dvec3(0.0, 6.0, 4.0));
        scene.one_way(dvec3(0.0, 5.8, -4.0), dvec3(4.0, 6.0, 4.0));
        shelf(&mut scene, 3.0);
        scene.settle(DVec3::Y * 6.0);
        (scene.input().down, scene.input().jump) = (true, jump);
        scene.run(150);
        assert_near(scene.feet().y, end, 1e-9, format_args!("{input:?}, jump {jump}"));
    }
}

#[test]
fn a_drop_leaves_at_once_closes_coyote_time_and_needs_no_solid_floor() {
    let mut scene = Scene::flat();
    shelf(&mut scene, 3.0);
    scene.block(dvec3(4.0, 0.0, -4.0), dvec3(8.0, 3.0, 4.0));
    scene.settle(dvec3(3.8, 3.0, 0.0));
    scene.input().drop = true;
    assert_eq!(scene.run(5).airborne(), 0, "the solid ledge holds it");
    scene.settle(DVec3::Y * 3.0);
    scene.input().drop = true;
    assert_eq!(scene.run(1).airborne(), 1);
    assert_eq!((scene.jump(20).rise(), scene.jumps()), (0.0, 0));
}

#[test]
fn a_drop_gets_through_a_rising_or_sinking_platform() {
    for speed in [-6.0, -1.0, 3.0] {
        let mut scene = Scene::empty();
        let lift = shelf(&mut scene, 0.0);
        let step = |scene: &mut Scene, _| scene.shift(lift, DVec3::Y * speed / 60.0);
        scene.run(1);
        assert_eq!(scene.run_with(30, step).airborne(), 0);
        scene.input().drop = true;
        let trace = scene.run_with(60, step);
        assert!(trace.airborne() == 60 && trace.rise() <= (speed / 60.0).max(0.0), "at {speed} m/s");
    }
}

#[test]
fn a_rising_one_catches_feet_on_the_floor_or_in_the_air() {
    for (speed, height) in [(1.0, 0.0), (30.0, 0.0), (8.0, 3.0)] {
        let mut scene = Scene::flat();
        let lift = shelf(&mut scene, -0.5);
        scene.character().teleport(DVec3::Y * height).unwrap();
        scene.run_with(90, |scene, _| scene.shift(lift, DVec3::Y * speed / 60.0));
        assert_near(scene.feet().y, speed * 1.5 - 0.5, 1e-6, format_args!("at {speed} m/s"));
    }
}

#[test]
fn a_sinking_one_passes_down_through_the_body() {
    for top in [3.0, 2.99] {
        let mut scene = Scene::flat();
        let lift = shelf(&mut scene, top);
        assert_eq!(scene.run_with(240, |scene, _| scene.shift(lift, dvec3(0.01, -0.021, 0.0))).wander(), 0.0);
    }
}

#[test]
fn a_drop_passes_the_slope_that_it_is_running_down() {
    for (degrees, rate) in [(10.0, 60.0), (25.0, 60.0), (44.0, 60.0), (35.0, 30.0), (35.0, 120.0)] {
        let mut scene = Scene::empty();
        scene.seconds = 1.0 / rate;
        slope(&mut scene, degrees, DVec3::ZERO, OneWay::default());
        scene.one_way(dvec3(-20.0, -8.2, -4.0), dvec3(20.0, -8.0, 4.0));
        scene.settle(heading(degrees).extend(0.0) * 6.0 + DVec3::Y * 0.3);
        scene.steer(DVec2::NEG_X);
        scene.run(rate as usize / 5);
        scene.input().drop = true;
        scene.run(rate as usize * 2);
        assert_eq!(scene.count(|event| matches!(event, Event::Landed { .. })), 1, "{degrees} degrees at {rate} Hz");
        assert_near(scene.feet().y, -8.0, 1e-6, "on the shelf below");
    }
}
