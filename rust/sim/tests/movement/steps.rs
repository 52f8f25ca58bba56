use crate::scene::*;

/// Walks at a step whose foot is at x = 1, and returns how high it got.
fn climb(mut scene: Scene, degrees: f64, effort: f64) -> f64 {
    scene.steer(heading(degrees) * effort);
    let ticks = 2.2 / (5.0 * effort * heading(degrees).x * scene.seconds);
    assert_eq!(scene.run(ticks as usize + 10).airborne(), 0);
    scene.feet().y
}

#[test]
fn it_steps_as_high_as_its_step_height_and_no_higher() {
    for (limit, rate) in [(0.05, 60.0), (0.3, 30.0), (0.6, 60.0), (0.6, 240.0), (1.0, 60.0)] {
        for height in [limit * 0.3, limit - 0.01, limit, limit + 0.01, limit + 0.2] {
            for (degrees, effort, as_mesh) in
                [(0.0, 1.0, false), (0.0, 0.02, true), (45.0, 0.3, false), (80.0, 1.0, true)]
            {
                let mut scene = Scene { seconds: 1.0 / rate, ..Scene::flat() };
                scene.capsule(|capsule| capsule.step_height = limit);
                match as_mesh {
                    true => scene.profile(&[[1.0, 0.0], [1.0, height], [9.0, height]]),
                    false => scene.block(dvec3(1.0, 0.0, -40.0), dvec3(9.0, height, 40.0)),
                };
                let what = format!("a {height} m step, limit {limit}, at {degrees}° and effort {effort}");
                assert_near(climb(scene, degrees, effort), if height <= limit { height } else { 0.0 }, 1e-6, what);
            }
        }
    }
}

#[test]
fn sloped_and_bevelled_risers_are_steps_too() {
    for height in [0.2, 0.55, 0.7] {
        let risers = [
            vec![[1.0, 0.0], [1.0 + height * 0.8, height]],
            vec![[1.0, 0.0], [1.0 + height * 0.2, height]],
            vec![[1.0, 0.0], [1.0, height - 0.1], [1.05, height]],
            vec![[1.0, 0.0], [1.0, height - 0.05], [1.05, height]],
            vec![[1.05, 0.0], [1.05, height - 0.04], [1.0, height - 0.04], [1.0, height]],
        ];
        for (kind, mut riser) in risers.into_iter().enumerate() {
            riser.push([9.0, height]);
            for (degrees, effort) in [(0.0, 1.0), (0.0, 0.05), (60.0, 0.5)] {
                let mut scene = Scene::flat();
                scene.profile(&riser);
                let what = format!("riser {kind}, {height} m, at {degrees}° and effort {effort}");
                assert_near(climb(scene, degrees, effort), if height < 0.6 { height } else { 0.0 }, 1e-6, what);
            }
        }
    }
}

#[test]
fn pebbles_and_logs_are_walked_over() {
    let log = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    for radius in [0.05, 0.15, 0.25] {
        let shapes = [Shape::sphere(radius), Shape::capsule(radius, 9.0), Shape::cylinder(radius, 9.0)];
        for (kind, shape) in shapes.into_iter().flatten().enumerate() {
            let mut scene = Scene::flat();
            scene.add(shape, DAffine3::from_translation(dvec3(2.0, radius, 0.0)) * log);
            scene.steer(DVec2::X);
            scene.run(10);
            scene.run(50).assert_steady(STRIDE, format_args!("shape {kind} of radius {radius}"));
        }
    }
}

#[test]
fn stairs_keep_the_speed_and_the_ground_both_ways() {
    for (rise, tread) in [(0.1, 0.1), (0.18, 0.28), (0.25, 0.2), (0.5, 0.5), (0.6, 0.15)] {
        for degrees in [0.0, 50.0] {
            let mut scene = Scene::flat();
            let corner = |i: u32| [2.0 + f64::from(i / 2) * tread, f64::from(i.div_ceil(2)) * rise];
            scene.profile(&Vec::from_iter((0..16).map(corner).chain([[30.0, 8.0 * rise]])));
            for (way, end) in [(1.0, 8.0 * rise), (-1.0, 0.0)] {
                scene.steer(heading(degrees) * way);
                scene.run(15);
                scene.run(130).assert_steady(STRIDE, format_args!("{rise} by {tread} at {degrees}°, way {way}"));
                assert_near(scene.feet().y, end, 1e-6, "the end of the flight");
            }
        }
    }
}

#[test]
fn a_drop_past_the_step_height_is_a_fall() {
    for (height, falls) in [(0.6, false), (0.62, true)] {
        let mut scene = Scene::flat();
        scene.block(dvec3(-2.0, 0.0, -2.0), dvec3(2.0, height, 2.0));
        scene.settle(DVec3::Y);
        scene.steer(DVec2::X);
        assert_eq!(scene.run(90).airborne() > 0, falls, "{height} m");
    }
}

#[test]
fn a_ledge_holds_the_feet_level_until_it_lets_go() {
    let mut scene = Scene::empty();
    scene.block(dvec3(-4.0, -4.0, -4.0), dvec3(0.0, 0.0, 4.0));
    scene.settle(DVec3::NEG_X * 0.2);
    scene.steer(DVec2::X * 0.02);
    let trace = scene.run(400);
    for state in trace.0.iter().filter(|state| state.position().x < RADIUS - 1e-3) {
        assert!(state.is_on_floor() && state.position().y == 0.0, "{}", state.position());
    }
    assert!(scene.feet().y < -1.0);
}

#[test]
fn trim_on_a_wall_is_neither_stepped_on_nor_landed_on() {
    let mut scene = Scene::flat();
    scene.block(dvec3(1.0, 0.0, -30.0), dvec3(2.0, 9.0, 30.0));
    for height in [0.4, 1.0, 2.0] {
        scene.block(dvec3(0.95, height - 0.1, -30.0), dvec3(1.0, height, 30.0));
    }
    scene.steer(heading(45.0));
    assert_eq!(scene.run(60).rise(), 0.0);
    assert!(scene.run_with(240, |scene, _| scene.input().jump = true).top() < 1.21);
}

#[test]
fn a_step_needs_headroom() {
    for (ceiling, end) in [(2.11, 0.3), (2.05, 0.0)] {
        let mut scene = Scene::flat();
        scene.block(dvec3(1.0, 0.0, -20.0), dvec3(9.0, 0.3, 20.0));
        scene.block(dvec3(-9.0, ceiling, -20.0), dvec3(9.0, 3.0, 20.0));
        assert_near(climb(scene, 30.0, 1.0), end, 1e-9, format_args!("under {ceiling} m"));
    }
}

#[test]
fn a_step_beside_an_oblique_wall_is_still_climbed() {
    for degrees in [20.0f64, 45.0, 70.0] {
        let mut scene = Scene::flat();
        scene.block(dvec3(2.0, 0.0, -40.0), dvec3(40.0, 0.4, 40.0));
        let wall = DAffine3::from_rotation_y(-degrees.to_radians()) * DAffine3::from_translation(DVec3::Z * -0.85);
        scene.add(Shape::cuboid(dvec3(30.0, 3.0, 0.5)).unwrap(), wall);
        scene.steer(heading(degrees - 10.0));
        scene.run(150);
        assert_near(scene.feet().y, 0.4, 1e-9, format_args!("along a wall at {degrees}°"));
    }
}

#[test]
fn it_never_steps_in_the_air() {
    let mut scene = Scene::flat();
    scene.block(dvec3(1.0, 0.0, -5.0), dvec3(9.0, 1.35, 5.0));
    scene.steer(DVec2::X);
    assert!(scene.run_with(300, |scene, _| scene.input().jump = true).top() < 1.21);
}

#[test]
fn stairs_are_climbed_under_a_low_sloping_ceiling() {
    for effort in [0.3, 1.0] {
        let mut scene = Scene::flat();
        for stair in (0..10).map(f64::from) {
            scene.block(dvec3(1.0 + stair * 0.3, 0.0, -2.0), dvec3(30.0, 0.2 + stair * 0.2, 2.0));
        }
        // Two metres over the line of the treads' edges.
        let tilt = DQuat::from_rotation_z(f64::atan2(0.2, 0.3));
        let pose = DAffine3::from_rotation_translation(tilt, dvec3(2.5, 3.2, 0.0) + tilt * DVec3::Y * 0.1);
        scene.add(Shape::cuboid(dvec3(1.8, 0.1, 2.0)).unwrap(), pose);
        for (way, end) in [(effort, 2.0), (-effort, 0.0)] {
            scene.steer(DVec2::X * way);
            assert_eq!(scene.run(240).airborne(), 0);
            assert_near(scene.feet().y, end, 1e-6, format_args!("at effort {way}"));
        }
    }
}

#[test]
fn it_keeps_to_the_ground_down_a_step_onto_a_slope_that_falls_away() {
    for (height, slope) in [0.3, 0.5, 0.6, 0.63].into_iter().flat_map(|it| [10.0, 30.0, 45.0].map(|slope| (it, slope)))
    {
        for (degrees, effort) in [(0.0, 1.0), (0.0, 0.1), (50.0, 1.0)] {
            let mut scene = Scene::empty();
            let fall = f64::tan(f64::to_radians(slope)) * 9.0;
            scene.profile(&[[-9.0, 0.0], [1.0, 0.0], [1.0, -height], [10.0, -height - fall]]);
            scene.run(1);
            scene.steer(heading(degrees) * effort);
            let airborne = scene.run((50.0 / effort) as usize).airborne();
            assert_eq!(airborne == 0, height <= 0.6, "{height} m onto {slope}°, at {degrees}° and effort {effort}");
        }
    }
}
