use super::*;
use crate::stick::{Bearings, HeadingLatch, Steer};

/// A full push, clockwise from straight ahead.
fn stick(degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians()).rotate(DVec2::NEG_Y)
}

fn under(azimuth: f64, latched: bool) -> Bearings {
    let camera = View { azimuth, polar: 1.2, ..View::default() }.rotation();
    Bearings { camera, latched, up: DVec3::Y, track: Track::Free, lane: None }
}

fn way(latch: &mut HeadingLatch, stick: DVec2, bearings: &Bearings) -> DVec3 {
    match latch.read(stick, bearings) {
        Steer::Free(way) => way,
        Steer::Side(push) => bearings.track.forward(bearings.up).unwrap() * push.x,
    }
}

/// Whether a push was read at `expected`, under a camera at `azimuth`.
fn reads_at(latch: &mut HeadingLatch, push: DVec2, azimuth: f64, latched: bool, expected: f64) -> bool {
    let wanted = DQuat::from_rotation_y(expected) * dvec3(push.x, 0.0, push.y);
    way(latch, push, &under(azimuth, latched)).abs_diff_eq(wanted, 1e-9)
}

#[test]
fn a_heading_is_read_again_past_30_degrees_from_the_start_or_after_a_release() {
    let latch = &mut HeadingLatch::default();
    assert!(reads_at(latch, stick(170.0), 1.0, true, 1.0));
    assert!(reads_at(latch, stick(185.0), 2.0, true, 1.0));
    assert!(reads_at(latch, stick(199.9) * 0.3, 2.0, true, 1.0));
    assert!(reads_at(latch, stick(200.1), 2.0, true, 2.0));
    assert!(reads_at(latch, DVec2::ZERO, 2.5, true, 0.0));
    assert!(reads_at(latch, stick(200.1), 3.0, true, 3.0));
}

#[test]
fn a_live_heading_is_held_over_a_cut_until_the_stick_turns() {
    let latch = &mut HeadingLatch::default();
    assert!(reads_at(latch, stick(0.0), 1.0, false, 1.0) && reads_at(latch, stick(0.0), 1.5, false, 1.5));
    latch.hold();
    assert!(reads_at(latch, stick(0.0), 3.0, false, 1.5));
    assert!(reads_at(latch, stick(45.0), 3.0, false, 3.0) && reads_at(latch, stick(45.0), 3.1, false, 3.1));
}

#[test]
fn any_tilt_of_the_camera_reads_alike() {
    for polar in (0..=18).map(|step| f64::from(step) * PI / 18.0) {
        let bearings =
            Bearings { camera: View { azimuth: FRAC_PI_2, polar, ..View::default() }.rotation(), ..under(0.0, false) };
        assert!(
            way(&mut HeadingLatch::default(), dvec2(3.0, -4.0), &bearings).abs_diff_eq(dvec3(-0.8, 0.0, -0.6), 1e-9)
        );
    }
}

#[test]
fn the_chase_camera_spirals_only_without_the_latch() {
    let [latched, live] = [true, false].map(|latched| {
        let (mut rig, mut latch, mut target) = (Rig::new(Kind::Chase), HeadingLatch::default(), standing(DVec3::ZERO));
        let turns = (0..240).map(|_| {
            let (before, azimuth) = (target.forward(), frame(&mut rig, &target).azimuth);
            target.stand(DVec3::Y, way(&mut latch, stick(20.0), &under(azimuth, latched)));
            before.angle_between(target.forward()).to_degrees()
        });
        turns.sum::<f64>()
    });
    assert!((latched - 20.0).abs() < 1e-3 && live > 150.0, "{latched} and {live}");
}

#[test]
fn a_held_push_runs_a_great_circle_under_any_camera() {
    let mut rng = fastrand::Rng::with_seed(1);
    for kind in [None, Some(Kind::Chase), Some(Kind::FollowOrbit), Some(Kind::Side)].repeat(20) {
        let (fixed, push) = (any_rotation(&mut rng), stick(rng.f64() * 360.0));
        let (mut latch, mut rig) = (HeadingLatch::default(), kind.map(Rig::new));
        let mut target = Target { up: within(&mut rng, 1.0).normalize(), ..standing(DVec3::ZERO) };
        let mut first_axis = None;
        for _ in 0..1000 {
            let camera = rig.as_mut().map_or(fixed, |rig| frame(rig, &target).rotation());
            let bearings = Bearings { camera, latched: kind == Some(Kind::Chase), up: target.up, ..under(0.0, false) };
            let way = way(&mut latch, push, &bearings);
            let axis = target.up.cross(way);
            assert!(axis.abs_diff_eq(*first_axis.get_or_insert(axis), 1e-4) && axis.is_normalized(), "{kind:?}");
            target.up = (target.up + way * 0.014).normalize();
            target.stand(target.up, way);
        }
    }
}

#[test]
fn on_a_planet_turning_the_camera_turns_a_live_push() {
    let mut latch = HeadingLatch::default();
    for tick in 0..500 {
        let axes = DQuat::from_rotation_x(f64::from(tick) * 0.01) * DQuat::from_rotation_y(f64::from(tick) * 0.02);
        let bearings = Bearings { camera: axes * under(0.0, false).camera, up: axes * DVec3::Y, ..under(0.0, false) };
        assert!(way(&mut latch, stick(0.0), &bearings).abs_diff_eq(axes * DVec3::NEG_Z, 1e-3));
    }
}

#[test]
fn a_push_goes_straight_on_when_gravity_turns_over() {
    let mut rng = fastrand::Rng::with_seed(2);
    for track in [Track::Free, Track::Plane(DVec3::Z), Track::Lane(DVec3::X)].repeat(20) {
        let (push, floor) = (stick(rng.f64() * 360.0), Bearings { track, ..under(0.0, rng.bool()) });
        let ceiling = Bearings { up: DVec3::NEG_Y, ..floor };
        let rolled = Bearings { camera: DQuat::from_rotation_z(PI) * floor.camera, ..ceiling };
        let mut latch = HeadingLatch::default();
        let first = way(&mut latch, push, &floor);
        for bearings in [ceiling, rolled, rolled, floor] {
            assert!(way(&mut latch, push, &bearings).abs_diff_eq(first, 1e-9), "{track:?}");
        }
        assert!(way(&mut HeadingLatch::default(), push, &ceiling).abs_diff_eq(first, 1e-9), "a new push, seen upright");
    }
    let ceiling = Bearings { up: DVec3::NEG_Y, track: Track::Plane(DVec3::Z), ..under(0.0, false) };
    assert_eq!(HeadingLatch::default().read(DVec2::NEG_Y, &ceiling), Steer::Side(DVec2::Y), "up is toward its feet");
}

#[test]
fn on_a_lane_a_held_push_goes_all_the_way_round_and_a_new_one_follows_the_picture() {
    let mut latch = HeadingLatch::default();
    for angle in (0..700).map(|tick| f64::from(tick) * 0.01) {
        let bearings = Bearings { track: Track::Lane(DQuat::from_rotation_y(angle) * DVec3::X), ..under(0.0, false) };
        assert_eq!(latch.read(DVec2::X, &bearings), Steer::Side(DVec2::X));
        let sign = if libm::cos(angle) < -0.5 { -1.0 } else { 1.0 };
        assert_eq!(HeadingLatch::default().read(DVec2::X, &bearings), Steer::Side(DVec2::X * sign));
    }
}

#[test]
fn a_held_push_turns_back_with_its_lane_but_runs_on_into_another() {
    let on = |lane, forward| Bearings { track: Track::Lane(forward), lane: Some(lane), ..under(0.0, false) };
    for (next, expected) in [(1, DVec3::NEG_X), (2, DVec3::X)] {
        let mut latch = HeadingLatch::default();
        way(&mut latch, DVec2::X, &on(1, DVec3::X));
        assert_eq!(way(&mut latch, DVec2::X, &on(next, DVec3::NEG_X)), expected);
    }
}

#[test]
fn a_held_push_leaves_a_lane_in_the_direction_that_it_was_running_in() {
    let mut latch = HeadingLatch::default();
    for angle in (0..=100).map(|tick| f64::from(tick) * 0.01 * FRAC_PI_2) {
        let track = Track::Lane(DQuat::from_rotation_y(angle) * DVec3::X);
        latch.read(DVec2::X, &Bearings { track, lane: Some(1), ..under(0.0, false) });
    }
    assert!(way(&mut latch, DVec2::X, &under(0.0, false)).abs_diff_eq(DVec3::NEG_Z, 1e-9));
}
