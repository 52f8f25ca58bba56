//! A run, stored as its first state, its inputs and hashes of the states that followed.

mod edit;
mod format;
mod playback;
mod recorder;
mod trail;

pub use playback::Playback;
pub use recorder::{RecordError, Recorder};
pub use trail::Footprint;

use foothold_sim::format::{DecodeError, Envelope};
use foothold_sim::{CharacterId, MAX_POSE_BYTES, ScriptedJumpId, Snapshot, StateError, StepInput};
use serde_bytes::ByteBuf;

/// The longest replay: over four hours at 60 ticks a second.
pub const MAX_TICKS: u32 = 1_000_000;
/// The largest replay, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
/// The longest scene name, and the longest note, in bytes.
pub const MAX_TEXT_BYTES: usize = 4096;
/// The most that an input, a take-off or a footprint takes, named actions aside.
const ENTRY_BYTES: usize = 48;
/// The most poses of a game's own that a trail names. Any more show as the basic pose.
const MAX_POSE_NAMES: usize = 4096;
const REPLAY: Envelope = Envelope { name: "replay", tag: *b"FHRP", max_bytes: MAX_BYTES };

/// Why a replay was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("its first state is unusable: {0}")]
    FirstState(#[from] StateError),
    #[error("it holds what no recording could")]
    Implausible,
    #[error("a replay's scene and note may each be {MAX_TEXT_BYTES} bytes long at most")]
    TextTooLong,
}

/// Tick 0 is the first state, and tick `n` is the state after `n` steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    scene: String,
    note: String,
    /// In its own envelope, so that the two formats have their own versions.
    first_state: ByteBuf,
    ticks: u32,
    /// The length of each step from this tick's on.
    step_lengths: Vec<(u32, f64)>,
    /// Each input that is not just the one before it held, in order of tick.
    inputs: Vec<(u32, CharacterId, StepInput)>,
    /// Each scripted jump's start and the height that it left, in order of tick.
    take_offs: Vec<(u32, ScriptedJumpId, f64)>,
    /// What was spawned and despawned between steps, by the tick that followed, in order.
    edits: Vec<(u32, ByteBuf)>,
    /// The format version whose state hashes it holds.
    hash_version: u16,
    hash_interval: u32,
    /// One for each tick after 0 that the interval divides.
    hashes: Vec<ShortHash>,
    /// One for each tick from 0, or none.
    trail: Vec<Footprint>,
    /// The names of the trail's poses that are not basic ones.
    pose_names: Vec<String>,
}

type ShortHash = [u8; 4];

fn shorten(hash: u64) -> ShortHash {
    (hash as u32).to_le_bytes()
}

impl Replay {
    pub fn to_bytes(&self) -> Vec<u8> {
        REPLAY.seal(self, self.max_size())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        let replay: Self = REPLAY.open(bytes)?.decode_or_upgrade::<format::Version1, _>()?;
        (replay.first_state()?.is_plausible() && replay.is_plausible())
            .then_some(replay)
            .ok_or(ReplayError::Implausible)
    }

    pub fn first_state(&self) -> Result<Snapshot, StateError> {
        Snapshot::from_bytes(&self.first_state)
    }

    /// How many steps it holds.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The seconds from its start to `tick`.
    pub fn seconds_at(&self, tick: u32) -> f64 {
        let add = |(left, sum): (u32, f64), (steps, length): (u32, f64)| {
            (left.saturating_sub(steps), sum + f64::from(left.min(steps)) * length)
        };
        self.stretches().fold((tick, 0.0), add).1
    }

    /// Each run of equal steps: how many, and how long each is.
    fn stretches(&self) -> impl Iterator<Item = (u32, f64)> {
        let ends = self.step_lengths.iter().skip(1).map(|length| length.0).chain([self.ticks + 1]);
        self.step_lengths.iter().zip(ends).map(|(&(start, length), end)| (end - start, length))
    }

    /// The length of the step that ends at `tick`; zero if there is none.
    pub fn step_seconds(&self, tick: u32) -> f64 {
        let begun = &self.step_lengths[..self.step_lengths.partition_point(|length| length.0 <= tick)];
        begun.last().filter(|_| tick <= self.ticks).map_or(0.0, |length| length.1)
    }

    /// Where the recorded character was at each tick from 0. Empty if none was chosen.
    pub fn trail(&self) -> &[Footprint] {
        &self.trail
    }

    /// The name of the pose in one of its footprints.
    pub fn pose_name(&self, print: &Footprint) -> &str {
        print
            .named_pose
            .and_then(|index| self.pose_names.get(usize::from(index)))
            .map_or(print.pose.name(), String::as_str)
    }

    /// The last tick that has passed `seconds` in, and the recorded character at that moment.
    pub fn footprint_at(&self, seconds: f64) -> Option<(u32, Footprint)> {
        let (mut left, mut ticks) = (seconds.max(0.0), 0.0);
        for (steps, length) in self.stretches() {
            // A moment that is a whole tick but for rounding counts as one.
            let taken = (left / length + 1e-6).clamp(0.0, steps.into());
            (left, ticks) = (left - taken * length, ticks + taken);
            if taken < steps.into() {
                break;
            }
        }
        let (here, next) = (self.trail.get(ticks as usize)?, self.trail.get(ticks as usize + 1));
        Some((ticks as u32, next.map_or(*here, |next| here.toward(next, ticks.fract() as f32))))
    }

    /// The name of the level that it was recorded in.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    pub fn set_scene(&mut self, scene: &str) -> Result<(), ReplayError> {
        short_text(scene).map(|scene| self.scene = scene)
    }

    /// Text of the game's own.
    pub fn note(&self) -> &str {
        &self.note
    }

    pub fn set_note(&mut self, note: &str) -> Result<(), ReplayError> {
        short_text(note).map(|note| self.note = note)
    }

    fn edit_before(&self, tick: u32) -> Option<&[u8]> {
        Some(&self.edits[self.edits.binary_search_by_key(&tick, |edit| edit.0).ok()?].1)
    }

    /// The hash that the state should have at `tick`, if one was kept.
    fn hash_at(&self, tick: u32) -> Option<ShortHash> {
        let count = tick.is_multiple_of(self.hash_interval).then(|| tick / self.hash_interval)?;
        self.hashes.get(count.checked_sub(1)? as usize).copied()
    }

    /// Its bytes number no more than this, whatever its texts become, and named actions and edits aside.
    fn max_size(&self) -> usize {
        let lists = self.step_lengths.len() * 11 + self.hashes.len() * 4;
        let lists = lists + (self.inputs.len() + self.take_offs.len() + self.trail.len()) * ENTRY_BYTES;
        let lists = lists + self.pose_names.len() * (MAX_POSE_BYTES + 2);
        2 * MAX_TEXT_BYTES + 64 + self.first_state.len() + lists
    }

    fn is_plausible(&self) -> bool {
        let is_step = |tick: u32| (1..=self.ticks).contains(&tick);
        self.ticks <= MAX_TICKS
            && self.scene.len().max(self.note.len()) <= MAX_TEXT_BYTES
            && self.step_lengths.first().map_or(self.ticks == 0, |length| length.0 == 1)
            && self.step_lengths.is_sorted_by(|a, b| a.0 < b.0)
            && self.step_lengths.iter().all(|&(tick, seconds)| is_step(tick) && seconds > 0.0 && seconds.is_finite())
            && self.inputs.is_sorted_by(|a, b| (a.0, a.1) < (b.0, b.1))
            && self.inputs.iter().all(|input| is_step(input.0))
            && self.take_offs.is_sorted_by(|a, b| (a.0, a.1) < (b.0, b.1))
            && self.take_offs.iter().all(|take_off| is_step(take_off.0) && take_off.2.is_finite())
            && self.edits.is_sorted_by(|a, b| a.0 < b.0)
            && self.edits.iter().all(|edit| is_step(edit.0))
            && self.ticks.checked_div(self.hash_interval) == Some(self.hashes.len() as u32)
            && (self.trail.is_empty() || self.trail.len() == self.ticks as usize + 1)
            && (1..=foothold_sim::format::VERSION).contains(&self.hash_version)
            && self.trail.iter().all(Footprint::is_plausible)
    }
}

fn short_text(text: &str) -> Result<String, ReplayError> {
    (text.len() <= MAX_TEXT_BYTES).then(|| text.to_owned()).ok_or(ReplayError::TextTooLong)
}
