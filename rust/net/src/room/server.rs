//! The machine that owns the truth.

use std::collections::BTreeMap;

use foothold_sim::format::DecodeError;
use foothold_sim::{Action, CharacterId, EntityId, StepInput, StepOptions, Stepper};

use super::allowance::Allowance;
use super::catalog::{Catalog, Unsent};
use super::controls::{Controls, Presses};
use super::cues::{self, Cue, Timed};
use super::message::{Inputs, MAX_LEVEL_BYTES, Message, Receipt};
use super::state::State;
use super::unnamed::Unnamed;
use super::view::{Source, View};
use super::{Dropped, Frame, MAX_LEAD, PATIENCE, PeerId, Refusal, Setup, UPDATE_TICKS};

/// A client sends one message a tick.
const MESSAGES_EACH_TICK: u32 = 2;
/// The most peers that are listened to, seated or not.
const MAX_PEERS: usize = 4096;
/// A player who has not been heard for this many seconds lets go of everything, and is sent nothing.
const HOLD_SECONDS: f64 = 0.5;

#[derive(Clone, Debug)]
struct Peer {
    allowance: Allowance,
    /// It has sent inputs, or an empty greeting, since [`Server::take_newcomers`].
    knocking: bool,
    /// It has had a seat, or has asked to be told the level, so it is waited for when it is in another.
    follows: bool,
    is_elsewhere: bool,
    /// Why it was last refused.
    refusal: Option<Refusal>,
    seat: Option<Seat>,
    /// When it last started with nothing, by its own count.
    began: Frame,
    receipt: Receipt,
    taken: Presses,
}

#[derive(Clone, Debug, Default)]
struct Seat {
    /// Inputs by the frame that they are for, none more than [`MAX_LEAD`] ahead.
    waiting: BTreeMap<Frame, Controls>,
    current: Controls,
    /// Those that its presses count.
    actions: Vec<Action>,
    /// None until its first update.
    view: Option<View>,
}

/// Steps the world on its clients' inputs. The game adds and removes their characters, under [`PeerId::character`].
#[derive(Clone, Debug)]
pub struct Server {
    setup: Setup,
    frame: Frame,
    peers: BTreeMap<PeerId, Peer>,
    catalog: Catalog,
    /// Those since the last update.
    cues: Vec<Timed<CharacterId>>,
    outbox: Vec<(PeerId, Vec<u8>)>,
    refusals: Vec<(PeerId, Refusal)>,
    /// None until the first tick in a level.
    unnamed: Option<Unnamed>,
}

impl Server {
    /// It counts ticks from `first_tick`. One that follows another on a connection must not start behind it.
    pub fn new(setup: Setup, first_tick: u32) -> Self {
        let (peers, catalog, cues, outbox, refusals, unnamed) = Default::default();
        Self { setup, frame: first_tick.into(), peers, catalog, cues, outbox, refusals, unnamed }
    }

    pub fn receive(&mut self, from: PeerId, bytes: &[u8]) -> Result<(), Dropped> {
        if self.peers.len() >= MAX_PEERS && !self.peers.contains_key(&from) {
            return Err(Dropped::TooFrequent);
        }
        let peer = self.peers.entry(from).or_insert_with(Peer::new);
        peer.allowance.spend()?;
        match Message::from_bytes(bytes) {
            Ok(Message::Inputs(inputs)) => {
                if let Some(refusal) = peer.hear(*inputs, &self.setup, self.frame) {
                    self.refuse(from, refusal);
                }
                Ok(())
            }
            Ok(_) => Err(Dropped::Implausible),
            Err(fault) => {
                if let (Dropped::Decode(DecodeError::OtherVersion(version)), None) = (fault, &peer.seat) {
                    self.refuse(from, Refusal::Format(version));
                }
                Err(fault)
            }
        }
    }

    /// The peers that want a seat. Answer each with [`seat`](Self::seat) or [`refuse`](Self::refuse).
    pub fn take_newcomers(&mut self) -> Vec<PeerId> {
        self.peers.iter_mut().filter_map(|(&id, peer)| std::mem::take(&mut peer.knocking).then_some(id)).collect()
    }

    pub fn seat(&mut self, peer: PeerId) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.seat.get_or_insert_default();
            peer.follows = true;
        }
    }

    /// A peer loses its seat by falling silent for [`PATIENCE`], and is a newcomer if it is heard again.
    pub fn is_seated(&self, peer: PeerId) -> bool {
        self.peers.get(&peer).is_some_and(|peer| peer.seat.is_some())
    }

    /// Whether a peer has no seat only because it has yet to come to this level.
    pub fn is_awaited(&self, peer: PeerId) -> bool {
        self.peers.get(&peer).is_some_and(|peer| peer.is_elsewhere)
    }

    pub fn refuse(&mut self, id: PeerId, refusal: Refusal) {
        self.outbox.push((id, Message::Refused(refusal).to_bytes()));
        if self.peers.get_mut(&id).is_some_and(|peer| peer.refusal.replace(refusal).is_none()) {
            self.refusals.push((id, refusal));
        }
    }

    /// The peers that have been refused for the first time since the last call.
    pub fn take_refusals(&mut self) -> Vec<(PeerId, Refusal)> {
        std::mem::take(&mut self.refusals)
    }

    /// For a game whose settings have changed. With another level or tick rate, it [starts again](Self::start_again).
    pub fn set_setup(&mut self, setup: Setup) {
        if std::mem::replace(&mut self.setup, setup).terms() != self.setup.terms() {
            self.start_again();
        }
    }

    /// For a game that has loaded a level. Everyone loses their seat, and is a newcomer once they are in that level.
    pub fn start_again(&mut self) {
        (self.catalog, self.cues, self.unnamed) = Default::default();
        for peer in self.peers.values_mut() {
            peer.is_elsewhere |= peer.seat.take().is_some();
            // Its last message may have been from this level, so it is told nothing until the next.
            (peer.knocking, peer.receipt.arrived) = (false, -1);
        }
    }

    /// Forgets the peers that the transport no longer has.
    pub fn keep_peers(&mut self, is_connected: impl Fn(PeerId) -> bool) {
        self.peers.retain(|&id, _| is_connected(id));
    }

    /// The messages to send, unreliably, and to whom.
    pub fn take_messages(&mut self) -> Vec<(PeerId, Vec<u8>)> {
        std::mem::take(&mut self.outbox)
    }

    /// What has been found, since the last call, that clients cannot be told of. None is the game's own bytes.
    pub fn take_unsent(&mut self) -> Vec<(Option<EntityId>, Unsent)> {
        let untold =
            self.catalog.unsent.iter_mut().filter_map(|(key, (why, is_told))| {
                (!std::mem::replace(is_told, true)).then_some((key.entity(), *why))
            });
        untold.collect()
    }

    /// Takes one step.
    pub fn tick(&mut self, stepper: &mut impl Stepper) {
        self.unnamed.get_or_insert_with(|| stepper.with_world(|world| Unnamed::of(world)));
        self.frame += 1;
        let (frame, seconds) = (self.frame, self.setup.step_seconds);
        let inputs: Vec<_> = (self.peers.iter_mut())
            .filter_map(|(id, peer)| Some((id.character(), peer.next_input(frame, seconds)?)))
            .collect();
        stepper.with_world(|world| {
            StepOptions::new(seconds, &inputs).hand_out_inputs(world);
            for (id, character) in world.characters().filter(|(_, it)| !it.input.actions.is_empty()) {
                let presses = character.input.actions.iter().filter(|(.., is_pressed)| *is_pressed);
                self.cues.extend(presses.map(|(action, ..)| (frame, id, Cue::Pressed(action))));
            }
        });
        let events = stepper.step_as(&StepOptions::new(seconds, &inputs)).events.into_iter();
        self.cues.extend(events.map(|(id, event)| (frame, id, Cue::Event(event))));
        if frame % UPDATE_TICKS != 0 {
            return;
        }
        let level = &self.setup.level[..self.setup.level.floor_char_boundary(MAX_LEVEL_BYTES)];
        for (&id, peer) in self.peers.iter().filter(|(_, peer)| peer.is_elsewhere && peer.listens(frame, seconds)) {
            self.outbox.push((id, Message::Elsewhere { frame, sent: peer.receipt.sent, level }.to_bytes()));
        }
        self.cues.retain(|_| !inputs.is_empty());
        let cues = cues::worth_sending(std::mem::take(&mut self.cues));
        if !inputs.is_empty() {
            self.update(stepper, &cues, inputs.len());
        }
    }

    fn update(&mut self, stepper: &mut impl Stepper, cues: &[Timed<CharacterId>], clients: usize) {
        let (frame, seconds, mut snapshot) = (self.frame, self.setup.step_seconds, stepper.snapshot());
        // A route would take the controls from a player.
        snapshot.characters.iter_mut().filter(|it| PeerId::of(it.id).is_some()).for_each(|it| it.controller.clear());
        let mut state = State::new(snapshot);
        let seated = self.peers.iter().filter(|(_, peer)| peer.seat.is_some());
        state.taken.extend(seated.map(|(id, peer)| (id.character(), peer.taken.clone())));
        let unnamed = self.unnamed.get_or_insert_default();
        stepper.with_world(|world| self.catalog.refresh(state, world, unnamed, frame, frame as f64 * seconds));

        let source = Source { catalog: &self.catalog, cues, setup: &self.setup, budget: self.setup.budget(clients) };
        let mut faults = BTreeMap::new();
        for (&id, peer) in &mut self.peers {
            let listens = peer.listens(frame, seconds);
            let Some(seat) = &mut peer.seat else { continue };
            let view = seat.view.get_or_insert_with(|| View::new(id.character(), source.catalog));
            view.note_changes(source.catalog);
            if listens {
                self.outbox.extend(view.update(&source, peer.receipt, &mut faults).into_iter().map(|it| (id, it)));
            }
        }
        faults.into_iter().for_each(|(key, why)| _ = self.catalog.unsent.entry(key).or_insert((why, false)));
    }
}

impl Peer {
    fn new() -> Self {
        let (knocking, follows, is_elsewhere, refusal, seat, began, receipt, taken) = Default::default();
        let allowance = Allowance::new(MESSAGES_EACH_TICK);
        Self { allowance, knocking, follows, is_elsewhere, refusal, seat, began, receipt, taken }
    }

    /// Takes a message that arrives at `frame`. Returns why it is refused, if it is.
    fn hear(&mut self, inputs: Inputs, setup: &Setup, frame: Frame) -> Option<Refusal> {
        let Inputs { terms, follows, began, sent, first, actions, controls, ack, report } = inputs;
        let view = self.seat.as_mut().and_then(|seat| seat.view.as_mut()).filter(|_| began == self.began);
        if let Some((view, ack)) = view.zip(ack).filter(|(view, ack)| view.since == ack.since) {
            view.acknowledge(&ack);
            report.into_iter().for_each(|report| view.add_report(report, frame));
        }
        // A newer message has all the inputs that an older one could.
        if sent <= self.receipt.sent {
            return None;
        }
        let refusal = setup.terms().refusal_of(&terms);
        self.receipt = Receipt { sent, arrived: frame };
        self.is_elsewhere = refusal == Some(Refusal::Level) && (self.follows || follows);
        if refusal.is_some() {
            (self.seat, self.knocking) = (None, false);
            return refusal.filter(|_| !self.is_elsewhere);
        }
        // Presses from before this seat's time are not for it.
        if std::mem::replace(&mut self.began, began) != began || self.seat.is_none() {
            self.taken = controls.last().map(|last| last.presses.clone()).unwrap_or_default();
            self.seat = self.seat.as_ref().map(|_| Seat::default());
        }
        let Some(seat) = &mut self.seat else {
            self.knocking = true;
            return None;
        };
        seat.actions = actions;
        seat.waiting.split_off(&first);
        // What comes too late is for the next step.
        seat.waiting.extend((first..=frame + MAX_LEAD).map(|at| at.max(frame + 1)).zip(controls));
        None
    }

    /// The seconds since it was heard.
    fn silence(&self, frame: Frame, step_seconds: f64) -> f64 {
        (frame - self.receipt.arrived) as f64 * step_seconds
    }

    fn listens(&self, frame: Frame, step_seconds: f64) -> bool {
        self.receipt.arrived >= 0 && self.silence(frame, step_seconds) <= HOLD_SECONDS
    }

    fn next_input(&mut self, frame: Frame, seconds: f64) -> Option<StepInput> {
        self.allowance.refill();
        let silence = self.silence(frame, seconds);
        self.seat.take_if(|_| silence > PATIENCE);
        let seat = self.seat.as_mut()?;
        match seat.waiting.remove(&frame) {
            Some(controls) => seat.current = controls,
            None if silence > HOLD_SECONDS => seat.current.held = StepInput::default(),
            None => {}
        }
        Some(seat.current.take(&seat.actions, &mut self.taken))
    }
}
