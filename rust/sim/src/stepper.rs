//! What a replay or a room needs of whatever it steps: a bare [`World`], or one with a game's rules round it.

use crate::{CharacterId, Event, ScriptedJumpId, Snapshot, StateError, StepInput, World};

/// How to take one step.
#[derive(Clone, Copy)]
pub struct StepOptions<'a> {
    pub seconds: f64,
    /// These characters read this in place of their own input.
    pub inputs: &'a [(CharacterId, StepInput)],
    /// If given, these scripted jumps start, each from this height, and no other does.
    pub take_offs: Option<&'a [(ScriptedJumpId, f64)]>,
    /// Which characters are not stepped.
    pub sits_out: &'a dyn Fn(CharacterId) -> bool,
    /// The step repeats or skips over time, so the player is told nothing of it.
    pub quiet: bool,
    /// The format version whose hash is wanted.
    pub wants_hash: Option<u16>,
}

impl<'a> StepOptions<'a> {
    pub fn new(seconds: f64, inputs: &'a [(CharacterId, StepInput)]) -> Self {
        Self { seconds, inputs, take_offs: None, sits_out: &|_| false, quiet: false, wants_hash: None }
    }

    pub fn hand_out_inputs(&self, world: &mut World) {
        for &(id, input) in self.inputs {
            if let Some(character) = world.character_mut(id) {
                character.input = input;
            }
        }
        self.take_offs.inspect(|take_offs| world.set_take_offs(take_offs));
    }
}

/// What came of a step.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub events: Vec<(CharacterId, Event)>,
    /// The state's hash as the step ended, if it was wanted.
    pub hash: Option<u64>,
}

pub trait Stepper {
    /// `change` must not use the stepper.
    fn with_world<Answer>(&mut self, change: impl FnOnce(&mut World) -> Answer) -> Answer;

    fn snapshot(&mut self) -> Snapshot {
        self.with_world(|world| World::snapshot(world))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        self.with_world(|world| World::restore(world, snapshot))
    }

    fn step_as(&mut self, options: &StepOptions) -> Outcome;
}

impl World {
    /// What happened to each character in the last step.
    pub fn events(&self) -> Vec<(CharacterId, Event)> {
        self.characters().flat_map(|(id, it)| it.events().iter().map(move |&event| (id, event))).collect()
    }
}

impl Stepper for World {
    fn with_world<Answer>(&mut self, change: impl FnOnce(&mut World) -> Answer) -> Answer {
        change(self)
    }

    fn step_as(&mut self, options: &StepOptions) -> Outcome {
        options.hand_out_inputs(self);
        let resting: Vec<_> = self.characters().map(|(id, _)| id).filter(|&id| (options.sits_out)(id)).collect();
        resting.iter().for_each(|&id| self.set_paused(id, true));
        self.step(options.seconds);
        resting.iter().for_each(|&id| self.set_paused(id, false));
        Outcome { events: self.events(), hash: options.wants_hash.map(|version| self.state_hash_in(version)) }
    }
}
