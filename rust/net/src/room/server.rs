//! The machine that owns the truth.

use std::collections::{BTreeMap, VecDeque};

use super::allowance::Allowance;
use super::controls::Controls;
use super::message::{Message, Receipt};
use super::update::{self, Hint, MAX_EVENTS, TooLarge, Update};
use super::{Dropped, Frame, MAX_LEAD, PATIENCE, PeerId, Refusal, Setup, UPDATE_TICKS};
use foothold_sim::format::DecodeError;
use foothold_sim::{Action, CharacterId, Event, StepInput, StepOptions, Stepper, World};

/// A client sends one message a tick.
const MESSAGES_EACH_TICK: u32 = 2;
/// The most peers that are listened to, seated or not.
const MAX_PEERS: usize = 4096;
/// A player who has not been heard for this many seconds lets go of everything, and is sent nothing.
const HOLD_SECONDS: f64 = 0.5;
/// For how many ticks an event is repeated in updates.
const EVENT_TICKS: i64 = 5 * UPDATE_TICKS;

#[derive(Clone, Debug)]
struct Peer {
    allowance: Allowance,
    /// It has sent inputs, or an empty greeting, since [`Server::take_newcomers`].
    knocking: bool,
    /// Why it was last refused.
    refusal: Option<Refusal>,
    seat: Option<Seat>,
    receipt: Receipt,
}

#[derive(Clone, Debug, Default)]
struct Seat {
    /// Inputs by the frame that they are for, none more than [`MAX_LEAD`] ahead.
    waiting: BTreeMap<Frame, Controls>,
    current: Controls,
    /// Those that its presses count.
    actions: Vec<Action>,
}

/// Steps the world on its clients' inputs. The game adds and removes their characters, under [`PeerId::character`].
#[derive(Clone, Debug)]
pub struct Server {
    setup: Setup,
    frame: Frame,
    peers: BTreeMap<PeerId, Peer>,
    events: VecDeque<(Frame, CharacterId, Event)>,
    outbox: Vec<(PeerId, Vec<u8>)>,
    refusals: Vec<(PeerId, Refusal)>,
}

impl Server {
    /// It counts ticks from `first_tick`. One that follows another on a connection must not start behind it.
    pub fn new(setup: Setup, first_tick: u32) -> Self {
        let (peers, events, outbox, refusals) = Default::default();
        Self { setup, frame: first_tick.into(), peers, events, outbox, refusals }
    }

    pub fn receive(&mut self, from: PeerId, bytes: &[u8]) -> Result<(), Dropped> {
        if self.peers.len() >= MAX_PEERS && !self.peers.contains_key(&from) {
            return Err(Dropped::TooFrequent);
        }
        let allowance = Allowance::new(MESSAGES_EACH_TICK);
        let peer = Peer { allowance, knocking: false, refusal: None, seat: None, receipt: Receipt::default() };
        let peer = self.peers.entry(from).or_insert(peer);
        peer.allowance.spend()?;
        let (setup, sent, first, actions, controls) = match Message::from_bytes(bytes) {
            Ok(Message::Inputs { setup, sent, first, actions, controls }) => (setup, sent, first, actions, controls),
            Ok(_) => return Err(Dropped::Implausible),
            Err(fault) => {
                if let (Dropped::Decode(DecodeError::OtherVersion(version)), None) = (fault, &peer.seat) {
                    self.refuse(from, Refusal::Format(version));
                }
                return Err(fault);
            }
        };
        if let Some(refusal) = self.setup.refusal_of(&setup) {
            peer.seat = None;
            self.refuse(from, refusal);
            return Ok(());
        }
        // A newer message has said all that an older one could.
        if sent <= peer.receipt.sent {
            return Ok(());
        }
        (peer.receipt.sent, peer.receipt.arrived) = (sent, self.frame);
        // Presses from before this server's time are not for it, and a client that starts again counts from none.
        if peer.seat.is_none() || first == 0 {
            peer.receipt.taken = controls.last().map(|last| last.presses.clone()).unwrap_or_default();
            peer.seat = peer.seat.as_ref().map(|_| Seat::default());
        }
        let Some(seat) = &mut peer.seat else {
            peer.knocking = true;
            return Ok(());
        };
        seat.actions = actions;
        seat.waiting.split_off(&first);
        // What comes too late is for the next step.
        let frames = (first..=self.frame + MAX_LEAD).map(|frame| frame.max(self.frame + 1));
        seat.waiting.extend(frames.zip(controls));
        Ok(())
    }

    /// The peers that want a seat. Answer each with [`seat`](Self::seat) or [`refuse`](Self::refuse).
    pub fn take_newcomers(&mut self) -> Vec<PeerId> {
        self.peers.iter_mut().filter_map(|(&id, peer)| std::mem::take(&mut peer.knocking).then_some(id)).collect()
    }

    pub fn seat(&mut self, peer: PeerId) {
        self.peers.entry(peer).and_modify(|peer| _ = peer.seat.get_or_insert_default());
    }

    /// A peer loses its seat by falling silent for [`PATIENCE`], and is a newcomer if it is heard again.
    pub fn is_seated(&self, peer: PeerId) -> bool {
        self.peers.get(&peer).is_some_and(|peer| peer.seat.is_some())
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

    /// For a game whose level or tick rate has changed. Peers that differ from it lose their seats.
    pub fn set_setup(&mut self, setup: Setup) {
        self.setup = setup;
    }

    /// Forgets the peers that the transport no longer has.
    pub fn keep_peers(&mut self, is_connected: impl Fn(PeerId) -> bool) {
        self.peers.retain(|&id, _| is_connected(id));
    }

    /// The messages to send, unreliably, and to whom.
    pub fn take_messages(&mut self) -> Vec<(PeerId, Vec<u8>)> {
        std::mem::take(&mut self.outbox)
    }

    /// Takes one step. An error means that the step was taken and that the clients cannot be told of it.
    pub fn tick(&mut self, stepper: &mut impl Stepper, seconds: f64) -> Result<(), TooLarge> {
        self.frame += 1;
        let inputs: Vec<_> = (self.peers.iter_mut())
            .filter_map(|(id, peer)| Some((id.character(), peer.next_input(self.frame, seconds)?)))
            .collect();
        let events = stepper.step_as(&StepOptions::new(seconds, &inputs)).events.into_iter();
        let told = events.filter(|(_, event)| is_for_clients(event));
        self.events.extend(told.map(|(id, event)| (self.frame, id, event)));
        let stale = self.events.partition_point(|event| event.0 + EVENT_TICKS <= self.frame);
        self.events.drain(..stale.max(self.events.len().saturating_sub(MAX_EVENTS)));
        if self.frame % UPDATE_TICKS != 0 || inputs.is_empty() {
            return Ok(());
        }

        // Routes only give inputs, and clients do not step those who follow them.
        let mut snapshot = stepper.snapshot();
        snapshot.characters.iter_mut().for_each(|character| character.controller.clear());
        let events = self.events.iter().copied().collect();
        let packed = Update { step_seconds: seconds, snapshot, hints: stepper.with_world(hints), events }.pack()?;
        let listens = |peer: &Peer| peer.seat.is_some() && peer.silence(self.frame, seconds) <= HOLD_SECONDS;
        for (&id, peer) in self.peers.iter().filter(|(_, peer)| listens(peer)) {
            self.outbox.extend(update::messages(&packed, self.frame, &peer.receipt).map(|message| (id, message)));
        }
        Ok(())
    }
}

impl Peer {
    /// The seconds since it was heard.
    fn silence(&self, frame: Frame, step_seconds: f64) -> f64 {
        (frame - self.receipt.arrived) as f64 * step_seconds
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
        Some(seat.current.take(&seat.actions, &mut self.receipt.taken))
    }
}

/// Clients see poses and moves in the state, and a body means nothing on another machine.
fn is_for_clients(event: &Event) -> bool {
    use Event::*;
    !matches!(event, PoseChanged(_) | MoveStarted(_) | MoveStopped(_) | Bumped(_) | Shoved { .. })
}

fn hints(world: &mut World) -> Vec<Hint> {
    let platforms: BTreeMap<_, _> = world.platforms().map(|(id, body, ..)| (body, id)).collect();
    let teleports: Vec<_> = world.characters().map(|(id, character)| (id, character.teleport_count())).collect();
    let mut rides = |id| platforms.get(&world.floor_body(id)?).copied();
    teleports.into_iter().map(|(id, teleports)| Hint { teleports, rides: rides(id) }).collect()
}
