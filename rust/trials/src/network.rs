//! A server and its clients in one process, joined by a network that delays, loses, repeats and reorders.

use std::collections::BTreeMap;

use foothold_net::room::{Client, MAX_MESSAGE_BYTES, PACKET_OVERHEAD, PeerId, Server};
use foothold_sim::glam::DVec3;
use foothold_sim::{CapsuleSettings, Character, CharacterId, Event, Outcome, StepInput, StepOptions, Stepper, World};

use crate::wall_grab::WallGrab;
use crate::{course, setup};

#[derive(Clone, Copy, Debug)]
pub struct Weather {
    /// Each way, in ticks.
    pub delay: u64,
    pub jitter: u64,
    pub loss: f64,
    pub repeats: f64,
}

impl Weather {
    pub const CLEAR: Self = Self { delay: 9, jitter: 0, loss: 0.0, repeats: 0.0 };
    pub const ROUGH: Self = Self { delay: 9, jitter: 2, loss: 0.05, repeats: 0.05 };
    pub const FOUL: Self = Self { delay: 6, jitter: 12, loss: 0.35, repeats: 0.3 };
}

/// A world, and what its player has been told of.
#[derive(Clone)]
pub struct Machine {
    pub world: World,
    /// Runs as each step starts, with who sits it out.
    pub rules: fn(&mut World, &dyn Fn(CharacterId) -> bool),
    pub told: Vec<(CharacterId, Event)>,
}

impl Machine {
    pub fn new(world: World) -> Self {
        Self { world, rules: |_, _| {}, told: Vec::new() }
    }

    pub fn jumps(&self, peer: PeerId) -> usize {
        self.told.iter().filter(|(id, event)| *id == peer.character() && matches!(event, Event::Jumped { .. })).count()
    }

    pub fn feet(&self, peer: PeerId) -> DVec3 {
        self.world.character(peer.character()).unwrap().state().position()
    }
}

impl Stepper for Machine {
    fn with_world<Answer>(&mut self, change: impl FnOnce(&mut World) -> Answer) -> Answer {
        change(&mut self.world)
    }

    fn step_as(&mut self, options: &StepOptions) -> Outcome {
        (self.rules)(&mut self.world, options.sits_out);
        let outcome = self.world.step_as(options);
        self.told.extend(outcome.events.iter().filter(|_| !options.quiet));
        outcome
    }
}

pub struct Guest {
    pub client: Client,
    pub machine: Machine,
    /// How many bytes have been sent to it and by it, with the headers of their packets.
    pub bytes_down: usize,
    pub bytes_up: usize,
    start: DVec3,
}

pub struct Network {
    pub weather: Weather,
    pub server: Server,
    pub host: Machine,
    /// What each guest starts with.
    pub level: Machine,
    pub guests: BTreeMap<PeerId, Guest>,
    /// Whether players block each other.
    pub solid: bool,
    pub rng: fastrand::Rng,
    now: u64,
    /// When each arrives, whose link it is on, whether it is for the server, and its bytes.
    in_flight: Vec<(u64, PeerId, bool, Vec<u8>)>,
}

fn player(feet: DVec3, solid: bool) -> Character {
    let mut character = Character::at(feet).unwrap();
    character.set_capsule(CapsuleSettings { layers: if solid { 1 } else { 2 }, ..CapsuleSettings::default() }).unwrap();
    character.moves.add("grab", WallGrab { seconds: 1.0 }).unwrap();
    character
}

impl Network {
    /// On the course.
    pub fn new(weather: Weather, seed: u64) -> Self {
        Self::on(Machine::new(course::build(|_| {})), weather, seed)
    }

    pub fn on(level: Machine, weather: Weather, seed: u64) -> Self {
        let (server, host, rng) = (Server::new(setup(), 1000), level.clone(), fastrand::Rng::with_seed(seed));
        Self { weather, server, host, level, guests: BTreeMap::new(), solid: false, rng, now: 0, in_flight: Vec::new() }
    }

    pub fn join(&mut self, peer: PeerId, start: DVec3) {
        let (client, machine) = (Client::new(peer, setup(), self.now as u32), self.level.clone());
        self.guests.insert(peer, Guest { client, machine, bytes_down: 0, bytes_up: 0, start });
    }

    pub fn leave(&mut self, peer: PeerId) {
        self.guests.remove(&peer);
        self.in_flight.retain(|message| message.1 != peer);
        self.server.keep_peers(|other| other != peer);
        self.host.world.remove(peer.character());
    }

    pub fn machine(&self, peer: PeerId) -> &Machine {
        &self.guests[&peer].machine
    }

    pub fn input(&mut self, peer: PeerId) -> &mut StepInput {
        &mut self.guests.get_mut(&peer).unwrap().machine.world.character_mut(peer.character()).unwrap().input
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    pub fn tick(&mut self) {
        self.now += 1;
        for (_, peer, up, bytes) in self.in_flight.extract_if(.., |message| message.0 <= self.now) {
            let client = &mut self.guests.get_mut(&peer).unwrap().client;
            if up { self.server.receive(peer, &bytes) } else { client.receive(&bytes) }.unwrap();
        }
        for peer in self.server.take_newcomers() {
            self.server.seat(peer);
            self.host.world.insert(peer.character(), player(self.guests[&peer].start, self.solid));
        }
        self.server.tick(&mut self.host);
        let mut sent: Vec<_> = self.server.take_messages().into_iter().map(|(to, bytes)| (to, false, bytes)).collect();

        for (&peer, Guest { client, machine, .. }) in &mut self.guests {
            let players = client.players();
            let present: Vec<_> = machine.world.characters().filter_map(|(id, _)| PeerId::of(id)).collect();
            for gone in present.iter().filter(|peer| !players.contains(peer)) {
                machine.world.remove(gone.character());
            }
            for new in players.iter().filter(|peer| !present.contains(peer)) {
                machine.world.insert(new.character(), player(DVec3::ZERO, self.solid));
            }
            let events = client.tick(machine);
            machine.told.extend(events);
            sent.push((peer, true, client.message()));
        }
        for (peer, up, bytes) in sent {
            assert!(bytes.len() <= MAX_MESSAGE_BYTES);
            let guest = self.guests.get_mut(&peer).unwrap();
            *(if up { &mut guest.bytes_up } else { &mut guest.bytes_down }) += bytes.len() + PACKET_OVERHEAD;
            let Weather { delay, jitter, loss, repeats } = self.weather;
            for _ in 0..usize::from(self.rng.f64() >= loss) * (1 + usize::from(self.rng.f64() < repeats)) {
                self.in_flight.push((self.now + delay + self.rng.u64(..=jitter), peer, up, bytes.clone()));
            }
        }
    }

    pub fn assert_all_agree(&self) {
        for (peer, guest) in &self.guests {
            assert_eq!(guest.machine.world.character_count(), self.host.world.character_count());
            for &other in self.guests.keys() {
                let (seen, truth) = (guest.machine.feet(other), self.host.feet(other));
                assert!(seen.distance(truth) < 1e-9, "{peer:?} has {other:?} at {seen}, and the server at {truth}");
            }
            assert!(guest.client.glides().is_empty());
        }
    }
}
