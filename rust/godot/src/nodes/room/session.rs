//! An open room, tick by tick.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use foothold_net::room::{Client, Dropped, LEVEL_PATIENCE, PATIENCE, PeerId, Refusal, Server, Setup};
use foothold_sim::EntityId;
use foothold_sim::glam::DVec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::PlatformerRoom;
use super::faults::{self, Missing};
use super::hub::{FootholdRoomHub, Handover};
use super::link::{Link, SERVER};
use super::seats::Seats;
use crate::bindings::checked;
use crate::bindings::files::scene_of;
use crate::runtime::{Director, Simulation};

/// How many seconds a connection that a room has made waits for the next level's room.
const HANDOVER_SECONDS: f64 = 1.0;
/// The bytes in a megabit.
const MEGABIT: f64 = 125_000.0;

pub enum Role {
    Server(Box<Server>),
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
    pub room: Gd<PlatformerRoom>,
    /// Its connection is from the last level's room, and the game has not asked for it since.
    pub is_inherited: Cell<bool>,
    simulation: Rc<Simulation>,
    role: Rc<RefCell<Role>>,
    /// Its role has yet to forget the last level.
    is_stale: Cell<bool>,
    /// How many seconds each peer has been connected without a seat, or this one without a connection.
    waiting: RefCell<BTreeMap<PeerId, f64>>,
    is_over: Cell<bool>,
    /// The game has been told to load the server's level, and may take its time.
    is_following: Cell<bool>,
    missing: RefCell<Missing>,
}

/// Counts from the start of the process, so that a room which follows another on one connection is never behind it.
fn first_tick() -> u32 {
    Engine::singleton().get_physics_frames() as u32
}

fn setup_of(room: &Gd<PlatformerRoom>, simulation: &Simulation) -> Setup {
    let name = Some(room.bind().level.to_string()).filter(|name| !name.is_empty());
    let level = name.unwrap_or_else(|| scene_of(&room.clone().upcast()));
    let (near_distance, upload) = (room.bind().near, Some(room.bind().upload * MEGABIT).filter(|&bytes| bytes > 0.0));
    Setup { level, step_seconds: simulation.tick_seconds().0, near_distance, upload }
}

impl Session {
    /// `role` is that of the last level's room, if `link` is from there.
    pub fn begin(
        room: Gd<PlatformerRoom>,
        simulation: Rc<Simulation>,
        link: Link,
        role: Option<Rc<RefCell<Role>>>,
    ) -> Result<Rc<Self>, &'static str> {
        let (setup, is_inherited) = (setup_of(&room, &simulation), role.is_some());
        let role = role.unwrap_or_else(|| {
            let server = link.is_server.then(|| Role::Server(Server::new(setup, first_tick()).into()));
            Rc::new(server.unwrap_or(Role::Connecting).into())
        });
        let session = Rc::new(Self {
            link,
            seats: Seats::new(room.clone()),
            tally: Cell::default(),
            room,
            simulation,
            role,
            is_inherited: Cell::new(is_inherited),
            is_stale: Cell::new(is_inherited),
            waiting: RefCell::default(),
            is_over: Cell::new(false),
            is_following: Cell::new(false),
            missing: RefCell::default(),
        });
        session.simulation.appoint(Rc::<Self>::downgrade(&session)).inspect_err(|_| session.link.release())?;
        Ok(session)
    }

    /// Removes the players, and gives the world back.
    pub fn end(&self) {
        self.is_over.set(true);
        self.simulation.dismiss_director();
        self.simulation.with(|parts, _| parts.actors.iter_mut().for_each(|(_, actor)| actor.glide = DVec3::ZERO));
        self.simulation.end_prop_glides();
        self.seats.peers().into_iter().for_each(|peer| self.seats.remove(peer));
    }

    pub fn is_over(&self) -> bool {
        self.is_over.get()
    }

    /// Ends as the room leaves the tree.
    pub fn abandon(&self) -> Handover {
        self.seats.abandon();
        self.end();
        let patience = if self.is_following.get() { LEVEL_PATIENCE } else { HANDOVER_SECONDS };
        Handover { link: self.link.clone(), role: self.role.clone(), patience }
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

    /// Adds `seconds` to the wait of each of `peers`, forgets the others, and returns those past their `patience`.
    fn overdue(
        &self,
        peers: impl Iterator<Item = PeerId>,
        seconds: f64,
        patience: impl Fn(PeerId) -> f64,
    ) -> Vec<PeerId> {
        let waited = self.waiting.take();
        let waits = peers.map(|peer| (peer, waited.get(&peer).unwrap_or(&0.0) + seconds));
        let (overdue, waiting) = waits.partition::<BTreeMap<_, _>, _>(|(peer, wait)| *wait > patience(*peer));
        self.waiting.replace(waiting);
        overdue.into_keys().collect()
    }

    fn serve(&self, server: &mut Server, seconds: f64) -> Result<(), String> {
        let (peers, seated) = (self.link.peers(), self.seats.peers());
        let (host_plays, seat_count) = (self.room.bind().seats_host, self.room.bind().seat_count as usize);
        server.keep_peers(|peer| peers.contains(&peer));
        let newcomers = server.take_newcomers();
        let is_here = |peer: PeerId| server.is_seated(peer) || (peer == SERVER && host_plays);
        if self.link.request.is_some() {
            let standing = peers.iter().copied().filter(|peer| !seated.contains(peer));
            // One that has just come from another level is no longer awaited, and has a seat before the next tick.
            let patience = |peer| if server.is_awaited(peer) { LEVEL_PATIENCE } else { PATIENCE };
            let standing = standing.filter(|peer| !newcomers.contains(peer) || seated.len() >= seat_count);
            self.overdue(standing, seconds, patience).into_iter().for_each(|peer| self.link.turn_away(peer));
        }
        seated.iter().filter(|&&peer| !is_here(peer)).for_each(|&peer| self.seats.remove(peer));

        let host = (host_plays && !seated.contains(&SERVER)).then_some(SERVER);
        for peer in host.into_iter().chain(newcomers).filter(|_| !self.is_over.get()) {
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

        server.tick(&mut &*self.simulation);
        faults::report_unsent(server, &self.simulation);
        self.send(server.take_messages());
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
        client.follows = !self.room.get_signal_connection_list("level_changed").is_empty();
        let (own, players) = (self.link.own_id(), client.players());
        self.seats.peers().into_iter().filter(|peer| !players.contains(peer)).for_each(|peer| self.seats.remove(peer));
        let newcomers: Vec<_> = players.into_iter().filter(|&peer| self.seats.character(peer).is_none()).collect();
        for &peer in newcomers.iter().filter(|_| !self.is_over.get()) {
            self.seats.add(peer, Some(peer) == own)?;
        }
        if self.is_over.get() {
            return Ok(());
        }

        // The game's rules read the nodes, and must find them where the server does.
        self.show_glides(client.glides().keys().map(|&id| (id, DVec3::ZERO)));
        let events = client.tick(&mut &*self.simulation);
        self.send(vec![(SERVER, client.message())]);
        let (round_trip, corrections) = (client.round_trip_ticks() as f64 * seconds, client.corrections());
        self.tally.update(|tally| Tally { round_trip, corrections, ..tally });
        if self.is_over.get() {
            return Ok(());
        }
        self.simulation.show_loaded();
        self.show_glides(client.glides().iter().map(|(&id, &glide)| (id, glide)));
        self.missing.borrow_mut().tick(client, &self.simulation);
        newcomers.into_iter().for_each(|peer| self.seats.introduce(peer));
        events.into_iter().for_each(|(id, event)| self.simulation.hear(id, event));
        if let Some(level) = client.take_level().filter(|_| !self.is_over.get()) {
            self.is_following.set(client.follows);
            self.room.signals().level_changed().emit(&GString::from(&level));
        }
        Ok(())
    }

    fn show_glides(&self, glides: impl ExactSizeIterator<Item = (EntityId, DVec3)>) {
        if glides.len() > 0 {
            self.simulation.read_scene();
            for (id, glide) in glides {
                self.simulation.with_actor(id.cast(), |actor, _| actor.glide = glide);
                self.simulation.set_prop_glide(id.cast(), glide);
            }
            self.simulation.show();
        }
    }

    fn send(&self, messages: Vec<(PeerId, Vec<u8>)>) {
        if !messages.is_empty() && !self.is_over.get() && self.link.is_alive() {
            let Some(hub) = self.room.bind().hub.clone().filter(Gd::is_instance_valid) else { return };
            let mut peers = self.link.peers();
            peers.retain(|&peer| self.link.can_reach(peer));
            messages
                .iter()
                .filter(|(to, _)| peers.contains(to))
                .for_each(|(to, bytes)| FootholdRoomHub::send(&hub, *to, bytes));
        }
    }

    fn tick(&self, seconds: f64) -> Result<(), String> {
        let (role, setup) = (&mut *self.role.borrow_mut(), setup_of(&self.room, &self.simulation));
        match (&mut *role, self.link.own_id(), self.is_stale.take()) {
            (Role::Connecting, Some(own), _) => {
                *role = Role::Client(Client::new(own, setup.clone(), first_tick()).into())
            }
            (Role::Server(server), _, true) => server.start_again(),
            (Role::Client(client), _, true) => client.start_again(),
            _ => {}
        }
        match role {
            Role::Connecting
                if self.link.is_alive() && self.overdue([SERVER].into_iter(), seconds, |_| PATIENCE).is_empty() =>
            {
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
        self.link.release();
        self.end();
        if self.room.is_instance_valid() {
            self.room.signals().closed().emit(&GString::from(&reason));
        }
    }
}
