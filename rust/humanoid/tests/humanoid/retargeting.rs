use foothold_humanoid::Bone::*;
use foothold_humanoid::{Rig, RigError, Skeleton, retarget};
use foothold_sim::glam::{DQuat, DVec3};

use crate::bodies::{LIMBS, Make, clip, landing, random_make, random_turn};

#[test]
fn limbs_point_as_the_sources_do_between_any_two_bodies() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..30 {
        let (source, clip) = clip(|time| DVec3::Z * time, |_, _| random_turn(&mut rng, 1.0));
        let (between, last) = (random_make(&mut rng).rig(), random_make(&mut rng));
        let target = last.rig();
        let result = retarget(&between, &retarget(&source, &clip, &between), &target);
        for (frame, (from, to)) in (0..clip.frames).step_by(10).flat_map(|frame| LIMBS.map(|limb| (frame, limb))) {
            let limb = |make: &Make, rig, clip| make.at(rig, clip, frame, to) - make.at(rig, clip, frame, from);
            let error = limb(&Make::default(), &source, &clip).angle_between(limb(&last, &target, &result));
            assert!(error < 1e-4, "{from:?} is {error} radians out");
        }
    }
}

#[test]
fn feet_stay_on_the_floor_through_a_crouch_on_any_legs() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (source, clip) = landing(0.0);
    for _ in 0..30 {
        let make = random_make(&mut rng);
        let rig = make.rig();
        let result = retarget(&source, &clip, &rig);
        for frame in 0..clip.frames {
            assert!((make.at(&rig, &result, frame, RightFoot).y - 0.1).abs() < 1e-6);
        }
    }
}

#[test]
fn the_hips_travel_in_leg_lengths() {
    let (source, clip) = clip(|time| DVec3::new(0.2, 0.4, 1.0) * time, |_, _| DQuat::IDENTITY);
    let axes = DQuat::from_rotation_y(std::f64::consts::PI);
    let make = Make { thigh: 0.25, shin: 0.15, unit: 100.0, axes, ..Make::default() };
    let rig = make.rig();
    let result = retarget(&source, &clip, &rig);
    let travel = make.at(&rig, &result, 30, Hips) - make.at(&rig, &result, 0, Hips);
    assert!(travel.abs_diff_eq(DVec3::new(0.1, 0.2, 0.5), 1e-9), "{travel}");
    assert!(rig.forward().abs_diff_eq(DVec3::NEG_Z, 1e-9));
}

#[test]
fn a_body_that_is_not_a_humanoid_says_why() {
    let rig = Make::default().rig();
    let with = |bone, joint| {
        let mut map = *rig.map();
        map[bone] = joint;
        Rig::new(rig.skeleton().clone(), map).unwrap_err()
    };
    assert_eq!(with(LeftFoot, None).to_string(), "it is not a humanoid: it has no LeftFoot bone");
    assert_eq!(with(Hips, Some(999)), RigError::Missing(vec!["Hips"]));
    assert_eq!(with(Spine, rig.map()[Hips]), RigError::Shared("Hips", "Spine"));
    for scale in [0.0, f64::NAN] {
        let mut joints = rig.skeleton().joints().to_vec();
        joints[0].rest.scale = DVec3::splat(scale);
        assert_eq!(Rig::new(Skeleton::new(joints), *rig.map()).unwrap_err(), RigError::Collapsed);
    }
}
