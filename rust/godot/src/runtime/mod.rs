//! One simulation for each `World3D`, alive while any node uses it.
//!
//! Data goes one way in a step: scene changes and inputs, the world's step, nodes, signals. Scripts run between those
//! phases, and whenever a node is written, so nothing here is borrowed then.

mod actors;
mod bodies;
mod clock;
mod driven;
mod entities;
mod gravity;
mod hosts;
mod lanes;
mod members;
mod moves;
mod notices;
mod observers;
mod platforms;
mod props;
mod queries;
mod registry;
mod rigid;
mod sight;
mod states;
mod step;
mod zones;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use foothold_reach::Followers;
use foothold_sim::{CharacterId, IdMap, PlatformId, Rules, World};
use godot::prelude::*;
use godot_cell::blocking::{GdCell, MutGuard, RefGuard};

pub use actors::{Actor, Belongings, SharedMovement};
#[cfg(feature = "editor")]
pub use driven::parent_transform;
pub use driven::{Activity, hide_unused, prepare_driven_body, prepare_shaped_body};
pub use entities::{Leave, stable_name};
#[cfg(feature = "editor")]
pub use gravity::preview_gravity_area;
pub use gravity::read_gravity_area;
pub use hosts::{Settings, project_rules};
#[cfg(feature = "editor")]
pub use lanes::read_points;
pub use lanes::{UNPLACED, carrier_of, read_lane};
pub use notices::{Notice, Voice};
pub use observers::{Director, Saver, StepObserver};
pub use platforms::Progress;
pub use queries::Extent;
pub use rigid::{current_size, fit_capsule};
pub use zones::{ZoneLink, read_zone};

use crate::mirror::Mirror;

/// The one part of a simulation that other threads may use.
pub type SharedWorld = GdCell<World>;

pub struct Simulation {
    world: Arc<SharedWorld>,
    parts: RefCell<Parts>,
    kept: Rc<registry::Kept>,
    bodies: bodies::Bodies,
    names: moves::Names,
    clock: clock::Clock,
    hooks: observers::Hooks,
    progress: Cell<step::Progress>,
    spawning: entities::Spawning,
}

/// What goes with the world. Each part owns its data, and is lent what else it needs.
#[derive(Default)]
pub struct Parts {
    pub actors: IdMap<CharacterId, Actor>,
    pub followers: Followers,
    pub notices: notices::Notices,
    platforms: IdMap<PlatformId, platforms::Platform>,
    props: props::PropNodes,
    hosts: hosts::Hosts,
    rigid: rigid::RigidBodies,
    regions: queries::Regions,
    zones: zones::Zones,
    lanes: lanes::Lanes,
    /// None until something goes by them.
    gravity: Option<gravity::GravityAreas>,
    /// The handles of the moves that have a script.
    scripted_moves: BTreeSet<u64>,
    /// Kept for its capacity.
    placements: Vec<(CharacterId, bodies::Placement)>,
}

impl Simulation {
    fn new(kept: Rc<registry::Kept>, tree: &Gd<SceneTree>, this: &Weak<Self>) -> Self {
        let mut world = World::default();
        world.level = kept.level.take().unwrap_or_default();
        Self {
            world: Arc::new(GdCell::new(world)),
            parts: RefCell::default(),
            kept,
            bodies: bodies::Bodies::new(),
            names: moves::Names::new(),
            clock: clock::Clock::start(tree.clone(), this),
            hooks: observers::Hooks::default(),
            progress: Cell::default(),
            spawning: entities::Spawning::default(),
        }
    }

    /// Any thread may call this, and it waits for a step that is under way.
    #[inline]
    pub fn world(&self) -> RefGuard<'_, World> {
        self.world.borrow().expect("no script runs while the world is written")
    }

    /// The same. Characters and platforms are added and removed through their nodes, never through this.
    #[inline]
    pub fn world_mut(&self) -> MutGuard<'_, World> {
        self.world.borrow_mut().expect("no script runs while the world is borrowed")
    }

    pub fn shared_world(&self) -> std::sync::Weak<SharedWorld> {
        Arc::downgrade(&self.world)
    }

    /// `change` must not write to a node or fire a signal.
    #[inline]
    pub fn with<Answer>(&self, change: impl FnOnce(&mut Parts, &mut World) -> Answer) -> Answer {
        change(&mut self.parts.borrow_mut(), &mut self.world_mut())
    }

    fn mirror(&self) -> std::cell::RefMut<'_, Mirror> {
        self.kept.mirror.borrow_mut()
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        let world = &mut *self.world_mut();
        world.level.lanes.clear();
        world.settle_props();
        // This takes the invisible walls away.
        let _in_range = world.set_rules(Rules::default());
        self.kept.level.replace(Some(std::mem::take(&mut world.level)));
    }
}
