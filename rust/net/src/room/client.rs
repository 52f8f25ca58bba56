//! A machine that predicts its own character and is corrected by the server.

use std::collections::VecDeque;

use glam::DVec3;

use super::allowance::Allowance;
use super::controls::{Controls, Presses};
use super::lead::Lead;
use super::message::{MAX_CONTROLS, MAX_MESSAGE_BYTES, MAX_PARTS, Message, Receipt};
use super::prediction::{adopt, digest};
use super::puppets::Puppets;
use super::update::Assembly;
use super::{Dropped, Frame, MAX_LEAD, PeerId, Refusal, Setup, UPDATE_TICKS};
use foothold_sim::format::DecodeError;
use foothold_sim::{Action, CharacterId, Event, Snapshot, StepOptions, Stepper};

/// Further than this many ticks from where it should be, it goes there at once.
const MAX_DRIFT: i64 = 30;
/// A correction longer than this, in metres, is shown as a cut.
const MAX_GLIDE: f64 = 3.0;
/// The seconds in which what is left of a correction shrinks to about a third.
const GLIDE_SECONDS: f64 = 0.08;

/// A step that the server has yet to confirm.
#[derive(Clone, Debug, Default)]
struct Guess {
    controls: Controls,
    /// The presses taken and the [`digest`], after it.
    result: Option<(Presses, u64)>,
}

/// The game adds and removes characters to match [`players`](Self::players) before each [`tick`](Self::tick).
#[derive(Clone, Debug)]
pub struct Client {
    own: CharacterId,
    setup: Setup,
    /// Counts its ticks.
    clock: Frame,
    heard: Frame,
    round_trip: i64,
    allowance: Allowance,
    assembly: Assembly,
    lead: Lead,
    puppets: Puppets,
    /// Of the newest update, until its own steps have been checked against that.
    unchecked: Option<Receipt>,
    /// The last frame that was checked, and the guesses at those after it.
    confirmed: Option<Frame>,
    guesses: VecDeque<Guess>,
    controls: Controls,
    /// Those that its presses count.
    actions: Vec<Action>,
    taken: Presses,
    glide: DVec3,
    corrections: u64,
    refusal: Option<Refusal>,
}

impl Client {
    /// It counts ticks from `first_tick`. One that follows another on a connection must not start behind it.
    pub fn new(own: PeerId, setup: Setup, first_tick: u32) -> Self {
        Self {
            own: own.character(),
            setup,
            actions: Vec::new(),
            clock: first_tick.into(),
            heard: first_tick.into(),
            round_trip: 0,
            allowance: Allowance::new((2 * MAX_PARTS as u32).div_ceil(UPDATE_TICKS as u32)),
            assembly: Assembly::default(),
            lead: Lead::default(),
            puppets: Puppets::default(),
            unchecked: None,
            confirmed: None,
            guesses: VecDeque::new(),
            controls: Controls::default(),
            taken: Presses::default(),
            glide: DVec3::ZERO,
            corrections: 0,
            refusal: None,
        }
    }

    /// Takes a message that the transport says is from the server.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), Dropped> {
        self.allowance.spend()?;
        let message = Message::from_bytes(bytes).inspect_err(|fault| {
            if let (Dropped::Decode(DecodeError::OtherVersion(version)), None) = (fault, self.puppets.newest()) {
                self.refusal = Some(Refusal::Format(*version));
            }
        });
        match message? {
            Message::Part(part) => {
                if let Some(update) = self.assembly.add(&part)? {
                    self.lead.measure(&part.receipt);
                    // Each end notes an arrival at the tick before it, which loses a tick between them.
                    let held = part.frame - part.receipt.arrived;
                    self.round_trip = (self.clock - part.receipt.sent - held + 1).max(0);
                    (self.unchecked, self.heard) = (Some(part.receipt), self.clock);
                    self.puppets.add(part.frame, update);
                }
            }
            // A seat may have come free since this was sent.
            Message::Refused(Refusal::Full) if self.puppets.newest().is_some() => {}
            Message::Refused(refusal) => self.refusal = Some(refusal),
            Message::Inputs { .. } => return Err(Dropped::Implausible),
        }
        Ok(())
    }

    /// Who has a character, by the newest update.
    pub fn players(&self) -> Vec<PeerId> {
        self.puppets.newest().iter().flat_map(|(_, update)| update.players()).collect()
    }

    /// The length of the server's steps, once it has been heard.
    fn step_seconds(&self) -> Option<f64> {
        self.puppets.newest().map(|(_, update)| update.step_seconds)
    }

    /// For a game whose level or tick rate has changed.
    pub fn set_setup(&mut self, setup: Setup) {
        self.setup = setup;
    }

    /// Why the server has turned it away, if it has.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// The ticks since the last update, or since the start.
    pub fn silent_ticks(&self) -> i64 {
        self.clock - self.heard
    }

    /// The ticks that a message takes to the server and back.
    pub fn round_trip_ticks(&self) -> i64 {
        self.round_trip
    }

    /// How many times it has rewound.
    pub fn corrections(&self) -> u64 {
        self.corrections
    }

    /// Add this to where its own character is drawn, so that a correction is a glide and not a jump.
    pub fn glide(&self) -> DVec3 {
        self.glide
    }

    /// The message to send, unreliably, after each tick.
    pub fn message(&self) -> Vec<u8> {
        let holding = |count: usize| {
            let controls =
                self.guesses.range(self.guesses.len() - count..).map(|guess| guess.controls.clone()).collect();
            let first = self.frame().map_or(0, |frame| frame + 1 - count as i64);
            Message::Inputs { setup: self.setup, sent: self.clock, first, actions: self.actions.clone(), controls }
                .to_bytes()
        };
        // With very many actions it repeats fewer ticks.
        let mut messages = (0..=self.guesses.len().min(MAX_CONTROLS)).rev().map(holding);
        messages.find(|message| message.len() <= MAX_MESSAGE_BYTES).unwrap_or_default()
    }

    /// Steps its own character on the input that the game has given it, and moves the others on.
    /// Returns the others' events, which no step here has made.
    pub fn tick(&mut self, stepper: &mut impl Stepper) -> Vec<(CharacterId, Event)> {
        self.clock += 1;
        self.allowance.refill();
        let Some(seconds) = self.step_seconds() else { return Vec::new() };
        let mut input = stepper.with_world(|world| world.character(self.own).map(|own| own.input)).unwrap_or_default();
        if let Some(receipt) = self.unchecked.take() {
            self.check(stepper, receipt.taken, seconds);
        }
        let pressed = input != input.without_presses();
        let steps = self.frame().map_or(0, |frame| self.lead.steps(self.clock, frame, pressed));
        let steps = steps.min(MAX_LEAD - self.guesses.len() as i64);
        if steps == 0 {
            stepper.with_world(|world| StepOptions::new(seconds, &[(self.own, input)]).hand_out_inputs(world));
        }
        for _ in 0..steps {
            self.controls.advance(input, &mut self.actions);
            let guess = self.guess(stepper, self.controls.clone(), seconds, false);
            self.guesses.push_back(guess);
            input = input.without_presses();
        }
        let glide = self.glide * libm::exp(-seconds / GLIDE_SECONDS);
        self.glide = if glide.length_squared() > 1e-8 { glide } else { DVec3::ZERO };
        stepper.with_world(|world| self.puppets.advance(world, self.own))
    }

    /// The frame of its last step.
    fn frame(&self) -> Option<Frame> {
        Some(self.confirmed? + self.guesses.len() as i64)
    }

    fn guess(&mut self, stepper: &mut impl Stepper, controls: Controls, seconds: f64, again: bool) -> Guess {
        let inputs = [(self.own, controls.take(&self.actions, &mut self.taken))];
        let is_servers = |id| self.puppets.newest().is_some_and(|(_, update)| update.character(id).is_some());
        // Characters that only this machine has are never rewound, so they take each tick once.
        let sits_out = |id| id != self.own && (again || is_servers(id));
        stepper.step_as(&StepOptions { sits_out: &sits_out, quiet: again, ..StepOptions::new(seconds, &inputs) });
        Guess { controls, result: Some((self.taken.clone(), digest(&stepper.snapshot(), self.own))) }
    }

    /// Compares its guess with the newest update, and goes back to that if they differ.
    fn check(&mut self, stepper: &mut impl Stepper, taken: Presses, seconds: f64) {
        let Some((frame, update)) = self.puppets.newest() else { return };
        let (frame, reached) = (*frame, self.frame());
        let settled = self.confirmed.replace(frame).map_or(0, |confirmed| frame - confirmed);
        let settled = self.guesses.drain(..settled.min(self.guesses.len() as i64) as usize).next_back();

        let goal = self.lead.goal(self.clock).clamp(frame, frame + MAX_LEAD - 1);
        let is_adrift = reached.is_none_or(|reached| reached < frame || (goal - reached).abs() > MAX_DRIFT);
        if is_adrift {
            self.guesses.resize((goal - frame) as usize, Guess { controls: self.controls.clone(), result: None });
        }
        if is_adrift
            || settled.and_then(|guess| guess.result) != Some((taken.clone(), digest(&update.snapshot, self.own)))
        {
            let mut snapshot = stepper.snapshot();
            adopt(&mut snapshot, &update.snapshot, self.own);
            self.taken = taken;
            self.rewind(stepper, &snapshot, seconds, reached.is_none());
        }
    }

    fn rewind(&mut self, stepper: &mut impl Stepper, snapshot: &Snapshot, seconds: f64, is_first: bool) {
        let was = stepper.with_world(|world| world.character(self.own).map(|own| own.state().position()));
        if stepper.restore(snapshot).is_err() {
            return;
        }
        self.corrections += u64::from(!is_first);
        for index in 0..self.guesses.len() {
            self.guesses[index] = self.guess(stepper, self.guesses[index].controls.clone(), seconds, true);
        }
        stepper.with_world(|world| {
            // Scripted jumps are this machine's own, and were not rewound.
            for &(id, air_time) in &snapshot.scripted_jumps {
                if let Some(jump) = world.scripted_jump_mut(id) {
                    jump.air_time = air_time;
                }
            }
            let (Some(own), Some(was)) = (world.character_mut(self.own), was) else { return };
            self.glide += was - own.state().position();
            if own.capsule().plane == foothold_sim::Plane::Side {
                self.glide.z = 0.0;
            }
            if is_first || self.glide.length() > MAX_GLIDE {
                self.glide = DVec3::ZERO;
                own.cut();
            }
        });
    }
}
