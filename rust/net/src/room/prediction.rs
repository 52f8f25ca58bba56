//! A client's steps ahead of the server, and how it goes back over them when the server disagrees.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foothold_sim::level::order::CollectTree;
use foothold_sim::{Action, CharacterId, EntityId, EntityKind, StepInput, StepOptions, Stepper, World};
use glam::DVec3;

use super::controls::{Controls, Presses};
use super::replica::Replica;
use super::reports::{Report, Reporter};
use super::state::{Fixes, Key, State};
use super::{Frame, MAX_LEAD, Setup, UPDATE_TICKS};

/// Further than this many ticks from where it should be, it goes there at once.
const MAX_DRIFT: i64 = 30;
/// After this many corrections in a row to what all share, and four times as many, and so on, far NPCs are rewound too,
/// in case it is they who change it.
const STUBBORN: u64 = 16;

/// What a prediction needs to know of its client.
pub(super) struct Seat<'a> {
    pub own: CharacterId,
    pub setup: &'a Setup,
    pub replica: &'a Replica,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Prediction {
    /// Those of the last step, and the actions that their presses count.
    pub controls: Controls,
    pub actions: Vec<Action>,
    taken: Presses,
    /// What it predicted at the frame of each update, from the last that it has had. Empty until the first.
    history: BTreeMap<Frame, State>,
    /// The controls of each step since the first of those.
    pub guesses: VecDeque<Controls>,
    reporter: Reporter,
    /// Of the last such frame, until it has been sent.
    pub report: Option<Report>,
    pub corrections: u64,
    shared_corrections: u64,
}

impl Prediction {
    /// The frame of its last step.
    pub fn frame(&self) -> Option<Frame> {
        Some(self.history.keys().next()? + self.guesses.len() as i64)
    }

    /// Forgets the server's world, and goes on counting presses.
    pub fn start_again(&mut self) {
        (self.history, self.guesses, self.reporter, self.report, self.controls.held) = Default::default();
    }

    /// Takes a new step on `input`.
    pub fn advance(&mut self, stepper: &mut impl Stepper, seat: &Seat, input: StepInput) {
        self.controls.advance(input, &mut self.actions);
        self.guesses.push_back(self.controls.clone());
        // Until it has the whole world, it cannot tell the server's characters from those that only it has.
        let Seat { own, setup, replica } = *seat;
        let sits_out = |id| replica.puppets.has(id) || !(replica.is_whole || replica.predicts(id));
        if let Some((frame, state)) = self.step(stepper, seat, self.guesses.len() - 1, &sits_out, false) {
            let report = |world: &mut World| self.reporter.report((&state, world, frame), replica, own, setup);
            self.report = Some(stepper.with_world(report));
            self.history.insert(frame, state);
        }
    }

    /// Steps on one of the guesses. Returns the state after it if the server sends an update for that frame.
    fn step(
        &mut self,
        stepper: &mut impl Stepper,
        seat: &Seat,
        index: usize,
        sits_out: &dyn Fn(CharacterId) -> bool,
        quiet: bool,
    ) -> Option<(Frame, State)> {
        let inputs = [(seat.own, self.guesses[index].take(&self.actions, &mut self.taken))];
        stepper.step_as(&StepOptions { sits_out, quiet, ..StepOptions::new(seat.setup.step_seconds, &inputs) });
        let frame = self.history.keys().next()? + index as i64 + 1;
        (frame % UPDATE_TICKS == 0).then(|| (frame, self.save(stepper, seat)))
    }

    fn save(&self, stepper: &mut impl Stepper, seat: &Seat) -> State {
        let mut state = State::new(stepper.snapshot());
        state.taken.insert(seat.own, self.taken.clone());
        state
    }

    /// Takes the server's `fixes`, and gets near to the frame `goal`. Returns where each character and prop that this may have
    /// moved was before.
    pub fn check(
        &mut self,
        stepper: &mut impl Stepper,
        seat: &Seat,
        mut fixes: BTreeMap<Frame, Fixes>,
        goal: Frame,
    ) -> Vec<(EntityKind, EntityId, DVec3)> {
        let newest = seat.replica.frame;
        let is_new = self.frame().is_none_or(|reached| newest - reached > MAX_LEAD);
        if is_new {
            let start = fixes.keys().copied().find(|frame| newest - frame <= MAX_DRIFT).unwrap_or(newest);
            let (later, mut first) = (fixes.split_off(&(start + 1)), Fixes::default());
            fixes.values().for_each(|earlier| first.absorb(earlier));
            fixes = later.into_iter().chain([(start, first)]).collect_tree();
            (self.history, self.guesses) = ([(start, self.save(stepper, seat))].into(), VecDeque::new());
        }
        let (goal, reached) = (goal.clamp(newest, newest + MAX_LEAD - 1), self.frame().unwrap_or(newest));
        let is_adrift = is_new || reached < newest || (goal - reached).abs() > MAX_DRIFT;

        let wrong = |(frame, fixes): (&Frame, &Fixes)| Some((*frame, fixes.against(self.history.get(frame)?)));
        let wrong: Vec<_> = fixes.iter().filter_map(wrong).filter(|(_, keys)| !keys.is_empty()).collect();
        let is_shared = |key: &Key| key.as_character().is_none() && !key.is_roster();
        let shared = wrong.iter().any(|(_, keys)| keys.iter().any(is_shared));
        self.shared_corrections = if shared { self.shared_corrections + 1 } else { 0 };
        self.corrections += u64::from(!wrong.is_empty() && seat.replica.is_whole);

        let goes_back = is_adrift && goal < reached;
        let mut moved = Vec::new();
        if let Some(start) = wrong.first().map(|(frame, _)| *frame).or(goes_back.then_some(newest)) {
            let tries = self.shared_corrections / STUBBORN;
            let is_stubborn = self.shared_corrections.is_multiple_of(STUBBORN)
                && tries.is_power_of_two()
                && tries.ilog2().is_multiple_of(2);
            self.forget_before(start);
            self.guesses.truncate((if goes_back { goal } else { reached } - start) as usize);
            self.history.split_off(&(start + self.guesses.len() as i64 + 1));
            moved = self.rewind(stepper, seat, &fixes, goes_back || is_stubborn);
        }
        // Characters that only this machine has take each of its ticks once, and no more.
        while is_adrift && self.frame() < Some(goal) {
            self.guesses.push_back(self.controls.clone());
            self.repeat(stepper, seat, self.guesses.len() - 1, &fixes, &|id| !seat.replica.predicts(id));
        }
        self.forget_before(newest);
        moved
    }

    fn forget_before(&mut self, frame: Frame) {
        let first = self.history.keys().next().copied().unwrap_or(frame);
        self.guesses.drain(..(frame - first) as usize);
        self.history = self.history.split_off(&frame);
    }

    /// Goes back to the start of its history, and steps again to where it was. Unless it is to take `all`, it leaves the
    /// NPCs that are far away and right as they are.
    fn rewind(
        &mut self,
        stepper: &mut impl Stepper,
        seat: &Seat,
        fixes: &BTreeMap<Frame, Fixes>,
        all: bool,
    ) -> Vec<(EntityKind, EntityId, DVec3)> {
        let Some((start, mut state)) = self.history.pop_first() else { return Vec::new() };
        let present = stepper.snapshot();
        let centre = state.character(seat.own).map(|own| own.state.position());
        let fixed: BTreeSet<_> = fixes.values().flat_map(Fixes::keys).filter_map(Key::as_character).collect_tree();
        let (rewound, kept): (Vec<_>, Vec<_>) = present.characters.iter().partition(|saved| {
            let is_near = seat.setup.interval(centre, Some(saved.state.position())) <= 2 * UPDATE_TICKS;
            let is_wanted = all || is_near || fixed.contains(&saved.id) || state.character(saved.id).is_none();
            saved.id == seat.own || seat.replica.predicts(saved.id) && is_wanted
        });
        let mut left: BTreeSet<_> = kept.iter().map(|saved| saved.id).collect_tree();

        fixes.get(&start).map(|fixes| fixes.apply(&mut state));
        self.restore(stepper, seat, &state, &|id| left.contains(&id));
        self.history.insert(start, state);
        // One that was spawned since has just gone, and is stepped if it is spawned again.
        let running: Vec<_> = stepper.with_world(|world| {
            left.retain(|&id| world.character(id).is_some());
            left.iter().copied().filter(|&id| !world.is_paused(id)).collect()
        });
        // Routes steer those who were not paused in the step before.
        stepper.with_world(|world| running.iter().for_each(|&id| world.set_paused(id, true)));
        let sits_out = |id| left.contains(&id) || seat.replica.puppets.has(id);
        (0..self.guesses.len()).for_each(|index| self.repeat(stepper, seat, index, fixes, &sits_out));
        stepper.with_world(|world| running.iter().for_each(|&id| world.set_paused(id, false)));

        // The game's rules may have acted twice on those that sat out. Scripted jumps are this machine's own.
        let mut now = stepper.snapshot();
        let touched = kept.into_iter().filter(|saved| {
            let again = now.characters.binary_search_by_key(&saved.id, |it| it.id).map(|at| &now.characters[at]);
            left.contains(&saved.id) && again.is_ok_and(|again| again != *saved)
        });
        now.characters = touched.cloned().collect();
        if !now.characters.is_empty() || now.scripted_jumps != present.scripted_jumps {
            now.scripted_jumps.clone_from(&present.scripted_jumps);
            let _its_own = stepper.restore(&now);
        }
        let characters =
            rewound.into_iter().map(|it| (EntityKind::CHARACTER, EntityId::of(it.id), it.state.position()));
        characters.chain(present.props.iter().map(|it| (EntityKind::PROP, EntityId::of(it.id), it.position))).collect()
    }

    /// Takes a step that the player is told nothing of, and then any fixes for its frame.
    fn repeat(
        &mut self,
        stepper: &mut impl Stepper,
        seat: &Seat,
        index: usize,
        fixes: &BTreeMap<Frame, Fixes>,
        sits_out: &dyn Fn(CharacterId) -> bool,
    ) {
        let Some((frame, mut state)) = self.step(stepper, seat, index, sits_out, true) else { return };
        if let Some(before) = self.history.get(&frame) {
            let left: Vec<_> = state.characters().iter().map(|saved| saved.id).filter(|&id| sits_out(id)).collect();
            left.into_iter().for_each(|id| state.copy(before, Key::character(id)));
        }
        if fixes.get(&frame).is_some_and(|fixes| fixes.apply(&mut state)) {
            self.restore(stepper, seat, &state, sits_out);
        }
        self.history.insert(frame, state);
    }

    fn restore(&mut self, stepper: &mut impl Stepper, seat: &Seat, state: &State, keeps: &dyn Fn(CharacterId) -> bool) {
        self.taken = state.taken.get(&seat.own).cloned().unwrap_or_default();
        // One that it cannot take leaves its reports wrong, so the server goes on trying.
        let _refused = stepper.restore(&state.to_snapshot(keeps, |key| seat.replica.number(key).map(u64::from)));
    }
}
