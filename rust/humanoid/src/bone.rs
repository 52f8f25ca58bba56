//! The bones of a humanoid. VRM 1.0 and Godot's humanoid profile name them alike.

use std::ops::{Index, IndexMut};

use super::Skeleton;

macro_rules! bones {
    ($($bone:ident < $parent:ident,)*) => {
        /// A bone's part in the body.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Bone { $($bone),* }

        impl Bone {
            /// Every bone, parents first.
            pub const ALL: &[Bone] = &[$(Bone::$bone),*];
            const PARENTS: &[Bone] = &[$(Bone::$parent),*];
            const NAMES: &[&str] = &[$(stringify!($bone)),*];
        }
    };
}

bones! {
    Hips < Hips, Spine < Hips, Chest < Spine, UpperChest < Chest, Neck < UpperChest, Head < Neck, LeftEye < Head,
    RightEye < Head, Jaw < Head, LeftUpperLeg < Hips, LeftLowerLeg < LeftUpperLeg, LeftFoot < LeftLowerLeg,
    LeftToes < LeftFoot, LeftShoulder < UpperChest, LeftUpperArm < LeftShoulder, LeftLowerArm < LeftUpperArm,
    LeftHand < LeftLowerArm, LeftThumbMetacarpal < LeftHand, LeftThumbProximal < LeftThumbMetacarpal,
    LeftThumbDistal < LeftThumbProximal, LeftIndexProximal < LeftHand, LeftIndexIntermediate < LeftIndexProximal,
    LeftIndexDistal < LeftIndexIntermediate, LeftMiddleProximal < LeftHand,
    LeftMiddleIntermediate < LeftMiddleProximal, LeftMiddleDistal < LeftMiddleIntermediate,
    LeftRingProximal < LeftHand, LeftRingIntermediate < LeftRingProximal, LeftRingDistal < LeftRingIntermediate,
    LeftLittleProximal < LeftHand, LeftLittleIntermediate < LeftLittleProximal,
    LeftLittleDistal < LeftLittleIntermediate, RightUpperLeg < Hips, RightLowerLeg < RightUpperLeg,
    RightFoot < RightLowerLeg, RightToes < RightFoot, RightShoulder < UpperChest, RightUpperArm < RightShoulder,
    RightLowerArm < RightUpperArm, RightHand < RightLowerArm, RightThumbMetacarpal < RightHand,
    RightThumbProximal < RightThumbMetacarpal, RightThumbDistal < RightThumbProximal,
    RightIndexProximal < RightHand, RightIndexIntermediate < RightIndexProximal,
    RightIndexDistal < RightIndexIntermediate, RightMiddleProximal < RightHand,
    RightMiddleIntermediate < RightMiddleProximal, RightMiddleDistal < RightMiddleIntermediate,
    RightRingProximal < RightHand, RightRingIntermediate < RightRingProximal,
    RightRingDistal < RightRingIntermediate, RightLittleProximal < RightHand,
    RightLittleIntermediate < RightLittleProximal, RightLittleDistal < RightLittleIntermediate,
}

impl Bone {
    pub const COUNT: usize = Self::ALL.len();

    /// Its name in Godot's humanoid profile.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The bone of this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Bone> {
        Self::ALL.iter().copied().find(|bone| bone.name().eq_ignore_ascii_case(name))
    }

    pub fn parent(self) -> Option<Bone> {
        Some(Self::PARENTS[self as usize]).filter(|&parent| parent != self)
    }

    /// Its parent, its parent's parent, and so on to the hips.
    pub fn ancestors(self) -> impl Iterator<Item = Bone> {
        std::iter::successors(self.parent(), |bone| bone.parent())
    }

    /// Fingers, eyes and the jaw keep their own rest when a clip lacks them. Other bones follow their parent.
    pub fn is_detail(self) -> bool {
        self.is_finger() || matches!(self, Bone::LeftEye | Bone::RightEye | Bone::Jaw)
    }

    fn is_finger(self) -> bool {
        self.ancestors().any(|bone| matches!(bone, Bone::LeftHand | Bone::RightHand))
    }

    /// The joint that a limb bone points at. The trunk and feet have none: their shape at rest is the body's own.
    pub(super) fn aim(self) -> Option<Bone> {
        use Bone::*;
        let child = || Self::ALL.iter().copied().find(|bone| bone.parent() == Some(self));
        match self {
            LeftHand => Some(LeftMiddleProximal),
            RightHand => Some(RightMiddleProximal),
            LeftUpperLeg | LeftLowerLeg | LeftUpperArm | LeftLowerArm => child(),
            RightUpperLeg | RightLowerLeg | RightUpperArm | RightLowerArm => child(),
            _ if self.is_finger() => child(),
            _ => None,
        }
    }
}

/// One value for each bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PerBone<T>([T; Bone::COUNT]);

/// Which joint of a skeleton plays each part.
pub type BoneMap = PerBone<Option<usize>>;

impl<T: Copy + Default> Default for PerBone<T> {
    fn default() -> Self {
        Self([T::default(); Bone::COUNT])
    }
}

impl<T> PerBone<T> {
    pub fn from_fn(mut value: impl FnMut(Bone) -> T) -> Self {
        Self(std::array::from_fn(|index| value(Bone::ALL[index])))
    }
}

impl BoneMap {
    /// The bones that have a joint, parents first.
    pub fn pairs(&self) -> impl Iterator<Item = (Bone, usize)> {
        Bone::ALL.iter().filter_map(|&bone| Some((bone, self[bone]?)))
    }

    /// For each joint, whether it is `from` or beyond it. Rigify's arms count as beyond the spine, though they do not
    /// hang from it.
    pub fn outward_from(&self, skeleton: &Skeleton, from: usize) -> Vec<bool> {
        let is_beyond = |bone: Bone| bone.ancestors().filter_map(|it| self[it]).any(|it| skeleton.is_under(it, from));
        let tops: Vec<_> = self.pairs().filter(|&(bone, _)| is_beyond(bone)).map(|(_, it)| it).chain([from]).collect();
        (0..skeleton.joints().len()).map(|joint| skeleton.lineage(joint).any(|it| tops.contains(&it))).collect()
    }
}

impl<T> Index<Bone> for PerBone<T> {
    type Output = T;

    fn index(&self, bone: Bone) -> &T {
        &self.0[bone as usize]
    }
}

impl<T> IndexMut<Bone> for PerBone<T> {
    fn index_mut(&mut self, bone: Bone) -> &mut T {
        &mut self.0[bone as usize]
    }
}
