//! Humanoids as different tools save them, and clips for them.

use foothold_humanoid::Bone::{self, *};
use foothold_humanoid::{BoneMap, Clip, Joint, Local, Rig, Skeleton};
use foothold_sim::glam::{DQuat, DVec3};

pub const LIMBS: [(Bone, Bone); 8] = [
    (LeftUpperLeg, LeftLowerLeg),
    (LeftLowerLeg, LeftFoot),
    (RightUpperLeg, RightLowerLeg),
    (RightLowerLeg, RightFoot),
    (LeftUpperArm, LeftLowerArm),
    (LeftLowerArm, LeftHand),
    (RightUpperArm, RightLowerArm),
    (RightLowerArm, RightHand),
];

/// The default is a T-pose in metres that faces +Z, with no rest rotations.
pub struct Make {
    /// Turns the whole body in its skeleton's space.
    pub axes: DQuat,
    pub unit: f64,
    pub thigh: f64,
    pub shin: f64,
    /// Radians below the horizontal.
    pub arm_droop: f64,
    /// Seeds random rest rotations.
    pub twist: Option<u64>,
    pub without: Vec<Bone>,
    /// Bones that hang from the root, as Rigify's limbs do.
    pub detached: Vec<Bone>,
}

impl Default for Make {
    fn default() -> Self {
        let axes = DQuat::IDENTITY;
        Self { axes, unit: 1.0, thigh: 0.4, shin: 0.4, arm_droop: 0.0, twist: None, without: vec![], detached: vec![] }
    }
}

impl Make {
    fn offset(&self, bone: Bone) -> Option<DVec3> {
        let arm = DVec3::new(libm::cos(self.arm_droop), -libm::sin(self.arm_droop), 0.0);
        let offset = match bone.name().trim_start_matches("Left").trim_start_matches("Right") {
            "Hips" => DVec3::Y * (self.thigh + self.shin + 0.15),
            "Spine" | "Chest" | "UpperChest" | "Neck" | "Head" => DVec3::Y * 0.12,
            "UpperLeg" => DVec3::new(0.1, -0.05, 0.0),
            "LowerLeg" => DVec3::NEG_Y * self.thigh,
            "Foot" => DVec3::NEG_Y * self.shin,
            "Toes" => DVec3::new(0.0, -0.08, 0.12),
            "Shoulder" => DVec3::new(0.05, 0.08, 0.0),
            "UpperArm" => DVec3::X * 0.1,
            "LowerArm" | "Hand" => arm * 0.27,
            _ => return None,
        };
        Some(if bone.name().starts_with("Right") { offset.with_x(-offset.x) } else { offset })
    }

    pub fn rig(&self) -> Rig {
        let mut rng = self.twist.map(fastrand::Rng::with_seed);
        let mut twist = || rng.as_mut().map_or(DQuat::IDENTITY, |rng| random_turn(rng, 3.0));
        let mut placed = vec![(DVec3::ZERO, twist())];
        let rest = Local { translation: DVec3::ZERO, rotation: placed[0].1, scale: DVec3::ONE };
        let mut joints = vec![Joint { name: "Root".into(), parent: None, rest }];
        let mut map = BoneMap::default();
        for &bone in Bone::ALL.iter().filter(|&&bone| self.offset(bone).is_some() && !self.without.contains(&bone)) {
            let place: DVec3 = bone.ancestors().chain([bone]).filter_map(|bone| self.offset(bone)).sum();
            let (position, rotation) = (self.axes * place * self.unit, twist());
            let parent =
                bone.ancestors().find_map(|it| map[it]).filter(|_| !self.detached.contains(&bone)).unwrap_or(0);
            let back = placed[parent].1.inverse();
            let rest = Local { translation: back * (position - placed[parent].0), rotation: back * rotation, ..rest };
            map[bone] = Some(joints.len());
            joints.push(Joint { name: bone.name().into(), parent: Some(parent), rest });
            placed.push((position, rotation));
        }
        Rig::new(Skeleton::new(joints), map).unwrap()
    }

    /// Where a bone is at one frame, in metres and facing +Z.
    pub fn at(&self, rig: &Rig, clip: &Clip, frame: usize, bone: Bone) -> DVec3 {
        self.axes.inverse() * rig.skeleton().positions(clip, frame)[rig.map()[bone].unwrap()] / self.unit
    }
}

pub fn random_turn(rng: &mut fastrand::Rng, most: f64) -> DQuat {
    DQuat::from_scaled_axis((DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * most)
}

pub fn random_make(rng: &mut fastrand::Rng) -> Make {
    let quarter = std::f64::consts::FRAC_PI_2;
    let some = |rng: &mut fastrand::Rng, bones: &[Bone]| bones.iter().copied().filter(|_| rng.bool()).collect();
    Make {
        axes: DQuat::from_rotation_x(quarter * f64::from(rng.u8(..4)))
            * DQuat::from_rotation_y(quarter * f64::from(rng.u8(..4))),
        unit: [1.0, 100.0, 0.01][rng.usize(..3)],
        thigh: 0.2 + 0.3 * rng.f64(),
        shin: 0.2 + 0.3 * rng.f64(),
        arm_droop: 1.3 * rng.f64(),
        twist: Some(rng.u64(..)),
        without: some(rng, &[Chest, UpperChest, Neck, LeftShoulder, RightShoulder, LeftToes, RightToes]),
        detached: some(rng, &[LeftUpperLeg, RightFoot, LeftUpperArm]),
    }
}

/// A one-second clip of the default body. `hips` gives their offset from rest, and `turn` each bone's rotation.
pub fn clip(hips: impl Fn(f64) -> DVec3, mut turn: impl FnMut(Bone, f64) -> DQuat) -> (Rig, Clip) {
    let rig = Make::default().rig();
    let mut clip = Clip::new(rig.skeleton(), 1.0, 31);
    let times: Vec<f64> = (0..clip.frames).map(|frame| clip.progress(frame)).collect();
    for (bone, joint) in rig.map().pairs() {
        clip.tracks[joint].rotations = times.iter().map(|&time| turn(bone, time)).collect();
        if bone == Hips {
            let rest = rig.skeleton().joints()[joint].rest.translation;
            clip.tracks[joint].translations = times.iter().map(|&time| rest + hips(time)).collect();
        }
    }
    (rig, clip)
}

/// Falls `drop` metres in its first fifth, then crouches with its feet flat, deepest at 0.6 s.
pub fn landing(drop: f64) -> (Rig, Clip) {
    let bend = |time: f64| (1.0 - ((time - 0.6) / 0.4).abs()).max(0.0);
    crouching(bend, |time| drop * (1.0 - time * 5.0).max(0.0))
}

/// Bends its hips by `bend` radians with its feet flat, `lift` metres above the floor.
pub fn crouching(bend: impl Fn(f64) -> f64, lift: impl Fn(f64) -> f64) -> (Rig, Clip) {
    clip(
        |time| DVec3::Y * (lift(time) - 0.8 * (1.0 - libm::cos(bend(time)))),
        |bone, time| match bone {
            LeftUpperLeg | RightUpperLeg | LeftFoot | RightFoot => DQuat::from_rotation_x(-bend(time)),
            LeftLowerLeg | RightLowerLeg => DQuat::from_rotation_x(2.0 * bend(time)),
            _ => DQuat::IDENTITY,
        },
    )
}
