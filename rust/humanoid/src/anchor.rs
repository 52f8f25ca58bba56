//! Moves a clip to meet the ledge, wall or water that its pose is at, which a body of another build would miss.

use glam::{DQuat, DVec3};

use super::Bone::{self, *};
use super::in_place::{carriers, carry};
use super::rig::Posture;
use super::{Clip, Rig};

/// In metres, from a wrist to the edge that the hand is over.
const WRIST: f64 = 0.05;
/// In metres, from a wrist to the wall that the hand points at.
const HAND: f64 = 0.11;
/// The share of a floating capsule's height at which the neck is, just above the surface.
const NECK_AFLOAT: f64 = 0.7;
/// In leg lengths. Hands that are less than this beyond the shoulders are not reaching for anything.
const MIN_REACH: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Ledge,
    /// It starts on a ledge, and the move dies away by the clip's end.
    OffLedge,
    Wall,
    Water,
}

impl Anchor {
    pub fn of(pose: &str) -> Option<Self> {
        match pose {
            "hang" => Some(Self::Ledge),
            "mantle" => Some(Self::OffLedge),
            "wall_slide" | "climb" => Some(Self::Wall),
            "swim" | "tread" => Some(Self::Water),
            _ => None,
        }
    }

    /// Where the wrists or the neck belong on a character with this capsule, which faces -Z.
    pub fn place(self, radius: f64, height: f64) -> DVec3 {
        match self {
            Self::Ledge | Self::OffLedge => DVec3::new(0.0, height - WRIST, WRIST - radius),
            Self::Wall => DVec3::Z * (HAND - radius),
            Self::Water => DVec3::Y * height * NECK_AFLOAT,
        }
    }

    /// Moves `clip` to meet `place`, given in the skeleton's space. Returns the joints that it changed.
    pub fn fit(self, rig: &Rig, clip: &mut Clip, place: DVec3) -> Vec<usize> {
        let frames = if self == Self::OffLedge { 1 } else { clip.frames };
        let postures: Vec<_> = (0..frames).map(|frame| rig.posture(&rig.skeleton().at_frame(clip, frame))).collect();
        let hands = mean(&postures, [LeftHand, RightHand]);
        let (reach, place) = (hands - mean(&postures, [LeftUpperArm, RightUpperArm]), rig.to_body(place));
        let shift = match self {
            Self::Ledge | Self::OffLedge if reach.y > MIN_REACH => (place - hands).with_x(0.0),
            Self::Wall if reach.z > MIN_REACH => DVec3::Z * (place - hands),
            Self::Water => DVec3::Y * (place - mean(&postures, [Head, Head])),
            _ => return Vec::new(),
        };
        let share = |frame| if self == Self::OffLedge { 1.0 - clip.progress(frame) } else { 1.0 };
        let moves: Vec<_> =
            (0..clip.frames).map(|frame| (DQuat::IDENTITY, rig.to_skeleton(shift) * share(frame))).collect();
        let joints = carriers(rig);
        carry(rig.skeleton(), clip, &joints, &moves);
        joints
    }
}

fn mean(postures: &[Posture], [a, b]: [Bone; 2]) -> DVec3 {
    postures.iter().map(|it| it.positions[a].midpoint(it.positions[b])).sum::<DVec3>() / postures.len() as f64
}
