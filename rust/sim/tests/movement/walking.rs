use foothold_sim::glam::Vec3;

use crate::scene::*;

#[test]
fn it_reaches_its_speed_and_stops_at_the_set_rates() {
    let mut scene = Scene::flat();
    scene.steer(DVec2::X);
    scene.run(3);
    assert_near(scene.state().velocity().x, 2.5, 1e-9, "after 0.05 s at 50 m/s²");
    scene.run(10);
    scene.steer(DVec2::NEG_X);
    scene.run(3);
    assert_near(scene.state().velocity().x, 2.0, 1e-9, "after 0.05 s of turning back at 60 m/s²");
}

#[test]
fn every_walkable_slope_keeps_speed_and_heading() {
    for rate in [30.0, 60.0, 120.0] {
        for (degrees, way) in
            (0..=45).step_by(5).flat_map(|degrees| (0..360).step_by(40).map(move |way| (degrees, way)))
        {
            let mut scene = Scene { seconds: 1.0 / rate, ..Scene::empty() };
            scene.ramp(degrees.into(), DVec3::ZERO);
            scene.settle(DVec3::Y * 0.3);
            assert_eq!(scene.feet().xz(), DVec2::ZERO, "it drifted on {degrees}°");
            let float = RADIUS * (1.0 / f64::from(degrees).to_radians().cos() - 1.0);
            assert_near(scene.feet().y, float, 1e-6, "where the capsule rests");
            scene.steer(heading(way.into()));
            scene.run(15);
            let trace = scene.run(30);
            trace.assert_steady(5.0 / rate, format_args!("{degrees}° toward {way}° at {rate} Hz"));
            assert_near(trace.moved().xz().angle_to(heading(way.into())), 0.0, 1e-4, "veer");
        }
    }
}

#[test]
fn the_slope_limit_is_inclusive_and_steeper_faces_are_walls() {
    for limit in [20.0, 45.0, 60.0] {
        for (over, as_mesh) in [0.0, 0.5, 5.0, 25.0].into_iter().flat_map(|over| [(over, false), (over, true)]) {
            let mut scene = Scene::flat();
            scene.capsule(|capsule| capsule.max_slope_degrees = limit);
            let slope = heading(limit + over);
            match as_mesh {
                true => scene
                    .profile(&Vec::from_iter((0..60).map(|i| (dvec2(1.0, 0.0) + slope * f64::from(i) * 0.3).into()))),
                false => scene.ramp(limit + over, DVec3::X),
            };
            scene.steer(heading(10.0));
            let trace = scene.run(60);
            let what = format!("{over}° over a limit of {limit}°, mesh {as_mesh}");
            assert_eq!(trace.airborne(), 0, "{what}");
            assert!(
                if over == 0.0 { trace.rise() > 1.0 } else { trace.rise() < 1e-3 },
                "{what}: rose {}",
                trace.rise()
            );
        }
    }
}

#[test]
fn a_steep_face_is_slid_down_and_never_jumped_from() {
    let mut scene = Scene::empty();
    scene.ramp(55.0, DVec3::ZERO);
    scene.character().teleport(DVec3::Y * 0.3).unwrap();
    scene.steer(DVec2::X);
    let trace = scene.run_with(90, |scene, _| scene.input().jump = true);
    assert_eq!((scene.jumps(), trace.airborne()), (0, 90));
    assert!(trace.rise() == 0.0 && trace.moved().y < -3.0, "{}", trace.moved());
}

#[test]
fn seams_between_any_shapes_do_not_snag_or_bob() {
    let corners = Vec::from_iter((0..8).map(|i| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5));
    let tiles = [Shape::cuboid(DVec3::splat(0.5)).unwrap(), Shape::hull(&corners).unwrap()];
    for (kind, tile) in tiles.iter().enumerate() {
        let mut scene = Scene::empty();
        for x in -2..16 {
            for (y, z) in (-4..4).map(|z| (-1, z)).chain((0..3).map(|y| (y, 1))) {
                scene.add(tile.clone(), DAffine3::from_translation(dvec3(x.into(), f64::from(y) + 0.5, z.into())));
            }
        }
        for degrees in [0.0, 1.0, 25.0, 70.0] {
            scene.settle(dvec3(0.0, 0.0, 0.5 - RADIUS));
            scene.steer(heading(degrees));
            scene.run(60);
            let trace = scene.run(100);
            trace.assert_steady(STRIDE * heading(degrees).x, format_args!("tiles {kind} at {degrees}°"));
            assert_near(trace.top() - trace.bottom(), 0.0, 1e-6, "bob");
            scene.steer(DVec2::ZERO);
        }
    }
}

#[test]
fn rolling_terrain_is_crossed_at_speed_with_no_jolt() {
    let mut random = fastrand::Rng::with_seed(3);
    for cell in [0.1, 0.5, 2.0] {
        let side = (40.0 / cell) as usize;
        let hills = |i: usize| ((i % side) as f64 * cell * 0.8).sin() * ((i / side) as f64 * cell * 0.6).cos() * 0.9;
        let mut scene = Scene::empty();
        let map = Shape::height_map(side, side, (0..side * side).map(|i| hills(i) as f32).collect()).unwrap();
        scene.add(map, DAffine3::from_scale(dvec3(cell, 1.0, cell)));
        for _ in 0..20 {
            scene.steer(DVec2::ZERO);
            scene.settle(dvec3(random.f64(), 1.5, random.f64()));
            scene.steer(heading(random.f64() * 360.0));
            scene.run(10);
            let trace = scene.run(150);
            trace.assert_steady(STRIDE, format_args!("{cell} m cells"));
            let jolt = trace.0.windows(2).map(|pair| (pair[1].position().y - pair[0].position().y).abs());
            assert!(jolt.fold(0.0, f64::max) <= STRIDE, "{cell} m cells");
        }
    }
}

#[test]
fn it_comes_to_rest_between_flat_or_round_walls() {
    let pillars = [Shape::cylinder(0.5, 6.0), Shape::capsule(0.5, 6.0), Shape::cuboid(dvec3(0.4, 3.0, 0.4))];
    for (kind, pillar) in pillars.into_iter().flatten().enumerate() {
        for degrees in [-8.0, 0.0, 3.0] {
            let mut scene = Scene::flat();
            for z in [-0.75, 0.75] {
                let pose = DAffine3::from_rotation_translation(DQuat::from_rotation_y(0.78), dvec3(2.0, 1.0, z));
                scene.add(pillar.clone(), pose);
            }
            scene.steer(heading(degrees));
            scene.run(200);
            let trace = scene.run(60);
            assert!(trace.wander() < 1e-4 && scene.feet().x < 2.0, "pillars {kind}: {}", trace.wander());
            assert!(scene.state().wall_normal().is_some());
        }
    }
}

#[test]
fn a_gap_of_its_own_size_is_passed() {
    let mut scene = Scene::flat();
    scene.block(dvec3(1.0, 0.0, RADIUS), dvec3(3.0, 3.0, 2.0));
    scene.block(dvec3(1.0, 0.0, -2.0), dvec3(3.0, 3.0, -RADIUS));
    scene.block(dvec3(1.0, 1.8, -2.0), dvec3(3.0, 3.0, 2.0));
    scene.steer(DVec2::X);
    scene.run(10);
    scene.run(60).assert_steady(STRIDE, "through the doorway");
}

#[test]
fn a_slope_under_a_ceiling_stops_it_where_its_head_touches() {
    let mut scene = Scene::flat();
    scene.ramp(20.0, DVec3::X);
    scene.block(dvec3(-5.0, 2.8, -20.0), dvec3(20.0, 3.0, 20.0));
    scene.steer(heading(20.0));
    assert_eq!(scene.run(100).airborne(), 0);
    assert_near(scene.feet().y, 1.0, 1e-3, "feet");
    assert_near(scene.run(10).moved().z, 10.0 * STRIDE * heading(20.0).y, 1e-3, "it slides along the pinch");
}

#[test]
fn a_crease_between_steep_faces_is_rested_in_walked_along_and_jumped_from() {
    for degrees in [50.0, 65.0, 80.0] {
        let mut scene = Scene::empty();
        let face = heading(degrees) * 8.0;
        scene.profile(&[[-face.x, face.y], [0.0, 0.0], [face.x, face.y]]);
        scene.settle(dvec3(0.1, 3.0, 0.0));
        scene.run(60);
        assert_near(scene.feet().y, RADIUS / heading(degrees).x - RADIUS, 1e-3, "where it is wedged");
        assert!(scene.run(30).wander() < 1e-6 && scene.state().velocity() == DVec3::ZERO);
        scene.steer(DVec2::Y);
        scene.run(10);
        scene.run(30).assert_steady(STRIDE, "along the crease");
        assert_near(scene.jump(40).rise(), 1.2, 2e-3, "the jump");
    }
}

#[test]
fn nothing_is_passed_through_at_any_speed() {
    for speed in [20.0, 200.0, 1000.0] {
        for way in [DVec3::X, DVec3::Y, DVec3::NEG_Y, dvec3(0.6, -0.8, 0.0)] {
            let mut scene = Scene::empty();
            scene.tune(|it| (it.max_fall_speed, it.air_control) = (1000.0, 0.0));
            scene.profile(&[[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]]);
            scene.character().set_velocity(way * speed).unwrap();
            let inside = |feet: DVec3| feet.x < 9.001 - RADIUS && feet.y > -9.001 && feet.y < 7.201;
            assert!(scene.run(60).places().all(inside), "{way} at {speed} m/s");
        }
    }
}

#[test]
fn it_leaves_a_solid_by_the_short_way() {
    let size = dvec3(3.0, 5.0, 4.0);
    let sign = |i: u32, bit: u32| if i & bit == 0 { -1.0 } else { 1.0 };
    let corners = Vec::from_iter((0..8).map(|i| (dvec3(sign(i, 1), sign(i, 2), sign(i, 4)) * size).as_vec3()));
    for shape in [Shape::cuboid(size).unwrap(), Shape::hull(&corners).unwrap()] {
        // The first is nearest to the underside, and that way is through the floor.
        for (start, end) in [
            ([0.5, 0.0, 0.0], [3.35, 0.0, 0.0]),
            ([0.0, 0.0, -3.5], [0.0, 0.0, -4.35]),
            ([0.0, 9.0, 0.0], [0.0, 10.0, 0.0]),
        ] {
            let mut scene = Scene::flat();
            scene.add(shape.clone(), DAffine3::from_translation(DVec3::Y * 5.0));
            scene.settle(start.into());
            assert!(scene.feet().distance(end.into()) < 0.01, "from {start:?} to {}", scene.feet());
        }
    }
}

#[test]
fn a_one_sided_face_is_passed_from_behind_and_blocks_from_the_front() {
    let mut scene = Scene::flat();
    scene.profile(&[[2.0, 4.0], [2.0, -1.0]]);
    scene.steer(DVec2::X);
    scene.run(60);
    assert!(scene.feet().x > 4.0);
    scene.steer(DVec2::NEG_X);
    scene.run(90);
    assert_near(scene.feet().x, 2.0 + RADIUS, 1e-4, "where it stops");
}

#[test]
fn the_rim_holds_and_falling_out_respawns() {
    let mut scene = Scene::empty();
    scene.block(dvec3(-20.0, -1.0, -1.0), dvec3(20.0, 0.0, 1.0));
    scene.world.set_rules(Rules { map_size: 10.0, kill_below_height: Some(-5.0), ..Rules::default() }).unwrap();
    scene.tune(|it| it.jump_height = 100.0);
    scene.steer(DVec2::X);
    scene.jump(600);
    assert_near(scene.feet().x, 5.0 - RADIUS, 1e-4, "the rim");
    scene.steer(DVec2::Y);
    scene.run_with(200, |scene, tick| {
        if tick == 30 {
            scene.steer(DVec2::ZERO)
        }
    });
    assert_eq!((scene.count(|event| *event == Event::FellOut), scene.feet()), (1, DVec3::ZERO));
}

#[test]
fn a_ditch_is_run_along_whichever_way_it_lies() {
    for (yaw, aside) in [(17.0, 0.0), (64.0, 10.0), (203.0, -25.0), (301.0, 0.0)] {
        let mut scene = Scene::empty();
        for (side, degrees) in [(0.0, 60.0), (180.0, 55.0)] {
            let tilt =
                DQuat::from_rotation_y(f64::to_radians(side - yaw)) * DQuat::from_rotation_z(f64::to_radians(degrees));
            // Rounded as an engine's single-precision poses are.
            let pose =
                DAffine3::from_rotation_translation(tilt.as_quat().as_dquat().normalize(), tilt * DVec3::Y * -0.5);
            scene.add(Shape::cuboid(dvec3(5.0, 0.5, 30.0)).unwrap(), pose);
        }
        scene.settle(DVec3::Y);
        scene.steer(heading(yaw + 90.0 + aside));
        scene.run(40);
        let trace = scene.run(30);
        assert_near(trace.moved().length(), 30.0 * STRIDE * heading(aside).x, 0.01, format_args!("at {yaw} degrees"));
        assert_eq!(trace.airborne(), 0);
    }
}
