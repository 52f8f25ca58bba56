use foothold_humanoid::Bone::*;
use foothold_humanoid::in_place::{fit, fit_hips};
use foothold_humanoid::{Anchor, retarget};
use foothold_sim::Pose;
use foothold_sim::glam::{DQuat, DVec3};

use crate::bodies::{Make, clip, crouching, landing, random_make};

#[test]
fn a_landing_loses_its_fall_and_keeps_its_crouch() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let make = random_make(&mut rng);
        let rig = make.rig();
        let [mut fallen, grounded] = [0.8, 0.0].map(landing).map(|(source, clip)| retarget(&source, &clip, &rig));
        assert!(make.at(&rig, &fallen, 0, LeftFoot).y > 0.4);
        fit(&rig, &mut fallen, Some(Pose::Land));
        for (frame, bone) in
            (0..grounded.frames).flat_map(|frame| [Hips, RightFoot, LeftHand].map(|bone| (frame, bone)))
        {
            assert!(make.at(&rig, &fallen, frame, bone).abs_diff_eq(make.at(&rig, &grounded, frame, bone), 1e-6));
        }
        assert!(make.at(&rig, &fallen, 18, Hips).y < make.at(&rig, &fallen, 0, Hips).y - 0.15);
    }
}

#[test]
fn a_landing_that_rolls_onto_its_back_is_not_pushed_through_the_floor() {
    let on_back =
        |bone, _| DQuat::from_rotation_x(if matches!(bone, Hips | LeftUpperLeg | RightUpperLeg) { -1.5 } else { 0.0 });
    let (rig, mut clip) = clip(|_| DVec3::Y * -0.8, on_back);
    fit(&rig, &mut clip, Some(Pose::Land));
    assert!(Make::default().at(&rig, &clip, 5, Hips).y > 0.09);
}

#[test]
fn hips_alone_are_kept_from_rising() {
    let (rig, mut clip) = landing(0.8);
    fit_hips(rig.skeleton(), rig.map()[Hips].unwrap(), DVec3::Y, &mut clip, Some(Pose::Land));
    let height = |frame| Make::default().at(&rig, &clip, frame, Hips).y;
    assert!((height(0) - 0.95).abs() < 1e-9 && height(18) < 0.6);
}

#[test]
fn a_jump_loses_its_rise_and_its_travel() {
    let (rig, mut clip) =
        clip(|time| DVec3::new(0.0, 4.0 * time * (1.0 - time), 3.0 * time * time), |_, _| DQuat::IDENTITY);
    fit(&rig, &mut clip, Some(Pose::RunJump));
    assert!(Make::default().at(&rig, &clip, 15, Hips).abs_diff_eq(DVec3::Y * 0.95, 1e-9));
}

#[test]
fn a_run_that_travels_stays_put_and_tells_its_speed() {
    let (rig, mut clip) = clip(|time| DVec3::Z * 4.0 * time, |_, _| DQuat::IDENTITY);
    assert!(fit(&rig, &mut clip, Some(Pose::Run)).stride.unwrap().abs_diff_eq(DVec3::Z * 4.0, 1e-9));
    assert!(Make::default().at(&rig, &clip, 30, Hips).z.abs() < 1e-9);
}

#[test]
fn a_run_in_place_is_left_alone_and_its_feet_tell_its_speed() {
    // Stiff legs 0.8 m long that swing at 2 radians a second.
    let swing = |time: f64| 0.5 - 2.0 * (time - 0.5).abs();
    let legs = |bone, time| match bone {
        LeftUpperLeg | RightFoot => DQuat::from_rotation_x(swing(time)),
        RightUpperLeg | LeftFoot => DQuat::from_rotation_x(-swing(time)),
        _ => DQuat::IDENTITY,
    };
    // One frame dips through the floor.
    let (rig, mut clip) = clip(|time| DVec3::Y * if time == 0.5 { -0.2 } else { 0.0 }, legs);
    let fitted = fit(&rig, &mut clip, Some(Pose::Run));
    assert!(fitted.changed.is_empty());
    assert!((fitted.stride.unwrap().z - 1.6).abs() < 0.05);
}

#[test]
fn a_turn_loses_its_turn() {
    let (rig, mut clip) =
        clip(|_| DVec3::ZERO, |bone, time| DQuat::from_rotation_y(if bone == Hips { 3.5 * time } else { 0.0 }));
    fit(&rig, &mut clip, Some(Pose::TurnLeft));
    for frame in 0..clip.frames {
        assert!((Make::default().at(&rig, &clip, frame, LeftUpperLeg).x - 0.1).abs() < 1e-6);
    }
}

#[test]
fn a_clip_that_faces_backward_is_turned_round() {
    let backward = |bone, _| DQuat::from_rotation_y(if bone == Hips { 3.0 } else { 0.0 });
    let (rig, mut clip) = clip(|time| DVec3::NEG_Z * 4.0 * time, backward);
    assert!(fit(&rig, &mut clip, Some(Pose::Run)).stride.unwrap().abs_diff_eq(DVec3::Z * 4.0, 1e-9));
    assert!(Make::default().at(&rig, &clip, 9, LeftHand).x > 0.6);
}

#[test]
fn a_jump_is_played_from_its_take_off_to_its_touch_down() {
    let peak = |time: f64, middle: f64, half: f64| (1.0 - ((time - middle) / half).abs()).max(0.0);
    let mut rng = fastrand::Rng::with_seed(5);
    for (rise, lands) in [(0.0, 0.0), (0.0, 1.0), (0.6, 0.0), (0.6, 1.0)] {
        let bend = |time| peak(time, 0.15, 0.15) + lands * peak(time, 0.85, 0.15);
        let (source, jump) = crouching(bend, |time| rise * peak(time, 0.5, 0.2));
        let rig = random_make(&mut rng).rig();
        let span = fit(&rig, &mut retarget(&source, &jump, &rig), Some(Pose::Jump)).airborne.unwrap();
        assert!((0.2..=0.3).contains(&span.start), "{span:?}");
        assert!(if lands > 0.0 { (0.7..=0.8).contains(&span.end) } else { span.end == 1.0 }, "{span:?}");
        let hips = source.map()[Hips].unwrap();
        let by_hips = fit_hips(source.skeleton(), hips, DVec3::Y, &mut jump.clone(), Some(Pose::Jump)).airborne;
        assert!((0.2..=0.3).contains(&by_hips.unwrap().start));
    }
}

#[test]
fn a_tuck_is_not_a_crouch() {
    let bend = |time: f64| 1.0 - (2.0 * time - 1.0).abs();
    let (rig, mut tuck) = crouching(bend, |time| 0.8 * (1.0 - libm::cos(bend(time))));
    assert_eq!(fit(&rig, &mut tuck, Some(Pose::Jump)).airborne, None);
}

#[test]
fn a_climb_loses_its_rise() {
    let (rig, mut clip) = clip(|time| DVec3::Y * time, |_, _| DQuat::IDENTITY);
    fit(&rig, &mut clip, None);
    assert!(Make::default().at(&rig, &clip, 30, Hips).abs_diff_eq(DVec3::Y * 0.95, 1e-9));
}

#[test]
fn any_body_hangs_with_its_hands_on_the_ledge() {
    let arms_up = |bone, _| match bone {
        LeftUpperArm => DQuat::from_rotation_z(1.4),
        RightUpperArm => DQuat::from_rotation_z(-1.4),
        _ => DQuat::IDENTITY,
    };
    let (source, hang) = clip(|_| DVec3::ZERO, arms_up);
    let (mut rng, grip) = (fastrand::Rng::with_seed(6), DVec3::new(0.0, 1.76, 0.31));
    for lets_go in [false, true].repeat(10) {
        let make = random_make(&mut rng);
        let rig = make.rig();
        let before = retarget(&source, &hang, &rig);
        let mut after = before.clone();
        if lets_go { Anchor::OffLedge } else { Anchor::Ledge }.fit(&rig, &mut after, make.axes * grip * make.unit);
        let hand = |clip, frame| make.at(&rig, clip, frame, LeftHand).with_x(0.0);
        assert!(hand(&after, 0).abs_diff_eq(grip, 1e-6));
        assert!(hand(&after, 30).abs_diff_eq(if lets_go { hand(&before, 30) } else { grip }, 1e-6));
    }
    let (rig, mut standing) = landing(0.0);
    assert!(Anchor::Ledge.fit(&rig, &mut standing, grip).is_empty());
}

#[test]
fn a_swimmer_is_moved_to_the_surface_and_a_climber_to_the_wall() {
    let arms_ahead = |bone, _| match bone {
        LeftUpperArm => DQuat::from_rotation_y(-1.4),
        RightUpperArm => DQuat::from_rotation_y(1.4),
        _ => DQuat::IDENTITY,
    };
    let (rig, reaching) = clip(|_| DVec3::ZERO, arms_ahead);
    for (anchor, bone, axis) in [(Anchor::Water, Head, DVec3::Y), (Anchor::Wall, LeftHand, DVec3::Z)] {
        let (mut moved, place) = (reaching.clone(), DVec3::new(0.0, 1.2, 0.3));
        anchor.fit(&rig, &mut moved, place);
        let [before, after] = [&reaching, &moved].map(|clip| Make::default().at(&rig, clip, 9, bone));
        assert!(after.abs_diff_eq(before + axis * (place - before), 1e-9));
    }
}
