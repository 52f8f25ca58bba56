//! Bone and clip names, retargeting, playing in place, and the checks on VRM files.

mod blending;
mod bodies;
mod clips_in_place;
mod names;
mod retargeting;
mod sides;
mod vrm_files;
