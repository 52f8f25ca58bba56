//! Plays a replay on a stepper, and checks each hash on the way.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Replay, shorten};
use foothold_sim::{CharacterId, Snapshot, StateError, StepInput, StepOptions, Stepper};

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
    /// The states at tick 0 and each `spacing` ticks after it, as far as it has played.
    bookmarks: Vec<Snapshot>,
    spacing: u32,
    first_difference: Option<u32>,
}

impl Playback {
    /// Loads the replay's first state.
    pub fn start(replay: Arc<Replay>, stepper: &mut impl Stepper) -> Result<Self, StateError> {
        let first = replay.first_state()?;
        stepper.restore(&first)?;
        let (held, bookmarks) = (BTreeMap::new(), vec![first]);
        Ok(Self { replay, tick: 0, fed: 0, held, bookmarks, spacing: BOOKMARK_TICKS, first_difference: None })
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
        let (snapshot, place) = (stepper.snapshot(), (self.tick, self.fed, self.held.clone()));
        self.advance(stepper, true);
        stepper.restore(&snapshot)?;
        (self.tick, self.fed, self.held) = place;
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
            self.held.clear();
            self.feed();
        }
        while self.tick < tick {
            self.advance(stepper, true);
        }
        Ok(())
    }

    /// Lets go of every button and stick that it holds.
    pub fn let_go(&self, stepper: &mut impl Stepper) {
        let inputs: Vec<_> = self.held.keys().map(|&id| (id, StepInput::default())).collect();
        stepper.with_world(|world| StepOptions::new(0.0, &inputs).hand_out_inputs(world));
    }

    fn advance(&mut self, stepper: &mut impl Stepper, quiet: bool) {
        if self.is_finished() {
            return;
        }
        let seconds = self.next_seconds();
        self.held.values_mut().for_each(|input| *input = input.without_presses());
        self.tick += 1;
        self.feed();
        // Those that have left are forgotten, so that a step costs what the world holds and not what the run did.
        stepper.with_world(|world| self.held.retain(|&id, _| world.character(id).is_some()));
        let inputs: Vec<_> = self.held.iter().map(|(&id, &input)| (id, input)).collect();
        let due = &self.replay.take_offs[self.replay.take_offs.partition_point(|it| it.0 < self.tick)..];
        let take_offs: Vec<_> = due.iter().take_while(|it| it.0 == self.tick).map(|it| (it.1, it.2)).collect();
        let expected = self.replay.hash_at(self.tick);
        let outcome = stepper.step_as(&StepOptions {
            take_offs: Some(&take_offs),
            quiet,
            wants_hash: expected.map(|_| self.replay.hash_version),
            ..StepOptions::new(seconds, &inputs)
        });
        if outcome.hash.map(shorten) != expected {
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
