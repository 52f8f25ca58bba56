//! Who exists: the ids by which states know nodes, spawning and despawning, and making the tree match a state.
//!
//! Nothing here is borrowed while a node is added or removed, since scripts run then.

mod connections;
mod departures;
mod directory;
mod parking;
mod paths;
mod reconcile;
mod search;
mod spawning;

use std::cell::RefCell;
use std::rc::Rc;

use foothold_sim::EntityId;
use godot::prelude::*;

pub use directory::Leave;
pub use paths::stable_name;
pub(super) use reconcile::Reconciled;
pub(super) use spawning::Spawning;

use super::Simulation;
use directory::Directory;
use paths::node_at;
use search::Search;

/// What is known of the nodes of one `World3D`. It outlives a simulation, as a level that is out of the tree may.
pub(super) struct Entities {
    directory: Rc<RefCell<Directory>>,
    search: RefCell<Search>,
    tree: Gd<SceneTree>,
    /// Its connection ends with it.
    _listener: Gd<RefCounted>,
}

impl Entities {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let (directory, listener) = (Rc::<RefCell<Directory>>::default(), RefCounted::new_gd());
        let told = Rc::downgrade(&directory);
        let on_removed = Callable::from_linked_fn("note_removal", &listener, move |arguments| {
            if let Some((directory, node)) = told.upgrade().zip(arguments.first().and_then(|it| it.try_to().ok())) {
                directory.borrow_mut().note_removal(&node);
            }
        });
        tree.clone().call("connect", vslice!["node_removed", on_removed]);
        Self { directory, search: RefCell::default(), tree: tree.clone(), _listener: listener }
    }
}

impl Simulation {
    /// `change` must run no script.
    fn with_directory<Answer>(&self, change: impl FnOnce(&mut Directory) -> Answer) -> Answer {
        let (answer, evicted) = {
            let directory = &mut *self.kept.entities.directory.borrow_mut();
            directory.settle_departures();
            (change(directory), std::mem::take(&mut directory.departures.evicted))
        };
        evicted.into_iter().for_each(|(key, leave)| _ = node_at(key).map(leave));
        answer
    }

    /// The id of a node that is entering the tree and has a state to save: `wanted` if that is given and free, or else
    /// one from its path. `leave` is called if a newcomer takes its place while it is queued for deletion.
    pub fn claim(&self, node: &Gd<Node>, wanted: Option<EntityId>, leave: Leave) -> EntityId {
        self.with_directory(|directory| directory.claim(node, wanted, leave))
    }

    /// The id by which states know any node in the tree.
    pub fn id_of(&self, node: &Gd<Node>) -> EntityId {
        self.with_directory(|directory| directory.identify(node, false).id)
    }

    /// The way back from [`id_of`](Self::id_of). It walks the level for a node that has not been asked for before.
    pub fn node_with(&self, id: EntityId) -> Option<Gd<Node>> {
        let Entities { search, tree, .. } = &self.kept.entities;
        self.with_directory(|directory| search.borrow_mut().find(directory, tree, id))
    }

    /// Learns of the level that a `PlatformerWorld` is in, and of the spawns that it brings back to the tree.
    pub(super) fn note_host(&self, host: &Gd<Node>) {
        self.id_of(host);
        self.with_directory(|directory| {
            for child in host.get_children().iter_shared() {
                if directory.spawn_at(&child).is_some() {
                    directory.identify(&child, false);
                }
            }
        });
    }

    /// Call as each physics tick begins.
    pub(super) fn note_physics_frame(&self, frame: u64) {
        self.spawning.frame.set(Some(frame));
        self.kept.entities.directory.borrow_mut().settle_departures();
    }

    /// Gives the world the roster as it is now.
    pub(super) fn copy_roster(&self) {
        let (Entities { search, tree, .. }, level_name) = (&self.kept.entities, self.settings().level_hash());
        self.with_directory(|directory| {
            search.borrow_mut().find_levels(directory, tree);
            let now = Some((directory.revision, level_name));
            if self.spawning.copied.replace(now) != now {
                let roster = &mut self.world_mut().roster;
                roster.spawned.clone_from(&directory.roster.spawned);
                roster.gone.clone_from(&directory.roster.gone);
                roster.levels = level_name.map_or_else(|| directory.levels.keys().copied().collect(), |it| vec![it]);
            }
        });
    }
}

/// What a level with a `PlatformerWorld` is told from others by. For the path of its scene, it is what no name gives.
pub fn level_hash(name: &str) -> u64 {
    paths::main_level().child(name).0
}
