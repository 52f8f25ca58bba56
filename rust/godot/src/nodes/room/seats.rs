//! The players' characters.

use std::cell::RefCell;
use std::collections::BTreeMap;

use foothold_net::room::PeerId;
use godot::classes::{Camera3D, Marker3D};
use godot::prelude::*;

use super::{NEEDS_SCENE, PlatformerRoom};
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::stand_in;

/// The metres between players who start in a row.
const SPACING: f32 = 1.5;

struct Seat {
    /// The lowest that was free. It chooses where the player starts.
    number: usize,
    /// The game may have freed it.
    character: Gd<PlatformerCharacter>,
}

/// Nothing is borrowed while a node is added or removed, since the game's scripts run then.
pub struct Seats {
    room: Gd<PlatformerRoom>,
    taken: RefCell<BTreeMap<PeerId, Seat>>,
}

impl Seats {
    pub fn new(room: Gd<PlatformerRoom>) -> Self {
        Self { room, taken: RefCell::default() }
    }

    pub fn peers(&self) -> Vec<PeerId> {
        self.taken.borrow().keys().copied().collect()
    }

    pub fn character(&self, peer: PeerId) -> Option<Gd<PlatformerCharacter>> {
        self.taken.borrow().get(&peer).map(|seat| &seat.character).filter(|it| it.is_instance_valid()).cloned()
    }

    pub fn all(&self) -> Vec<(PeerId, Gd<PlatformerCharacter>)> {
        self.peers().into_iter().filter_map(|peer| Some((peer, self.character(peer)?))).collect()
    }

    pub fn add(&self, peer: PeerId, is_local: bool) -> Result<(), String> {
        let scene = self.room.bind().scene.clone();
        let root = scene.and_then(|scene| scene.instantiate()).ok_or(NEEDS_SCENE)?;
        let mut character = root.try_cast::<PlatformerCharacter>().map_err(Gd::free).or(Err(NEEDS_SCENE))?;
        let number = (0..).find(|&number| self.taken.borrow().values().all(|seat| seat.number != number)).unwrap_or(0);
        character.set_name(&format!("Player{}", peer.0));
        character.set_transform(self.start(number));
        character.bind_mut().set_state_id(peer.character().0 as i64);
        self.taken.borrow_mut().insert(peer, Seat { number, character: character.clone() });

        let node = character.upcast::<Node>();
        if !is_local {
            stand_in::mute(&node);
        }
        let cameras = node.find_children_ex("*").type_("Camera3D").owned(false).done();
        self.room.clone().add_child(&node);
        // A camera that enters a viewport with none becomes its camera, whoever it belongs to.
        match cameras.front().filter(|_| node.is_instance_valid()) {
            Some(camera) if is_local && !cameras.iter_shared().any(|it| it.cast::<Camera3D>().is_current()) => {
                camera.cast::<Camera3D>().make_current()
            }
            Some(_) if !is_local => stand_in::mute(&node),
            _ => {}
        }
        Ok(())
    }

    /// Tells the game of a player that has been added.
    pub fn introduce(&self, peer: PeerId) {
        if let Some(character) = self.character(peer).filter(|_| self.room.is_instance_valid()) {
            self.room.signals().player_joined().emit(i64::from(peer.0), &character);
        }
    }

    pub fn remove(&self, peer: PeerId) {
        let character = self.character(peer);
        self.taken.borrow_mut().remove(&peer);
        let Some(mut character) = character else { return };
        character.queue_free();
        if let Some(mut parent) = character.get_parent() {
            parent.remove_child(&character);
        }
        if self.room.is_instance_valid() && character.is_instance_valid() {
            self.room.signals().player_left().emit(i64::from(peer.0), &character);
        }
    }

    /// Frees them without a word, as the room leaves the tree.
    pub fn abandon(&self) {
        self.all().into_iter().for_each(|(_, mut character)| character.queue_free());
        self.taken.take();
    }

    /// Where a seat's player starts, in the room's space. Each time round the markers is one place further along.
    fn start(&self, number: usize) -> Transform3D {
        let children = self.room.get_children();
        let markers: Vec<Gd<Marker3D>> = children.iter_shared().filter_map(|child| child.try_cast().ok()).collect();
        let count = markers.len().max(1);
        let marker = markers.get(number % count).map_or(Transform3D::IDENTITY, |marker| marker.get_transform());
        marker.translated(Vector3::RIGHT * SPACING * (number / count) as f32)
    }
}
