//! How a room comes by its connection: from `host()` or `join()`, from the last level's room, or from the game.

use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;

use super::hub::{FootholdRoomHub, Handover};
use super::link::Link;
use super::session::Session;
use super::transport::{Fault, Request, Transport};
use super::{NEEDS_SCENE, PlatformerRoom};
use crate::bindings::checked;
use crate::runtime::Simulation;

impl PlatformerRoom {
    pub(super) fn open_as_asked(this: Gd<Self>, serves: bool, address: &GString, port: i32) -> Error {
        let transport = Transport::ALL[this.bind().transport_index as usize];
        let request = Request { serves, transport, address: address.to_string(), port };
        Self::take_over(this.clone());
        // Each level's script may ask for what the first one's did.
        let inherited = this.bind().session.clone().filter(|session| session.is_inherited.take());
        match inherited {
            Some(session) if session.link.request.as_ref() == Some(&request) => return Error::OK,
            Some(_) => Self::leave(this.clone()),
            None => {}
        }
        let opened = Self::check_ready(&this).and_then(|simulation| {
            let link = Link::open(&this.clone().upcast(), request)?;
            Self::open(this, simulation, link, None)
        });
        let error = opened.as_ref().err().map_or(Error::OK, |fault| fault.0);
        checked::report::<Self, _>(opened.map_err(|fault| fault.1));
        error
    }

    fn check_ready(this: &Gd<Self>) -> Result<Rc<Simulation>, Fault> {
        let unset = |why: &str| (Error::ERR_UNCONFIGURED, why.to_owned());
        match this.bind() {
            room if room.session.is_some() => {
                Err((Error::ERR_ALREADY_IN_USE, "it is open already; leave() first".into()))
            }
            room if room.scene.is_none() => Err(unset(NEEDS_SCENE)),
            _ if Self::other_session(this).is_some() => Err((
                Error::ERR_ALREADY_IN_USE,
                "another room in this viewport is open; leave() or free it first".into(),
            )),
            _ => Simulation::of(&this.clone().upcast()).ok_or_else(|| unset("it needs to be in a running game's tree")),
        }
    }

    fn open(mut this: Gd<Self>, simulation: Rc<Simulation>, link: Link, before: Option<Handover>) -> Result<(), Fault> {
        let session = Session::begin(this.clone(), simulation, link, before.map(|it| it.role));
        let session = session.map_err(|why| (Error::ERR_BUSY, why.into()))?;
        if let Some(mut hub) = Self::find_hub(&this) {
            hub.bind_mut().session = Rc::downgrade(&session);
        }
        this.bind_mut().session.replace(session);
        Ok(())
    }

    fn find_hub(this: &Gd<Self>) -> Option<Gd<FootholdRoomHub>> {
        this.is_inside_tree().then(|| FootholdRoomHub::find(&this.clone().upcast()))?
    }

    /// That of another room on the same hub. This one is not open.
    fn other_session(this: &Gd<Self>) -> Option<Rc<Session>> {
        Self::find_hub(this)?.bind().open_session()
    }

    /// Goes on with the connection of a room that has left the tree, or is about to be freed.
    pub(super) fn take_over(this: Gd<Self>) {
        if this.bind().session.is_some() || this.bind().scene.is_none() {
            return;
        }
        if let Some(other) = Self::other_session(&this).map(|session| session.room.clone()) {
            let mut line = std::iter::successors(Some(other.clone().upcast::<Node>()), |node| node.get_parent());
            if line.any(|node| node.is_queued_for_deletion()) {
                Self::hand_over(other);
            }
        }
        let ready = Self::find_hub(&this).and_then(|hub| Some((hub, Self::check_ready(&this).ok()?)));
        let Some((mut hub, simulation)) = ready else { return };
        let handover = hub.bind_mut().take_handover();
        match handover {
            Some(handover) if handover.link.is_alive() => {
                let opened = Self::open(this, simulation, handover.link.clone(), Some(handover));
                checked::report::<Self, _>(opened.map_err(|fault| fault.1));
            }
            other => _ = other.inspect(|handover| handover.link.release()),
        }
    }

    /// Ends its part, and leaves the connection for the next room.
    pub(super) fn hand_over(mut this: Gd<Self>) {
        let (session, own_hub) = {
            let mut room = this.bind_mut();
            (room.session.take(), room.hub.take().filter(|hub| hub.is_instance_valid() && hub.is_inside_tree()))
        };
        let handover = session.map(|session| session.abandon());
        match own_hub {
            Some(mut hub) => hub.bind_mut().leave(handover),
            None => _ = handover.inspect(|handover| handover.link.release()),
        }
    }

    /// Keeps it on its hub, and opens it on any connection that is there for it. The tree is not busy.
    pub(super) fn watch(mut this: Gd<Self>) {
        if !this.is_inside_tree() {
            return;
        }
        Self::join_hub(this.clone());
        Self::take_over(this.clone());
        if this.bind().session.is_some() || Self::other_session(&this).is_some() {
            return;
        }
        let link = Link::found(&this.clone().upcast());
        let tried = std::mem::replace(&mut this.bind_mut().tried, link.as_ref().map(Link::id));
        if let Some(link) = link.filter(|link| Some(link.id()) != tried) {
            let opened = Self::check_ready(&this).and_then(|simulation| Self::open(this, simulation, link, None));
            checked::report::<Self, _>(opened.map_err(|fault| fault.1));
        }
    }

    /// The game may give it another MultiplayerAPI at any time.
    fn join_hub(mut this: Gd<Self>) {
        let old = this.bind().hub.clone().filter(Gd::is_instance_valid);
        if old.is_some() && old == Self::find_hub(&this) {
            return;
        }
        old.into_iter().for_each(|mut hub| hub.bind_mut().leave(None));
        let mut hub = FootholdRoomHub::join(&this.clone().upcast());
        if let Some((hub, session)) = hub.as_mut().zip(this.bind().session.as_ref()) {
            hub.bind_mut().session = Rc::downgrade(session);
        }
        *this.bind_mut().hub = hub;
    }
}
