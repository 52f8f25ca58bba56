//! Makes a replay, one step at a time.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use super::edit::EditLog;
use super::{Footprint, MAX_BYTES, MAX_TICKS, Replay, shorten};
use foothold_sim::{CharacterId, StepInput, World};

/// Why a recording cannot go on. What it holds so far is sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("it has reached a replay's limit of {MAX_TICKS} ticks or {MAX_BYTES} bytes")]
    Full,
    #[error("a state from outside the recording was loaded")]
    LeftBehind,
}

/// Call [`before_step`](Self::before_step) once the inputs are set, and [`after_step`](Self::after_step) once the
/// game's own rules have run. Loading a state from earlier in the run records over what followed it.
#[derive(Clone, Debug)]
pub struct Recorder {
    replay: Replay,
    first_tick: u64,
    /// What playback would feed each character if told nothing.
    held: BTreeMap<CharacterId, StepInput>,
    /// Whose trail is kept, and how often it had teleported.
    subject: Option<(CharacterId, u32)>,
    in_step: bool,
    /// What its edits and the named actions of its inputs take, at most.
    extra_bytes: usize,
    edit_log: EditLog,
}

impl Recorder {
    /// Starts from the state that `world` is in. A ghost shows `subject`.
    pub fn new(world: &World, subject: Option<CharacterId>, hash_interval: NonZeroU32) -> Self {
        let subject = subject.and_then(|id| Some((id, world.character(id)?)));
        let mut pose_names = Vec::new();
        let replay = Replay {
            scene: String::new(),
            note: String::new(),
            first_state: world.save_state().into(),
            ticks: 0,
            step_lengths: Vec::new(),
            inputs: Vec::new(),
            take_offs: Vec::new(),
            edits: Vec::new(),
            hash_version: foothold_sim::format::VERSION,
            hash_interval: hash_interval.get(),
            hashes: Vec::new(),
            trail: subject.iter().map(|(_, character)| Footprint::of(character, true, &mut pose_names)).collect(),
            pose_names,
        };
        let subject = subject.map(|(id, character)| (id, character.teleport_count()));
        let (first_tick, edit_log) = (world.tick(), EditLog::new(world));
        Self { replay, first_tick, held: BTreeMap::new(), subject, in_step: false, extra_bytes: 0, edit_log }
    }

    /// How many steps it holds.
    pub fn ticks(&self) -> u32 {
        self.replay.ticks
    }

    pub fn before_step(&mut self, world: &World, seconds: f64) -> Result<(), RecordError> {
        let reached = world.tick().checked_sub(self.first_tick).filter(|&ticks| ticks <= self.ticks().into());
        let reached = reached.ok_or(RecordError::LeftBehind)? as u32;
        if reached < self.ticks() || self.in_step {
            self.cut_to(reached);
        }
        let entries = 1 + world.character_count() + world.take_offs().count();
        let edit = self.edit_log.before_step(world).or(Err(RecordError::Full))?;
        self.extra_bytes += edit.as_ref().map_or(0, |edit| edit.len() + 8);
        if reached >= MAX_TICKS || self.replay.max_size() + self.extra_bytes + 400 * entries > MAX_BYTES {
            return Err(RecordError::Full);
        }
        if self.replay.step_lengths.last().is_none_or(|length| length.1 != seconds) {
            self.replay.step_lengths.push((reached + 1, seconds));
        }
        self.held.retain(|&id, _| world.character(id).is_some());
        for (id, character) in world.characters() {
            if self.held.insert(id, character.input.without_presses()) != Some(character.input) {
                self.extra_bytes += character.input.actions.iter().count() * 6;
                self.replay.inputs.push((reached + 1, id, character.input));
            }
        }
        self.replay.take_offs.extend(world.take_offs().map(|(id, ground)| (reached + 1, id, ground)));
        self.replay.edits.extend(edit.map(|edit| (reached + 1, edit.into())));
        self.in_step = true;
        Ok(())
    }

    pub fn after_step(&mut self, world: &World) {
        let replay = &mut self.replay;
        // A step that took no time, or in which a state was loaded, does not follow on from the last.
        if !self.in_step || world.tick() != self.first_tick.wrapping_add(u64::from(replay.ticks) + 1) {
            return;
        }
        self.in_step = false;
        replay.ticks += 1;
        self.edit_log.after_step(world, replay.ticks);
        if replay.ticks.is_multiple_of(replay.hash_interval) {
            replay.hashes.push(shorten(world.state_hash()));
        }
        if let (Some((id, teleports)), Some(&last)) = (&mut self.subject, replay.trail.last()) {
            replay.trail.push(world.character(*id).map_or(last, |character| {
                let cut = std::mem::replace(teleports, character.teleport_count()) != *teleports;
                Footprint::of(character, cut, &mut replay.pose_names)
            }));
        }
    }

    pub fn finish(mut self) -> Replay {
        self.cut_to(self.ticks());
        self.replay
    }

    fn cut_to(&mut self, ticks: u32) {
        let replay = &mut self.replay;
        replay.ticks = ticks;
        replay.step_lengths.truncate(replay.step_lengths.partition_point(|length| length.0 <= ticks));
        replay.inputs.truncate(replay.inputs.partition_point(|input| input.0 <= ticks));
        replay.take_offs.truncate(replay.take_offs.partition_point(|take_off| take_off.0 <= ticks));
        while let Some((_, edit)) = replay.edits.pop_if(|edit| edit.0 > ticks) {
            self.extra_bytes -= edit.len() + 8;
        }
        self.edit_log.cut_to(ticks);
        replay.hashes.truncate((ticks / replay.hash_interval) as usize);
        replay.trail.truncate(ticks as usize + 1);
        self.held.clear();
        self.in_step = false;
    }
}
