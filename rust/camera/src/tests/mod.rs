mod any_up;
mod groups;
mod obstacles;
mod pushes;

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec2, DVec3, dvec2, dvec3};

use super::*;

const WIDE: Lens = Lens {
    window: Rect { min: dvec2(-1.36, -0.77), max: dvec2(1.36, 0.77) },
    orthographic: false,
    near: 0.05,
    far: 4000.0,
};
const FLAT: Lens = Lens { window: Rect { min: dvec2(-8.0, -4.5), max: dvec2(8.0, 4.5) }, orthographic: true, ..WIDE };

fn standing(feet: DVec3) -> Target {
    Target { feet, on_floor: true, head: (1.45, 0.35), dt: 1.0 / 60.0, ..Target::default() }
}

fn frame(rig: &mut Rig, target: &Target) -> View {
    rig.follow(target.into(), &Look::default(), &WIDE, target.dt, |_, _, _| 1.0)
}

fn within(rng: &mut fastrand::Rng, size: f64) -> DVec3 {
    (dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * size
}

fn any_rotation(rng: &mut fastrand::Rng) -> DQuat {
    DQuat::from_axis_angle(within(rng, 1.0).normalize(), rng.f64() * PI)
}

fn side(change: impl FnOnce(&mut FramingSettings)) -> Rig {
    let mut rig = Rig::new(Kind::Side);
    change(&mut rig.settings.framing);
    frame(&mut rig, &standing(DVec3::ZERO));
    rig
}

#[test]
fn a_view_survives_the_trip_through_a_pose() {
    for polar in [0.0, 0.3, FRAC_PI_2, 3.0] {
        let roll = if polar == 0.0 { 0.0 } else { 0.4 };
        let view = View { aim: dvec3(1.0, 2.0, 3.0), azimuth: -2.0, polar, roll, distance: 5.0, ..View::default() };
        let back = View::from_pose(view.eye(), view.rotation(), 5.0);
        assert!(back.aim.distance(view.aim) < 1e-9 && (back.azimuth + 2.0).abs() < 1e-9, "{back:?}");
        assert!((back.polar - polar).abs() < 1e-9 && (back.roll - roll).abs() < 1e-9, "{back:?}");
    }
}

#[test]
fn the_path_is_the_same_at_any_frame_rate() {
    let path = |kind, rate: u32| {
        let mut rig = Rig::new(kind);
        let framing = &mut rig.settings.framing;
        framing.damping = 0.3;
        if kind == Kind::Side {
            (framing.dead_zone, framing.look_ahead) = (DVec2::ONE, 2.0);
        }
        let eyes = (0..=rate * 3).map(|count| {
            let time = f64::from(count) / f64::from(rate);
            let feet = dvec3(5.0 * time.min(2.0), libm::sin(time * 2.0), 0.0);
            frame(
                &mut rig,
                &Target {
                    rotation: DQuat::from_rotation_y(-time.min(1.0) * 2.0),
                    dt: 1.0 / f64::from(rate),
                    ..standing(feet)
                },
            )
            .eye()
        });
        eyes.step_by(rate as usize / 6).collect::<Vec<_>>()
    };
    for kind in [Kind::Side, Kind::Chase] {
        for rate in [30, 60, 144] {
            let worst = path(kind, rate).iter().zip(path(kind, 240)).map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
            assert!(worst < 0.003, "{kind:?} at {rate} frames a second strays {worst} m");
        }
    }
}

#[test]
fn damping_trails_by_its_seconds_under_uneven_frames() {
    let (mut rig, mut rng, mut x) = (side(|it| it.damping = 0.2), fastrand::Rng::with_seed(2), 0.0);
    for count in 0..600 {
        let dt = 0.004 + rng.f64() * 0.03;
        x += 5.0 * dt;
        let aim = frame(&mut rig, &Target { dt, ..standing(DVec3::X * x) }).aim;
        assert!(count < 300 || (x - aim.x - 1.0).abs() < 1e-6);
    }
}

#[test]
fn the_dead_zone_is_dragged_by_its_edge_and_depth_is_followed() {
    let mut rig = side(|it| it.dead_zone = dvec2(2.0, 1.0));
    assert_eq!(frame(&mut rig, &standing(dvec3(0.75, 0.25, 3.0))).aim, dvec3(0.0, 1.0, 3.0));
    assert_eq!(frame(&mut rig, &standing(dvec3(3.0, -2.0, 0.0))).aim, dvec3(2.0, -0.5, 0.0));
    assert_eq!(frame(&mut rig, &standing(dvec3(1.5, -1.5, 0.0))).aim, dvec3(2.0, -0.5, 0.0));
}

#[test]
fn the_aim_leads_the_way_the_target_faces() {
    let mut rig = side(|it| it.look_ahead = 2.0);
    let facing_right = Target { rotation: DQuat::from_rotation_y(-FRAC_PI_2), ..standing(DVec3::ZERO) };
    assert!(frame(&mut rig, &facing_right).aim.x < 0.1);
    assert!((frame(&mut rig, &Target { dt: 10.0, ..facing_right }).aim.x - 2.0).abs() < 1e-6);
}

#[test]
fn the_height_is_held_until_a_landing_a_fall_or_the_limit() {
    let height = |rig: &mut Rig, y, on_floor| frame(rig, &Target { on_floor, ..standing(DVec3::Y * y) }).aim.y - 1.0;
    let mut rig = side(|it| it.hold_height = true);
    assert_eq!(height(&mut rig, 1.2, false), 0.0);
    assert_eq!(height(&mut rig.clone(), -0.5, false), -0.5);
    assert_eq!(height(&mut rig.clone(), 5.0, false), 2.0);
    let landed: Vec<_> = (0..120).map(|_| height(&mut rig, 1.0, true)).collect();
    assert!(landed[0] < 0.1 && landed.is_sorted() && landed[119] > 0.999, "{landed:?}");
}

#[test]
fn a_step_is_spread_over_frames() {
    let mut rig = side(|_| {});
    let stepped = Target { stair_height: 0.5, ..standing(DVec3::Y * 0.5) };
    let heights: Vec<_> = (0..60).map(|_| frame(&mut rig, &stepped).aim.y - 1.0).collect();
    assert!(heights[0] < 0.1 && heights.is_sorted() && heights[59] > 0.499, "{heights:?}");
}

#[test]
fn the_frame_stays_inside_the_limits_or_centres_on_a_small_level() {
    for lens in [WIDE, FLAT] {
        for corner in [dvec2(-90.0, -90.0), dvec2(90.0, 90.0)] {
            let mut rig = side(|it| it.use_limits = true);
            let view = rig.follow((&standing(corner.extend(0.0))).into(), &Look::default(), &lens, 0.1, |_, _, _| 1.0);
            let (seen, limits) = (lens.frame_at_depth(view.eye(), view.rotation(), 0.0), rig.settings.framing.limits);
            let gap = if corner.x < 0.0 { seen.min - limits.min } else { seen.max - limits.max };
            assert!(gap.length() < 1e-6, "{seen:?}");
        }
    }
    let mut rig = side(|it| (it.use_limits, it.limits) = (true, Rect::around(DVec2::X * 7.0, DVec2::ONE)));
    assert!((frame(&mut rig, &standing(DVec3::ZERO)).aim.x - 7.0).abs() < 1e-9);
}

#[test]
fn the_chase_swings_the_short_way_and_waits_a_second_after_a_drag() {
    let mut rig = Rig::new(Kind::Chase);
    let target = Target { rotation: DQuat::from_rotation_y(170f64.to_radians()), dt: 0.3, ..standing(DVec3::ZERO) };
    frame(&mut rig, &target);
    rig.follow((&target).into(), &Look { drag: dvec2(-160.0, 40.0), ..Look::default() }, &WIDE, 0.3, |_, _, _| 1.0);
    let azimuths: Vec<_> = (0..4).map(|_| frame(&mut rig, &target).azimuth.to_degrees()).collect();
    assert!((azimuths[2] + 150.0).abs() < 1e-9, "{azimuths:?}");
    assert!((azimuths[3] - (-190.0 + 40.0 * libm::exp(-2.0 * 0.2))).abs() < 1e-9, "{azimuths:?}");
    assert_eq!(rig.orbit.polar_degrees, 60.0);
}

#[test]
fn the_player_stays_within_bounds() {
    let (mut orbit, settings) = (Rig::new(Kind::Chase).orbit, LookSettings { invert_y: true, ..Default::default() });
    let far = Look { stick: DVec2::Y, zoom: 1e3, ..Look::default() };
    orbit.turn(&settings, &far, 9.0);
    orbit.zoom(&settings, &far);
    assert_eq!((orbit.polar_degrees, orbit.distance), (100.0, 16.0));
}

#[test]
fn the_eye_moves_in_at_once_and_out_gently() {
    let (mut rig, target) = (Rig::new(Kind::FollowOrbit), standing(DVec3::ZERO));
    frame(&mut rig, &target);
    assert_eq!(rig.follow((&target).into(), &Look::default(), &WIDE, target.dt, |_, _, _| 0.25).distance, 1.5);
    let out: Vec<_> = (0..180).map(|_| frame(&mut rig, &target).distance).collect();
    assert!(out[0] < 1.8 && out.is_sorted() && out[179] > 5.99);
}

#[test]
fn one_finger_drags_and_two_pinch() {
    let mut gestures = Gestures::default();
    gestures.touch(3, DVec2::ZERO);
    gestures.slide(3, DVec2::X * 10.0, DVec2::X * 10.0);
    gestures.slide(0, DVec2::X * 500.0, DVec2::X * 500.0);
    assert_eq!(gestures.take(), Look { drag: DVec2::X * 10.0, gripped: true, ..Look::default() });
    gestures.touch(1, DVec2::X * 110.0);
    gestures.slide(1, DVec2::X * 210.0, DVec2::X * 100.0);
    let pinch = gestures.take();
    assert!(pinch.drag == DVec2::ZERO && (libm::exp(pinch.zoom) - 0.5).abs() < 1e-9);
}

#[test]
fn a_blend_keeps_its_distance_and_its_way_round() {
    let from = Rig::new(Kind::Side).view_of(DVec3::ZERO);
    let (mut blend, mut last) = (Blend::new(1.0), from);
    for count in 0..101 {
        let to = View { azimuth: wrap_angle(PI - 0.1 + f64::from(count) * 0.002), ..from };
        blend.advance(0.01);
        let view = blend.between(&from, &to);
        assert!(view.eye().distance(last.eye()) < 0.5 && (view.eye().length() - 9.0).abs() < 1e-9);
        last = view;
    }
    assert!(blend.is_finished() && (last.azimuth - PI - 0.1).abs() < 1e-9);
}

#[test]
fn a_shake_is_bounded_ends_and_ignores_the_frame_rate() {
    let mut slow = Shake::default();
    slow.start(0.3, 0.5);
    slow.start(0.01, 9.0);
    let mut fast = slow;
    let offsets: Vec<_> = (0..16).map(|_| slow.advance(1.0 / 30.0)).collect();
    for offset in &offsets {
        assert!((0..8).map(|_| fast.advance(1.0 / 240.0)).last().unwrap().abs_diff_eq(*offset, 1e-9));
        assert!(offset.abs().max_element() <= 0.3);
    }
    assert!(offsets[0].length() > 0.1 && offsets[15] == DVec2::ZERO);
}

#[test]
fn a_texel_is_a_whole_number_of_pixels() {
    let grid = TexelGrid { texels_per_meter: 16.0, pixels: dvec2(1153.0, 648.0) };
    assert_eq!(grid.fit(10.0, 648.0), 10.125);
    assert_eq!([10.125, 10.2, 50.0].map(|meters| grid.fit_at_least(meters, 648.0)), [10.125, 13.5, 50.0]);
    assert_eq!(grid.fit(500.0, 648.0), 40.5);
    assert_eq!(grid.centring(grid.pixels / 64.0), dvec2(0.5 / 64.0, 0.0));
    let view = View { aim: dvec3(0.04, -1.02, 0.3), polar: FRAC_PI_2, ..View::default() };
    assert!(grid.snap(view).aim.abs_diff_eq(dvec3(0.0625, -1.0, 0.3), 1e-12));
}

#[test]
fn the_clock_follows_ticks_unless_the_target_moves_between_them() {
    let mut clock = TargetClock::default();
    assert_eq!(clock.advance(DVec3::X, 0.01, 0.1), 0.1);
    assert_eq!(clock.advance(DVec3::X, 0.01, 0.0), 0.0);
    assert_eq!(clock.advance(DVec3::Y, 0.01, 0.0), 0.0);
    assert_eq!(clock.advance(DVec3::Z, 0.01, 0.0), 0.01);
    assert_eq!(clock.advance(DVec3::X, 0.01, 0.1), 0.01);
}
