//! An open room, tick by tick.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use foothold_net::room::{Client, Dropped, PATIENCE, PeerId, Refusal, Server, Setup};
use godot::classes::Engine;
use godot::prelude::*;

use super::PlatformerRoom;
use super::link::{Link, SERVER};
use super::seats::Seats;
use crate::bindings::checked;
use crate::bindings::files::scene_of;
use crate::nodes::character::announce;
use crate::runtime::{Director, Notice, Simulation};

enum Role {
    Server(Server),
    /// It does not know its own id yet.
    Connecting,
    Client(Box<Client>),
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub round_trip: f64,
    pub corrections: u64,
    pub dropped: i64,
    last_fault: Option<Dropped>,
}

/// The game's handlers run in the middle of a tick and may close the room, so all that they can reach is apart from
/// `role`, and `is_over` is read again after each thing that can run them.
pub struct Session {
    pub link: Link,
    pub seats: Seats,
    pub tally: Cell<Tally>,
    room: Gd<PlatformerRoom>,
    simulation: Rc<Simulation>,
    role: RefCell<Role>,
    /// How many seconds each peer has been connected without a seat, or this one without a connection.
    waiting: RefCell<BTreeMap<PeerId, f64>>,
    is_over: Cell<bool>,
    /// The state was too large to send, the last time that it was due.
    is_overweight: Cell<bool>,
}

/// Counts from the start of the process, so that a room which follows another on one connection is never behind it.
fn first_tick() -> u32 {
    Engine::singleton().get_physics_frames() as u32
}

fn setup_of(room: &Gd<PlatformerRoom>, simulation: &Simulation) -> Setup {
    let name = Some(room.bind().level.to_string()).filter(|name| !name.is_empty());
    Setup::new(&name.unwrap_or_else(|| scene_of(&room.clone().upcast())), simulation.tick_seconds().0)
}

impl Session {
    pub fn begin(room: Gd<PlatformerRoom>, simulation: Rc<Simulation>, link: Link) -> Result<Rc<Self>, &'static str> {
        let setup = setup_of(&room, &simulation);
        let role = if link.is_server { Role::Server(Server::new(setup, first_tick())) } else { Role::Connecting };
        let session = Rc::new(Self {
            link,
            seats: Seats::new(room.clone()),
            tally: Cell::default(),
            room,
            simulation,
            role: RefCell::new(role),
            waiting: RefCell::default(),
            is_over: Cell::new(false),
            is_overweight: Cell::new(false),
        });
        session.simulation.appoint(Rc::<Self>::downgrade(&session)).inspect_err(|_| session.release_link())?;
        Ok(session)
    }

    /// Removes the players, and gives the world back.
    pub fn end(&self) {
        self.is_over.set(true);
        self.simulation.dismiss_director();
        self.seats.peers().into_iter().for_each(|peer| self.seats.remove(peer));
    }

    /// Ends as the room leaves the tree.
    pub fn abandon(&self) {
        self.seats.abandon();
        self.end();
        self.release_link();
    }

    /// A peer of the game's own stays connected, for its other uses.
    fn release_link(&self) {
        if self.link.is_own {
            self.link.hang_up();
        }
    }

    pub fn receive(&self, bytes: &[u8]) {
        let from = self.link.sender();
        let received = match self.role.try_borrow_mut().as_deref_mut() {
            Ok(Role::Server(server)) => server.receive(from, bytes),
            Ok(Role::Client(client)) if from == SERVER => client.receive(bytes),
            Ok(Role::Client(_)) => Err(Dropped::Implausible),
            Ok(Role::Connecting) | Err(_) => Ok(()),
        };
        if let Err(fault) = received {
            self.tally.update(|tally| Tally { dropped: tally.dropped + 1, last_fault: Some(fault), ..tally });
        }
    }

    /// Adds `seconds` to the wait of each of `peers`, forgets the others, and returns those that have waited too long.
    fn overdue(&self, peers: impl Iterator<Item = PeerId>, seconds: f64) -> Vec<PeerId> {
        let waited = self.waiting.take();
        let waits = peers.map(|peer| (peer, waited.get(&peer).unwrap_or(&0.0) + seconds));
        let (overdue, waiting) = waits.partition::<BTreeMap<_, _>, _>(|(_, wait)| *wait > PATIENCE);
        self.waiting.replace(waiting);
        overdue.into_keys().collect()
    }

    fn serve(&self, server: &mut Server, seconds: f64) -> Result<(), String> {
        let (peers, seated) = (self.link.peers(), self.seats.peers());
        let (host_plays, seat_count) = (self.room.bind().seats_host, self.room.bind().seat_count as usize);
        server.keep_peers(|peer| peers.contains(&peer));
        let is_here = |peer: PeerId| server.is_seated(peer) || (peer == SERVER && host_plays);
        if self.link.is_own {
            let standing = peers.iter().copied().filter(|peer| !seated.contains(peer));
            self.overdue(standing, seconds).into_iter().for_each(|peer| self.link.turn_away(peer));
        }
        seated.iter().filter(|&&peer| !is_here(peer)).for_each(|&peer| self.seats.remove(peer));

        let host = (host_plays && !seated.contains(&SERVER)).then_some(SERVER);
        for peer in host.into_iter().chain(server.take_newcomers()).filter(|_| !self.is_over.get()) {
            if self.seats.peers().len() >= seat_count {
                server.refuse(peer, Refusal::Full);
                continue;
            }
            if peer != SERVER && self.link.is_alive() {
                server.seat(peer);
                self.link.stop_throttling(peer);
            }
            self.seats.add(peer, peer == SERVER)?;
            self.seats.introduce(peer);
        }
        if self.is_over.get() {
            return Ok(());
        }

        let told = server.tick(&mut &*self.simulation, seconds);
        let messages = server.take_messages();
        if (told.is_err() || !messages.is_empty()) && !self.is_overweight.replace(told.is_err()) {
            checked::report::<PlatformerRoom, _>(told);
        }
        self.send(messages);
        for (peer, refusal) in server.take_refusals().into_iter().filter(|_| self.room.is_instance_valid()) {
            self.room.signals().peer_refused().emit(i64::from(peer.0), &GString::from(&refusal.to_string()));
        }
        Ok(())
    }

    fn follow(&self, client: &mut Client, seconds: f64) -> Result<(), String> {
        if let Some(refusal) = client.refusal() {
            return Err(refusal.to_string());
        }
        if client.silent_ticks() as f64 * seconds > PATIENCE {
            let fault = self.tally.get().last_fault.map(|fault| format!(" A message was dropped because {fault}."));
            return Err(format!("The server did not answer.{}", fault.unwrap_or_default()));
        }
        let (own, players) = (self.link.own_id(), client.players());
        self.seats.peers().into_iter().filter(|peer| !players.contains(peer)).for_each(|peer| self.seats.remove(peer));
        let newcomers: Vec<_> = players.into_iter().filter(|&peer| self.seats.character(peer).is_none()).collect();
        for &peer in newcomers.iter().filter(|_| !self.is_over.get()) {
            self.seats.add(peer, Some(peer) == own)?;
        }
        if self.is_over.get() {
            return Ok(());
        }

        let events = client.tick(&mut &*self.simulation);
        self.send(vec![(SERVER, client.message())]);
        let (round_trip, corrections) = (client.round_trip_ticks() as f64 * seconds, client.corrections());
        self.tally.update(|tally| Tally { round_trip, corrections, ..tally });
        if let Some(own) = own.map(PeerId::character) {
            self.simulation.with_actor(own, |actor, _| actor.glide = client.glide());
        }
        self.simulation.show_loaded();
        newcomers.into_iter().for_each(|peer| self.seats.introduce(peer));
        for (id, event) in events {
            let node = self.simulation.character_node(id);
            node.inspect(|node| announce(&self.simulation, node.instance_id(), Notice::Event(event)));
        }
        Ok(())
    }

    fn send(&self, messages: Vec<(PeerId, Vec<u8>)>) {
        if !self.is_over.get() && self.link.is_alive() {
            let peers = self.link.peers();
            messages.iter().filter(|(to, _)| peers.contains(to)).for_each(|(to, bytes)| self.link.send(*to, bytes));
        }
    }

    fn tick(&self, seconds: f64) -> Result<(), String> {
        let (role, setup) = (&mut *self.role.borrow_mut(), setup_of(&self.room, &self.simulation));
        if let (Role::Connecting, Some(own)) = (&role, self.link.own_id()) {
            *role = Role::Client(Box::new(Client::new(own, setup, first_tick())));
        }
        match role {
            Role::Connecting if self.link.is_alive() && self.overdue([SERVER].into_iter(), seconds).is_empty() => {
                Ok(())
            }
            Role::Connecting => Err("The server could not be reached.".into()),
            _ if !self.link.is_alive() => Err("The connection was closed.".into()),
            Role::Server(server) => {
                server.set_setup(setup);
                self.serve(server, seconds)
            }
            Role::Client(client) => {
                client.set_setup(setup);
                self.follow(client, seconds)
            }
        }
    }
}

impl Director for Session {
    fn direct(&self, simulation: &Simulation) {
        let Err(reason) = self.tick(simulation.tick_seconds().0) else { return };
        if self.is_over.get() {
            return;
        }
        if reason == super::NEEDS_SCENE {
            checked::report::<PlatformerRoom, ()>(Err(&reason));
        }
        self.room.clone().bind_mut().session.take();
        self.release_link();
        self.end();
        if self.room.is_instance_valid() {
            self.room.signals().closed().emit(&GString::from(&reason));
        }
    }
}
