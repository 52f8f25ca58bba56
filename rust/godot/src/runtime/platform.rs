//! Keeps a path platform's node and its simulated self the same.

use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::path::{Path, Travel};
use foothold_sim::{PlatformId, World};
use godot::builtin::math::ApproxEq;
use godot::prelude::*;

use super::Simulation;
use super::bodies::{Bodies, Handle, Placement};
use super::driven::{Activity, parent_transform};
use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim, is_same};
use crate::nodes::path_platform::PathPlatform;

/// What a platform keeps while it is out of the tree.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Where its path starts, and where it was last put, both in its parent's space.
    home: Transform3D,
    local: Transform3D,
    seconds: f64,
}

pub struct Deck {
    pub activity: Activity,
    pub(super) id: PlatformId,
    pub(super) seen: Transform3D,
    node: Gd<Node3D>,
    handle: Handle,
    home: Transform3D,
    /// The parent's global transform that the path was laid under.
    parent: Transform3D,
    waypoints: Vec<DVec3>,
    travel: Travel,
    shown: Option<DAffine3>,
}

/// `home`, moved as its node has been moved from `from` to `to`.
fn rehomed(home: Transform3D, from: Transform3D, to: Transform3D) -> Transform3D {
    if home == from || from.basis.determinant() == 0.0 {
        return to;
    }
    let basis = if to.basis == from.basis { home.basis } else { to.basis * from.basis.inverse() * home.basis };
    Transform3D::new(basis, home.origin + (to.origin - from.origin))
}

impl Deck {
    fn path(&self) -> Path {
        let (parent, home) = (self.parent.to_sim(), (self.parent * self.home).to_sim());
        let waypoints: Vec<_> = self.waypoints.iter().map(|&offset| parent.transform_vector3(offset)).collect();
        checked::report::<PathPlatform, _>(Path::new(home, &waypoints, self.travel))
            .unwrap_or_else(|| Path::still(home))
    }

    /// Where the node was last put, in its parent's space.
    fn local(&self) -> Transform3D {
        match self.shown {
            Some(_) if self.parent.basis.determinant() != 0.0 => self.parent.affine_inverse() * self.seen,
            _ => self.home,
        }
    }

    /// If the game has moved the node or its parent, the path moves with it.
    #[inline]
    pub(super) fn read(&mut self, world: &mut World, bodies: &Bodies) {
        let Some(now) = bodies.transform(&self.handle).filter(|now| !is_same(now, &self.seen) && now.is_finite())
        else {
            return;
        };
        let (from, to) = (self.local(), self.node.get_transform());
        if !from.approx_eq(&to) {
            self.home = rehomed(self.home, from, to);
        }
        (self.parent, self.seen) = (parent_transform(&self.node), now);
        self.shown = self.shown.map(|_| DAffine3::NAN);
        world.set_platform_path(self.id, self.path());
    }

    #[inline]
    pub(super) fn placement(&mut self, pose: &DAffine3) -> Option<Placement> {
        (self.shown.replace(*pose) != Some(*pose)).then(|| {
            let drawn = pose.to_engine();
            Placement { node: self.handle, drawn, solid: drawn, cut: false, mode: None, exact: false }
        })
    }
}

impl Simulation {
    pub fn add_deck(
        &self,
        node: Gd<PathPlatform>,
        waypoints: Vec<DVec3>,
        travel: Travel,
        progress: Option<Progress>,
    ) -> PlatformId {
        let (activity, handle) = (Activity::of(&node.clone().upcast()), Handle::of(&node.clone().upcast()));
        let node = node.upcast::<Node3D>();
        let (local, seen, parent) = (node.get_transform(), node.get_global_transform(), parent_transform(&node));
        let home = progress.map_or(local, |progress| rehomed(progress.home, progress.local, local));
        let shown = progress.map(|_| DAffine3::NAN);
        let mut deck = Deck { activity, id: PlatformId(0), seen, node, handle, home, parent, waypoints, travel, shown };
        let id = self.world_mut().add_platform(handle.rid.to_sim(), deck.path());
        self.world_mut().seek_platform(id, progress.map_or(0.0, |progress| progress.seconds));
        deck.id = id;
        self.decks.borrow_mut().push(deck);
        id
    }

    pub fn remove_deck(&self, id: PlatformId) -> Option<Progress> {
        let mut decks = self.decks.borrow_mut();
        let index = decks.binary_search_by_key(&id, |deck| deck.id).ok()?;
        let (deck, mut world) = (decks.remove(index), self.world_mut());
        let seconds = world.platform_seconds(id)?;
        world.remove_platform(id);
        deck.shown.map(|_| Progress { home: deck.home, local: deck.local(), seconds })
    }

    pub fn with_deck(&self, id: PlatformId, change: impl FnOnce(&mut Deck)) {
        let mut decks = self.decks.borrow_mut();
        if let Ok(index) = decks.binary_search_by_key(&id, |deck| deck.id) {
            change(&mut decks[index]);
        }
    }

    pub fn reroute_deck(&self, id: PlatformId, waypoints: Vec<DVec3>, travel: Travel) {
        self.with_deck(id, |deck| {
            (deck.waypoints, deck.travel) = (waypoints, travel);
            self.world_mut().set_platform_path(id, deck.path());
        });
    }
}
