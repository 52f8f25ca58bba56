//! Humanoid skeletons and their clips: which bone is which, retargeting, and fitting a clip to a pose.
//!
//! Nothing here is part of the step. Blending aside, it runs once, when a clip is imported or first played.

#![forbid(unsafe_code)]

mod anchor;
mod bone;
mod bone_names;
pub mod clip_names;
pub mod fade;
pub mod in_place;
pub mod pose_names;
mod retarget;
mod rig;
pub mod sides;
mod skeleton;
mod take_off;
pub mod timing;
pub mod vrm;
mod words;

pub use anchor::Anchor;
pub use bone::{Bone, BoneMap};
pub use bone_names::guess_bones;
pub use retarget::retarget;
pub use rig::{Rig, RigError};
pub use skeleton::{Clip, Joint, Local, Skeleton, Track};
