use foothold_humanoid::Bone::*;
use foothold_humanoid::sides::{is_mirrored, swapped};
use foothold_humanoid::{Rig, Skeleton};
use foothold_sim::glam::DVec3;

use crate::bodies::{Make, landing, random_make};

fn mirrored(rig: &Rig) -> Rig {
    Rig::new(rig.skeleton().clone(), swapped(rig.map())).unwrap()
}

#[test]
fn toes_tell_which_side_is_which() {
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..30 {
        let rig = Make { without: vec![], ..random_make(&mut rng) }.rig();
        assert!(!is_mirrored(&rig, || None));
        assert!(is_mirrored(&mirrored(&rig), || None));
    }
}

#[test]
fn without_toes_the_knees_tell_but_a_bird_is_believed() {
    let rig = Make { without: vec![LeftToes, RightToes], ..Make::default() }.rig();
    let bent = |ahead: f64| {
        let mut joints = rig.skeleton().joints().to_vec();
        for (bone, sign) in [(LeftLowerLeg, 1.0), (RightLowerLeg, 1.0), (LeftFoot, -1.0), (RightFoot, -1.0)] {
            joints[rig.map()[bone].unwrap()].rest.translation += DVec3::Z * ahead * sign;
        }
        Rig::new(Skeleton::new(joints), *rig.map()).unwrap()
    };
    assert!(is_mirrored(&mirrored(&bent(0.02)), || None));
    assert!(!is_mirrored(&mirrored(&bent(0.0)), || None));
    assert!(!is_mirrored(&bent(-0.2), || None));
    let (source, crouch) = landing(0.0);
    assert!(is_mirrored(&mirrored(&rig), || Some(foothold_humanoid::retarget(&source, &crouch, &rig))));
}
