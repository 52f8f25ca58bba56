//! Bone and clip names, retargeting, playing in place, and the checks on VRM files.

mod bodies;
mod clips_in_place;
mod names;
mod retargeting;
mod vrm_files;
