//! Plays a replay on a stepper, and checks each hash on the way.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Replay, edit, shorten};
use foothold_sim::{CharacterId, Roster, SavedInput, Snapshot, StateError, StepInput, StepOptions, Stepper, World};

/// The ticks between the states that a seek starts from. It doubles whenever they outgrow their room.
const BOOKMARK_TICKS: u32 = 120;
const BOOKMARK_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub struct Playback {
    replay: Arc<Replay>,
    tick: u32,
    /// How many of the replay's inputs have been fed, and what they left held.
    fed: usize,
    held: BTreeMap<CharacterId, StepInput>,
    /// Who existed after the last step.
    roster: Roster,
    /// The states at tick 0 and each `spacing` ticks after it, as far as it has played.
    bookmarks: Vec<Snapshot>,
    spacing: u32,
    first_difference: Option<u32>,
}

impl Playback {
    /// Loads the replay's first state. The world must then have just the entities that the recorded one had, though
    /// its level may have another name.
    pub fn start(replay: Arc<Replay>, stepper: &mut impl Stepper) -> Result<Self, StateError> {
        let (mut first, before) = (replay.first_state()?, stepper.snapshot());
        first.roster.levels.clear();
        stepper.restore(&first)?;
        let (missing, present) = stepper.with_world(|world| (world.count_missing(&first), world.entity_ids().len()));
        if !first.is_numbered && (missing, present) != (0, first.entity_count()) {
            stepper.restore(&before)?;
            let what = "characters, platforms and other saved things";
            return Err(StateError::Foreign { what, saved: first.entity_count(), present });
        }
        let roster = stepper.with_world(|world| {
            world.steps_by_number = first.is_numbered;
            world.roster.clone()
        });
        let (held, bookmarks, spacing) = (BTreeMap::new(), vec![first], BOOKMARK_TICKS);
        Ok(Self { replay, tick: 0, fed: 0, held, roster, bookmarks, spacing, first_difference: None })
    }

    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn is_finished(&self) -> bool {
        self.tick >= self.replay.ticks
    }

    /// The length of the next step; zero at the end.
    pub fn next_seconds(&self) -> f64 {
        self.replay.step_seconds(self.tick + 1)
    }

    /// The first tick so far whose hash is not the recorded one.
    pub fn first_difference(&self) -> Option<u32> {
        self.first_difference
    }

    /// Plays one tick, unless it has finished.
    pub fn step(&mut self, stepper: &mut impl Stepper) {
        self.advance(stepper, false);
    }

    /// Plays one tick, rewinds, and plays it again. Whatever a game keeps outside the state then shows as a difference.
    pub fn step_twice(&mut self, stepper: &mut impl Stepper) -> Result<(), StateError> {
        let (snapshot, place) = (stepper.snapshot(), (self.tick, self.fed, self.held.clone(), self.roster.clone()));
        self.advance(stepper, true);
        stepper.restore(&snapshot)?;
        (self.tick, self.fed, self.held, self.roster) = place;
        self.advance(stepper, false);
        Ok(())
    }

    /// Goes quietly to `tick`, or to the end if that is sooner.
    pub fn seek(&mut self, stepper: &mut impl Stepper, tick: u32) -> Result<(), StateError> {
        let tick = tick.min(self.replay.ticks);
        let index = ((tick / self.spacing) as usize).min(self.bookmarks.len() - 1);
        let marked = index as u32 * self.spacing;
        if !(marked..=tick).contains(&self.tick) {
            stepper.restore(&self.bookmarks[index])?;
            (self.tick, self.fed) = (marked, 0);
            self.note_roster(stepper);
            self.held.clear();
            self.feed();
        }
        while self.tick < tick {
            self.advance(stepper, true);
        }
        Ok(())
    }

    /// Lets go of every button and stick that it holds, and gives the world back. A character with a mind keeps its
    /// steering, which is part of the state, as if that had just been loaded.
    pub fn let_go(&self, stepper: &mut impl Stepper) {
        stepper.with_world(|world| {
            let mut minds = Snapshot { characters: world.snapshot().characters, ..Snapshot::default() };
            minds.characters.retain(|saved| saved.saved_input == SavedInput::All);
            let ids = self.held.keys().filter_map(|&id| self.character_in(world, id));
            let inputs: Vec<_> = ids.map(|id| (id, StepInput::default())).collect();
            StepOptions::new(0.0, &inputs).hand_out_inputs(world);
            world.load_entities(&minds);
            world.steps_by_number = false;
        });
    }

    fn is_numbered(&self) -> bool {
        self.replay.hash_version == 1
    }

    /// The character that the replay means by `id`, if the world has it.
    fn character_in(&self, world: &World, id: CharacterId) -> Option<CharacterId> {
        if self.is_numbered() { world.numbered_character(id) } else { world.character(id).map(|_| id) }
    }

    fn note_roster(&mut self, stepper: &mut impl Stepper) {
        stepper.with_world(|world| {
            if self.roster != world.roster {
                self.roster.clone_from(&world.roster);
            }
        });
    }

    fn advance(&mut self, stepper: &mut impl Stepper, quiet: bool) {
        if self.is_finished() {
            return;
        }
        let seconds = self.next_seconds();
        self.held.values_mut().for_each(|input| *input = input.without_presses());
        self.tick += 1;
        self.feed();
        let is_edited =
            self.is_numbered() || edit::apply(stepper, &self.roster, self.replay.edit_before(self.tick)).is_some();
        let (mut held, mut inputs, mut take_offs) = (std::mem::take(&mut self.held), Vec::new(), Vec::new());
        stepper.with_world(|world| {
            // Those that have left are forgotten, so that a step costs what the world holds and not what the run did.
            held.retain(|&id, &mut input| self.character_in(world, id).map(|id| inputs.push((id, input))).is_some());
            let jump_in = |id| if self.is_numbered() { world.numbered_scripted_jump(id) } else { Some(id) };
            let due = &self.replay.take_offs[self.replay.take_offs.partition_point(|it| it.0 < self.tick)..];
            take_offs
                .extend(due.iter().take_while(|it| it.0 == self.tick).filter_map(|it| Some((jump_in(it.1)?, it.2))));
        });
        self.held = held;
        let expected = self.replay.hash_at(self.tick);
        let outcome = stepper.step_as(&StepOptions {
            take_offs: Some(&take_offs),
            quiet,
            wants_hash: expected.map(|_| self.replay.hash_version),
            ..StepOptions::new(seconds, &inputs)
        });
        self.note_roster(stepper);
        if !is_edited || outcome.hash.map(shorten) != expected {
            self.first_difference = Some(self.first_difference.map_or(self.tick, |tick| tick.min(self.tick)));
        }
        if u64::from(self.tick) == self.bookmarks.len() as u64 * u64::from(self.spacing) {
            self.bookmark(stepper.snapshot());
        }
    }

    /// Takes the inputs up to this tick's.
    fn feed(&mut self) {
        for &(tick, id, input) in self.replay.inputs[self.fed..].iter().take_while(|input| input.0 <= self.tick) {
            self.held.insert(id, if tick == self.tick { input } else { input.without_presses() });
            self.fed += 1;
        }
    }

    fn bookmark(&mut self, snapshot: Snapshot) {
        let is_full = snapshot.size_hint() * self.bookmarks.len() > BOOKMARK_BYTES;
        self.bookmarks.push(snapshot);
        if is_full {
            self.bookmarks = std::mem::take(&mut self.bookmarks).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }
}
