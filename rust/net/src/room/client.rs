//! A machine that predicts the world and is corrected by the server.

use std::collections::BTreeMap;

use foothold_sim::format::DecodeError;
use foothold_sim::{CharacterId, EntityId, EntityKind, Event, StepOptions, Stepper, World};
use glam::DVec3;

use super::allowance::Allowance;
use super::bits::Reader;
use super::lead::Lead;
use super::message::{Inputs, MAX_CONTROLS, MAX_MESSAGE_BYTES, Message};
use super::prediction::{Prediction, Seat};
use super::replica::Replica;
use super::state::Key;
use super::unnamed::Unnamed;
use super::update::{Header, MAX_PACKETS};
use super::{Dropped, Frame, LEVEL_PATIENCE, MAX_LEAD, PeerId, Refusal, Setup};

/// A correction longer than this, in metres, is shown as a cut.
const MAX_GLIDE: f64 = 3.0;
/// The seconds in which what is left of a correction shrinks to about a third.
const GLIDE_SECONDS: f64 = 0.08;

/// The game adds and removes characters to match [`players`](Self::players) before each [`tick`](Self::tick).
#[derive(Clone, Debug)]
pub struct Client {
    /// It would rather be [told the server's level](Self::take_level) than be refused for being in another.
    pub follows: bool,
    own: PeerId,
    setup: Setup,
    /// Counts its ticks.
    clock: Frame,
    /// When it last started with nothing, last heard the server, and last had an update.
    began: Frame,
    heard: Frame,
    updated: Frame,
    /// The server's frame in the newest message.
    newest: Frame,
    round_trip: i64,
    allowance: Allowance,
    lead: Lead,
    /// None until the first tick in a level.
    unnamed: Option<Unnamed>,
    replica: Option<Replica>,
    /// An update has come since the last tick.
    is_unchecked: bool,
    prediction: Prediction,
    glides: BTreeMap<EntityId, DVec3>,
    refusal: Option<Refusal>,
    /// The level that the server was last known to be in, and whether the game has yet to be told of it.
    server_level: Option<(String, bool)>,
}

impl Client {
    /// It counts ticks from `first_tick`. One that follows another on a connection must not start behind it.
    pub fn new(own: PeerId, setup: Setup, first_tick: u32) -> Self {
        let clock = first_tick.into();
        Self {
            follows: false,
            own,
            setup,
            clock,
            began: clock,
            heard: clock,
            updated: clock,
            newest: 0,
            round_trip: 0,
            allowance: Allowance::new(MAX_PACKETS as u32),
            lead: Lead::default(),
            unnamed: None,
            replica: None,
            is_unchecked: false,
            prediction: Prediction::default(),
            glides: BTreeMap::new(),
            refusal: None,
            server_level: None,
        }
    }

    /// Takes a message that the transport says is from the server.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), Dropped> {
        self.allowance.spend()?;
        let message = Message::from_bytes(bytes).inspect_err(|fault| {
            if let (Dropped::Decode(DecodeError::OtherVersion(version)), None) = (fault, &self.replica) {
                self.refusal = Some(Refusal::Format(*version));
            }
        });
        match message? {
            Message::Update(bytes) => return self.read_update(&mut Reader::new(bytes)),
            Message::Elsewhere { frame, sent, level } if frame >= self.newest && sent > self.began => {
                (self.newest, self.heard, self.replica) = (frame, self.clock, None);
                self.prediction.start_again();
                if self.server_level.as_ref().is_none_or(|known| known.0 != level) {
                    self.server_level = Some((level.into(), true));
                }
            }
            Message::Elsewhere { .. } => {}
            // A seat may have come free since this was sent.
            Message::Refused(Refusal::Full) if self.replica.is_some() => {}
            Message::Refused(refusal) => self.refusal = Some(refusal),
            Message::Inputs(_) => return Err(Dropped::Implausible),
        }
        Ok(())
    }

    fn read_update(&mut self, input: &mut Reader) -> Result<(), Dropped> {
        let header @ Header { frame, receipt, .. } = Header::read(input)?;
        let newest = self.replica.as_ref().map_or(self.newest, |replica| replica.frame);
        if frame < newest || receipt.sent <= self.began {
            return Ok(());
        }
        if self.replica.as_ref().is_none_or(|replica| replica.ack.since != header.since) {
            let mut replica = Replica::new(&header, self.unnamed.clone().unwrap_or_default());
            replica.read(&header, input, &self.setup)?;
            (self.replica, self.lead, self.newest) = (Some(replica), Lead::default(), -1);
            self.server_level = Some((self.setup.level.clone(), false));
            self.prediction.start_again();
        } else if let Some(replica) = self.replica.as_mut().filter(|replica| !replica.ack.has(header.packet)) {
            replica.read(&header, input, &self.setup)?;
        }
        if std::mem::replace(&mut self.newest, frame) < frame {
            self.lead.measure(&receipt);
            // Each end notes an arrival at the tick before it, which loses a tick between them.
            self.round_trip = (self.clock - receipt.sent - (frame - receipt.arrived) + 1).max(0);
            (self.is_unchecked, self.heard, self.updated) = (true, self.clock, self.clock);
        }
        Ok(())
    }

    /// Who has a character, by the newest update.
    pub fn players(&self) -> Vec<PeerId> {
        let Some(replica) = &self.replica else { return Vec::new() };
        replica.others().chain(replica.predicts(self.own.character()).then_some(self.own)).collect()
    }

    /// For a game whose settings have changed. With another level or tick rate, it [starts again](Self::start_again).
    pub fn set_setup(&mut self, setup: Setup) {
        if std::mem::replace(&mut self.setup, setup).terms() != self.setup.terms() {
            self.start_again();
        }
    }

    /// For a game that has loaded a level: it forgets the server's world, and is sent it anew.
    pub fn start_again(&mut self) {
        self.clock += 1;
        (self.began, self.heard, self.updated, self.replica) = (self.clock, self.clock, self.clock, None);
        self.prediction.start_again();
        (self.glides, self.unnamed) = Default::default();
    }

    /// The level that the server has gone to, once for each change.
    pub fn take_level(&mut self) -> Option<String> {
        let (level, is_untold) = self.server_level.as_mut()?;
        std::mem::take(is_untold).then(|| level.clone())
    }

    /// Why the server has turned it away, if it has, or why it has given up waiting.
    pub fn refusal(&self) -> Option<Refusal> {
        let has_waited = (self.heard - self.updated) as f64 * self.setup.step_seconds > LEVEL_PATIENCE;
        self.refusal.or(has_waited.then_some(Refusal::Level))
    }

    /// Whether it has had all that the server's world held when it joined.
    pub fn is_whole(&self) -> bool {
        self.replica.as_ref().is_some_and(|replica| replica.is_whole)
    }

    /// The server's characters that `world` does not have, or cannot tell from others.
    pub fn missing_characters(&self, world: &World) -> Vec<CharacterId> {
        let Some(replica) = &self.replica else { return Vec::new() };
        let ids =
            replica.keys().filter_map(|key| if let Key::Puppet(id) = key { Some(id) } else { key.as_character() });
        ids.filter(|&id| world.character(id).is_none() || replica.unnamed.doubts(Key::Puppet(id))).collect()
    }

    /// The ticks since it heard the server, or since the start.
    pub fn silent_ticks(&self) -> i64 {
        self.clock - self.heard
    }

    /// The ticks that a message takes to the server and back.
    pub fn round_trip_ticks(&self) -> i64 {
        self.round_trip
    }

    /// How many times it has rewound.
    pub fn corrections(&self) -> u64 {
        self.prediction.corrections
    }

    /// Add these to where characters and props are drawn, so that a correction is a glide and not a jump.
    pub fn glides(&self) -> &BTreeMap<EntityId, DVec3> {
        &self.glides
    }

    /// The message to send, unreliably, after each tick.
    pub fn message(&self) -> Vec<u8> {
        let Prediction { guesses, controls, actions, report, .. } = &self.prediction;
        let holding = |count: usize| {
            // The last always goes, since a server that seats it must know which presses are old.
            let earlier = guesses.iter().rev().skip(1).take(count - 1).rev();
            let inputs = Inputs {
                terms: self.setup.terms(),
                follows: self.follows,
                began: self.began,
                sent: self.clock,
                first: self.prediction.frame().map_or(0, |frame| frame + 1 - count as i64),
                actions: actions.clone(),
                controls: earlier.chain([controls]).cloned().collect(),
                ack: self.replica.as_ref().map(|replica| replica.ack),
                report: report.clone(),
            };
            Message::Inputs(inputs.into()).to_bytes()
        };
        // With very many actions it repeats fewer ticks.
        let mut messages = (1..=guesses.len().clamp(1, MAX_CONTROLS)).rev().map(holding);
        messages.find(|message| message.len() <= MAX_MESSAGE_BYTES).unwrap_or_default()
    }

    /// Steps the world, with its own character on the input that the game has given it, and moves the puppets on.
    /// Returns what has happened to those, which no step here has made.
    pub fn tick(&mut self, stepper: &mut impl Stepper) -> Vec<(CharacterId, Event)> {
        self.clock += 1;
        self.allowance.refill();
        self.prediction.report = None;
        self.unnamed.get_or_insert_with(|| stepper.with_world(|world| Unnamed::of(world)));
        let Some(replica) = &mut self.replica else { return Vec::new() };
        let (own, seconds, fixes) = (self.own.character(), self.setup.step_seconds, std::mem::take(&mut replica.fixes));
        let seat = Seat { own, setup: &self.setup, replica };
        let mut input = stepper.with_world(|world| world.character(own).map(|own| own.input)).unwrap_or_default();
        if std::mem::take(&mut self.is_unchecked) || !fixes.is_empty() {
            let is_first = self.prediction.frame().is_none();
            let moved = self.prediction.check(stepper, &seat, fixes, self.lead.goal(self.clock));
            stepper.with_world(|world| begin_glides(&mut self.glides, world, &moved, is_first));
        }

        let pressed = input != input.without_presses();
        let steps = self.prediction.frame().map_or(0, |frame| self.lead.steps(self.clock, frame, pressed));
        let steps = steps.min(MAX_LEAD - self.prediction.guesses.len() as i64);
        if steps == 0 {
            stepper.with_world(|world| StepOptions::new(seconds, &[(own, input)]).hand_out_inputs(world));
        }
        for _ in 0..steps {
            self.prediction.advance(stepper, &seat, input);
            input = input.without_presses();
        }
        self.glides.retain(|_, glide| {
            *glide *= libm::exp(-seconds / GLIDE_SECONDS);
            glide.length_squared() > 1e-8
        });
        stepper.with_world(|world| replica.puppets.advance(world, replica.frame, seconds))
    }
}

/// `moved` has where characters and props were before a correction.
fn begin_glides(
    glides: &mut BTreeMap<EntityId, DVec3>,
    world: &mut World,
    moved: &[(EntityKind, EntityId, DVec3)],
    cut: bool,
) {
    for &(kind, id, was) in moved {
        let Some(pose) = world.entity_pose(kind, id) else { continue };
        let glide = glides.remove(&id).unwrap_or_default() + (was - pose.translation);
        if cut || glide.length() > MAX_GLIDE {
            world
                .character_mut(id.cast())
                .filter(|_| kind == EntityKind::CHARACTER)
                .into_iter()
                .for_each(|it| it.cut());
        } else if glide != DVec3::ZERO {
            glides.insert(id, glide);
        }
    }
}
