//! A tree of joints, and a clip of it sampled at even times.

use glam::{DAffine3, DQuat, DVec3};

/// A joint's transform in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Local,
}

/// Joints in any order.
#[derive(Clone, Debug)]
pub struct Skeleton {
    joints: Vec<Joint>,
    /// Parents first.
    order: Vec<usize>,
}

/// A joint's transform in the skeleton's space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placed {
    pub transform: DAffine3,
    pub rotation: DQuat,
}

impl Placed {
    pub fn child(&self, local: Local) -> Placed {
        let step = DAffine3::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
        Placed { transform: self.transform * step, rotation: self.rotation * local.rotation }
    }

    pub fn position(&self) -> DVec3 {
        self.transform.translation
    }
}

impl Skeleton {
    /// A joint that no root leads to is never posed.
    pub fn new(joints: Vec<Joint>) -> Self {
        let mut children = vec![Vec::new(); joints.len()];
        let mut order = Vec::with_capacity(joints.len());
        for (index, joint) in joints.iter().enumerate() {
            joint.parent.and_then(|parent| children.get_mut(parent)).unwrap_or(&mut order).push(index);
        }
        let mut next = 0;
        while let Some(&joint) = order.get(next) {
            order.extend(&children[joint]);
            next += 1;
        }
        Self { joints, order }
    }

    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Parents first.
    pub(super) fn order(&self) -> &[usize] {
        &self.order
    }

    /// `joint`, its parent, and so on to a root.
    pub(super) fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        let line = std::iter::successors(Some(joint), |&joint| self.joints.get(joint)?.parent);
        line.take(self.joints.len())
    }

    /// Whether `joint` is `ancestor` or hangs from it.
    pub fn is_under(&self, joint: usize, ancestor: usize) -> bool {
        self.lineage(joint).any(|joint| joint == ancestor)
    }

    pub(super) fn parent_in(&self, placed: &[Placed], joint: usize) -> Placed {
        self.joints[joint].parent.and_then(|parent| placed.get(parent).copied()).unwrap_or_default()
    }

    /// Places every joint. `local` is given each joint and its parent's place.
    pub(super) fn place(&self, mut local: impl FnMut(usize, &Placed) -> Local) -> Vec<Placed> {
        let mut placed = vec![Placed::default(); self.joints.len()];
        for &joint in &self.order {
            let parent = self.parent_in(&placed, joint);
            placed[joint] = parent.child(local(joint, &parent));
        }
        placed
    }

    pub(super) fn at_rest(&self) -> Vec<Placed> {
        self.place(|joint, _| self.joints[joint].rest)
    }

    pub(super) fn local_at(&self, clip: &Clip, joint: usize, frame: usize) -> Local {
        let (track, rest) = (&clip.tracks[joint], self.joints[joint].rest);
        Local {
            translation: track.translations.get(frame).copied().unwrap_or(rest.translation),
            rotation: track.rotations.get(frame).copied().unwrap_or(rest.rotation),
            scale: rest.scale,
        }
    }

    pub(super) fn at_frame(&self, clip: &Clip, frame: usize) -> Vec<Placed> {
        self.place(|joint, _| self.local_at(clip, joint, frame))
    }

    /// Where each joint is in the skeleton's space at one frame.
    pub fn positions(&self, clip: &Clip, frame: usize) -> Vec<DVec3> {
        self.at_frame(clip, frame).iter().map(Placed::position).collect()
    }
}

/// One joint's local values at every frame. An empty list leaves that part at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    pub translations: Vec<DVec3>,
    pub rotations: Vec<DQuat>,
}

/// A clip, sampled evenly from its first moment to its last.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub seconds: f64,
    pub frames: usize,
    /// One for each joint of the skeleton.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// The longest clip that is sampled, in seconds.
    pub const MAX_SECONDS: f64 = 600.0;

    /// A clip of `skeleton` at rest, with at least two frames.
    pub fn new(skeleton: &Skeleton, seconds: f64, frames: usize) -> Self {
        Self { seconds, frames: frames.max(2), tracks: vec![Track::default(); skeleton.joints.len()] }
    }

    /// How many frames keep the detail of a clip whose busiest track has `keys`: 30 to 60 a second.
    pub fn frames_for(seconds: f64, keys: usize) -> usize {
        let at = |rate: f64| (seconds.clamp(0.0, Self::MAX_SECONDS) * rate).round() as usize + 1;
        keys.clamp(at(30.0), at(60.0))
    }

    /// How far through the clip a frame is, from 0 to 1.
    pub fn progress(&self, frame: usize) -> f64 {
        frame as f64 / (self.frames - 1) as f64
    }
}
