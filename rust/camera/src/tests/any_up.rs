use super::*;

/// Running round a planet of radius 6 at 5 m/s, turned by `place`.
fn on_planet(place: DQuat, time: f64, dt: f64) -> Target {
    let rotation = place * DQuat::from_rotation_x(-time * 5.0 / 6.0);
    let up = rotation * DVec3::Y;
    Target { rotation, up, dt, ..standing(up * 6.0) }
}

#[test]
fn a_lap_of_a_planet_looks_the_same_all_the_way_under_uneven_frames() {
    let mut rng = fastrand::Rng::with_seed(1);
    for kind in [Kind::Chase, Kind::FollowOrbit, Kind::Side].repeat(10) {
        let (mut rig, place, mut time) = (Rig::new(kind), any_rotation(&mut rng), 0.0);
        rig.settings.framing.hold_height = true;
        let mut seen_at = |time, dt| {
            let target = Target { on_floor: time == 0.0, ..on_planet(place, time, dt) };
            let view = frame(&mut rig, &target);
            assert!(view.up().abs_diff_eq(target.up, 1e-5), "{kind:?}");
            target.rotation.inverse() * (view.eye() - target.feet)
        };
        let first = seen_at(0.0, 0.0);
        while time < 16.0 {
            let dt = 0.002 + rng.f64() * 0.05;
            time += dt;
            assert!(seen_at(time, dt).abs_diff_eq(first, 1e-4), "{kind:?} after {time} s");
        }
    }
}

#[test]
fn gravity_turning_over_rolls_the_view_about_its_heading_at_any_frame_rate() {
    let mut rng = fastrand::Rng::with_seed(2);
    for rate in [30.0, 60.0, 240.0].repeat(10) {
        let (mut rig, rotation) = (Rig::new(Kind::FollowOrbit), any_rotation(&mut rng));
        rig.orbit.azimuth_degrees = rng.f64() * 360.0;
        let target = Target { rotation, up: rotation * DVec3::Y, dt: 1.0 / rate, ..standing(DVec3::ZERO) };
        let first = frame(&mut rig, &target);
        let mut last = first;
        for _ in 0..2 * rate as u32 {
            let view = frame(&mut rig, &Target { up: -target.up, ..target });
            assert!((view.heading() * DVec3::Z).abs_diff_eq(first.heading() * DVec3::Z, 1e-6));
            assert!(view.rotation().angle_between(last.rotation()) * rate < 8.0);
            last = view;
        }
        assert!(last.up().abs_diff_eq(-target.up, 1e-3));
    }
}

#[test]
fn a_side_camera_stays_upright_when_its_target_falls_to_the_ceiling() {
    for track in [Track::Free, Track::Plane(DVec3::Z), Track::Lane(DVec3::Z)] {
        let (mut rig, target) = (Rig::new(Kind::Side), Target { track, ..standing(DVec3::ZERO) });
        let first = frame(&mut rig, &target).rotation();
        for up in [-1.0, -1.0, 1.0, -1.0] {
            assert!(frame(&mut rig, &Target { up: DVec3::Y * up, ..target }).rotation().abs_diff_eq(first, 1e-9));
        }
    }
}

#[test]
fn a_side_camera_is_square_to_a_curve_and_eases_round_a_corner() {
    let mut rng = fastrand::Rng::with_seed(3);
    for corner in [0.5, FRAC_PI_2, PI].repeat(5) {
        let (mut rig, place) = (Rig::new(Kind::Side), any_rotation(&mut rng));
        let mut at = |angle| {
            let axes = place * DQuat::from_rotation_y(angle);
            let (up, along) = (axes * DVec3::Y, axes * DVec3::X);
            let view = frame(&mut rig, &Target { up, track: Track::Lane(along), ..standing(axes * DVec3::Z * 8.0) });
            assert!(view.up().abs_diff_eq(up, 1e-6));
            view.right().angle_between(along)
        };
        assert!((0..=700).all(|tick| at(f64::from(tick) * 0.01) < 1e-6));
        let lags: Vec<_> = (0..120).map(|_| at(7.0 + corner)).collect();
        assert!(lags[0] > corner - 0.1 && lags[119] < 1e-3, "{lags:?}");
        assert!(lags.windows(2).all(|pair| (0.0..0.13).contains(&(pair[0] - pair[1]))), "{lags:?}");
    }
}

#[test]
fn without_follow_up_it_stays_level_round_a_loop() {
    let mut rig = Rig::new(Kind::Side);
    rig.settings.follow_up = false;
    for tick in 0..700 {
        let axes = DQuat::from_rotation_z(f64::from(tick) * 0.01);
        let target = Target { up: axes * DVec3::Y, track: Track::Lane(axes * DVec3::X), ..standing(DVec3::ZERO) };
        assert!(frame(&mut rig, &target).horizon.abs_diff_eq(DQuat::IDENTITY, 1e-9));
    }
}

#[test]
fn back_at_world_up_the_azimuth_is_the_worlds() {
    let mut rig = Rig::new(Kind::FollowOrbit);
    for up in [DVec3::Y, DVec3::X, DVec3::Z, DVec3::Y] {
        frame(&mut rig, &Target { up, dt: 10.0, ..standing(DVec3::ZERO) });
    }
    assert_eq!(rig.settled_view().horizon, DQuat::IDENTITY);
    assert!((rig.orbit.azimuth_degrees.abs() - 90.0).abs() < 1e-6, "{:?}", rig.orbit);
}

#[test]
fn a_blend_between_any_two_ups_is_smooth_from_end_to_end() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let [from, to] =
            [(); 2].map(|()| View { horizon: any_rotation(&mut rng), ..Rig::new(Kind::Side).view_of(DVec3::ZERO) });
        let (mut blend, mut last) = (Blend::new(1.0), from);
        for _ in 0..101 {
            let view = blend.between(&from, &to);
            assert!(view.rotation().angle_between(last.rotation()) < 0.1);
            blend.advance(0.01);
            last = view;
        }
        assert!(last.eye().abs_diff_eq(to.eye(), 1e-6));
    }
}

#[test]
fn a_sudden_change_of_up_is_taken_up_with_no_jerk() {
    for angle in [0.2, 1.0, FRAC_PI_2, PI] {
        let (mut rig, target) = (Rig::new(Kind::FollowOrbit), Target { dt: 1.0 / 60.0, ..standing(DVec3::ZERO) });
        let (mut last, mut last_turn) = (frame(&mut rig, &target).rotation(), 0.0);
        for _ in 0..60 {
            let now = frame(&mut rig, &Target { up: DQuat::from_rotation_z(angle) * DVec3::Y, ..target }).rotation();
            let turn = now.angle_between(last);
            assert!((turn - last_turn).abs() < 0.01 * angle, "{angle}: {last_turn} and then {turn}");
            (last, last_turn) = (now, turn);
        }
    }
}
