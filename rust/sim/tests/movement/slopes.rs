//! Slides down steep faces, and jumps up walkable ones.

use crate::scene::*;

#[test]
fn a_steep_slide_is_frictionless_and_its_velocity_is_true() {
    for (degrees, rate, steer) in [(46.0, 60.0, 0.0), (55.0, 60.0, 0.0), (55.0, 240.0, 1.0), (80.0, 30.0, 1.0)] {
        for as_mesh in [false, true] {
            let (mut scene, uphill) = (Scene { seconds: 1.0 / rate, ..Scene::empty() }, heading(degrees));
            match as_mesh {
                true => scene.profile(&Vec::from_iter((-40..12).map(|i| (uphill * f64::from(i) * 0.5).into()))),
                false => scene.ramp(degrees, DVec3::ZERO),
            };
            scene.character().teleport(DVec3::Y * (RADIUS / uphill.x - RADIUS)).unwrap();
            scene.steer(DVec2::X * steer);
            let (slid, what) = (scene.run((rate * 1.5) as usize).moved(), format!("{degrees}°, mesh {as_mesh}"));
            assert_near(slid.length(), 4.9 * 2.25 * uphill.y, 0.02, &what);
            assert!(scene.state().velocity().xy().distance(uphill * uphill.y * -9.8 * 1.5) < 0.02, "{what}");
        }
    }
}

#[test]
fn a_steep_gully_is_slid_down_as_its_crease_falls() {
    let mut scene = Scene::empty();
    let face = heading(40.0) * 8.0;
    let gully = scene.profile(&[[-face.x, face.y], [0.0, 0.0], [face.x, face.y]]);
    scene.world.level.place(gully, DAffine3::from_rotation_x(f64::to_radians(55.0)));
    scene.settle(DVec3::Y * 0.5);
    let before = scene.state().velocity().length();
    scene.run(30);
    assert_near(scene.state().velocity().length() - before, 4.9 * heading(55.0).y, 0.02, "the speed gained");
}

#[test]
fn a_running_jump_leaves_any_slope_and_keeps_its_height_on_a_gentle_one() {
    for (degrees, speed) in [(10.0, 5.0), (30.0, 5.0), (35.0, 5.0), (45.0, 5.0), (30.0, 9.0), (40.0, 20.0)] {
        let mut scene = Scene::empty();
        let ramp = scene.ramp(degrees, DVec3::ZERO);
        scene.tune(|it| it.speed = speed);
        scene.settle(DVec3::Y);
        scene.steer(DVec2::X);
        scene.run(30);
        let (from, tangent) = (scene.feet(), degrees.to_radians().tan());
        let trace = scene.jump(12);
        let clearance = trace.moved().y - trace.moved().x * tangent;
        assert!(clearance > 0.18, "{clearance} m at {degrees}° and {speed} m/s");
        if speed * tangent < 2.9 {
            scene.world.level.remove(ramp);
            assert_near(scene.run(40).top() - from.y, 1.2, 1e-3, format_args!("the apex at {degrees}°"));
        }
    }
}

#[test]
fn a_jump_from_a_pebble_is_no_higher() {
    for tick in 10..30 {
        let mut scene = Scene::flat();
        scene.add(Shape::sphere(0.15).unwrap(), DAffine3::from_translation(dvec3(1.5, 0.1, 0.0)));
        scene.steer(DVec2::X);
        scene.run(tick);
        assert_near(scene.jump(40).rise(), 1.2, 0.02, format_args!("from tick {tick}"));
    }
}
