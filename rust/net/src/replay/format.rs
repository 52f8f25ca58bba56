//! The stored form of a replay. See [`foothold_sim::format`].

use foothold_sim::{CharacterId, Pose, ScriptedJumpId, StepInput, sections};
use serde::Deserialize;
use serde_bytes::ByteBuf;

use super::{ENTRY_BYTES, Footprint, MAX_BYTES, MAX_POSE_NAMES, MAX_TICKS, Replay};

/// Version 1 reckoned less for an input than this one does, so it holds more.
const MAX_INPUTS: usize = MAX_BYTES / ENTRY_BYTES * 2;

sections! {
    Replay {
        1 scene, 2 note, 3 first_state, 4 ticks, 5 step_lengths, 6 inputs[MAX_INPUTS], 7 take_offs, 8 hash_version,
        9 hash_interval, 10 hashes, 11 trail[MAX_TICKS as usize + 1], 12 pose_names[MAX_POSE_NAMES],
        13 edits[MAX_TICKS as usize],
    }
    Footprint { 1 feet, 2 yaw, 3 velocity, 4 pose, 5 cut, 6 named_pose, 7 up }
}

/// Steering; jump, jump held, down, dash and drop; and buttons.
type Input1 = ([i16; 2], [bool; 5], u16);
/// Feet, yaw, velocity, pose and cut.
type Footprint1 = ([f32; 3], f32, [i16; 3], Pose, bool);

/// As release 0.1.0 wrote it: the fields in order, in postcard. Never change its layout.
#[derive(Deserialize)]
pub(super) struct Version1 {
    scene: String,
    note: String,
    first_state: ByteBuf,
    ticks: u32,
    step_lengths: Vec<(u32, f64)>,
    inputs: Vec<(u32, u64, Input1)>,
    take_offs: Vec<(u32, u64, f64)>,
    hash_interval: u32,
    hashes: Vec<[u8; 4]>,
    trail: Vec<Footprint1>,
}

impl From<Version1> for Replay {
    fn from(old: Version1) -> Self {
        let input = |(tick, id, (steer, [jump, jump_held, down, dash, drop], buttons)): (u32, u64, Input1)| {
            (
                tick,
                CharacterId(id),
                StepInput { steer, jump, jump_held, down, dash, drop, buttons, ..Default::default() },
            )
        };
        let print = |(feet, yaw, velocity, pose, cut)| Footprint {
            feet,
            yaw,
            up: [0; 3],
            velocity,
            pose,
            named_pose: None,
            cut,
        };
        let Version1 { scene, note, first_state, ticks, step_lengths, hash_interval, hashes, .. } = old;
        Self {
            scene,
            note,
            first_state,
            ticks,
            step_lengths,
            inputs: old.inputs.into_iter().map(input).collect(),
            take_offs: old.take_offs.into_iter().map(|(tick, id, ground)| (tick, ScriptedJumpId(id), ground)).collect(),
            edits: Vec::new(),
            hash_version: 1,
            hash_interval,
            hashes,
            trail: old.trail.into_iter().map(print).collect(),
            pose_names: Vec::new(),
        }
    }
}
