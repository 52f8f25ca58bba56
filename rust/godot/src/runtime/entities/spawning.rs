//! `spawn()` and `despawn()`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use foothold_sim::level::order::sort_by_key;
use foothold_sim::{CharacterId, EntityId, Snapshot, Spawn, SpawnError};
use godot::classes::Engine;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::directory::{Context, Directory, Role};
use super::parking::{self, Parked, is_busy};
use super::paths::node_at;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::runtime::Simulation;

/// For how many ticks a despawned instance is kept, which is longer than a room rewinds, and how many are.
const KEPT_TICKS: u64 = 128;
const MAX_KEPT: usize = 1024;
/// Stands for a game's scripts between steps, as a spawn's cause.
const BETWEEN_STEPS: CharacterId = CharacterId(u64::MAX - 1);

#[derive(Default)]
pub struct Spawning {
    /// The character whose scripts are running.
    cause: Cell<Option<CharacterId>>,
    /// The spawn that is entering the tree.
    making: Cell<Option<EntityId>>,
    /// Spawns that wait for their parent to be ready, each with that parent and its tie to it.
    entering: RefCell<Vec<(InstanceId, InstanceId, Callable)>>,
    /// The nodes to take out, with the process modes that they had.
    leaving: RefCell<BTreeMap<InstanceId, (u64, ProcessMode)>>,
    has_work: Cell<bool>,
    /// Despawned instances, and the tick of each.
    pub(super) kept: RefCell<BTreeMap<EntityId, (u64, Parked)>>,
    serial: Cell<u64>,
    /// How many states have been saved.
    pub saves: Cell<u64>,
    pub is_reconciling: Cell<bool>,
    /// A state that was loaded while its level was not yet ready to be changed.
    pub unfinished: RefCell<Option<Snapshot>>,
    /// The roster's revision and the level's name, as the world has them.
    pub(super) copied: Cell<Option<(u64, Option<u64>)>>,
    /// The last physics frame that scripts' `_physics_process` has been reached in.
    pub frame: Cell<Option<u64>>,
}

impl Directory {
    pub fn spawn_at(&self, node: &Gd<Node>) -> Option<(Spawn, u64)> {
        if let Role::Spawn(spawn, saves) = self.entries.get(&node.instance_id())?.role {
            Some((spawn, saves))
        } else {
            None
        }
    }
}

/// A spawn's transform under `parent`.
pub fn local_transform(parent: &Gd<Node3D>, spawn: &Spawn) -> Transform3D {
    let above = parent.get_global_transform().to_sim();
    Some(above.inverse() * spawn.pose()).filter(|it| it.is_finite()).unwrap_or(spawn.pose()).to_engine()
}

/// Runs the scene's `_init`s.
pub fn instantiate(scene: &Gd<PackedScene>) -> Option<Gd<Node3D>> {
    scene.can_instantiate().then(|| scene.instantiate())??.try_cast().map_err(Gd::free).ok()
}

impl Simulation {
    /// Adds the scene with this index in the `spawnable_scenes` of `host`.
    pub fn spawn(
        self: &Rc<Self>,
        host: &Gd<Node3D>,
        index: u32,
        scene: &Gd<PackedScene>,
        pose: Transform3D,
    ) -> Result<Gd<Node3D>, String> {
        let node = instantiate(scene).ok_or("the scene's root is not a Node3D")?;
        // What a spawn makes as it enters has the same ids when a load makes that spawn again, at whatever tick.
        let (tick, cause) = match self.spawning.making.get() {
            Some(maker) => (0, Some(maker.cast())),
            None => {
                (self.world().tick(), if self.is_stepping() { self.spawning.cause.get() } else { Some(BETWEEN_STEPS) })
            }
        };
        let planned = self.with_directory(|it| it.roster.plan_spawn(index, pose.to_sim(), tick, cause));
        let spawn = planned.inspect_err(|_| node.clone().free()).map_err(|error: SpawnError| error.to_string())?;
        self.add_spawn(host, &node, spawn);
        if is_busy(host) {
            self.finish_changes_soon();
        }
        Ok(node)
    }

    pub(super) fn add_spawn(&self, host: &Gd<Node3D>, node: &Gd<Node3D>, spawn: Spawn) {
        let (mut node, mut parent) = (node.clone(), host.clone().upcast::<Node>());
        let replaced = self.spawning.kept.borrow_mut().remove(&spawn.id);
        replaced.into_iter().for_each(|(_, parked)| parked.discard());
        // It is the same on every machine, as remote calls need.
        let name = format!("{}_{:08x}", node.get_name(), (spawn.id.0 >> 8) as u32);
        node.set_name(&name);
        node.set_transform(local_transform(host, &spawn));
        let (node, role) = (node.upcast::<Node>(), Role::Spawn(spawn, self.spawning.saves.get()));
        self.with_directory(|it| it.add(&node, spawn.id, role, Context::of_scope(node.instance_id(), spawn.id)));
        if is_busy(&parent) {
            let tie = parking::tie(&node, &mut parent);
            self.spawning.entering.borrow_mut().push((node.instance_id(), parent.instance_id(), tie));
            self.spawning.has_work.set(true);
        } else {
            self.enter(&node, &mut parent, spawn.id);
        }
    }

    fn enter(&self, node: &Gd<Node>, parent: &mut Gd<Node>, id: EntityId) {
        let outer = self.spawning.making.replace(Some(id));
        parent.add_child(node);
        if node.is_instance_valid() && parent.is_instance_valid() {
            parent.emit_signal("spawned", &[node.to_variant()]);
        }
        self.spawning.making.set(outer);
    }

    /// Disables a node now, and takes it out once the script that is running is done with it.
    pub fn despawn(self: &Rc<Self>, mut node: Gd<Node>) -> Result<(), &'static str> {
        let key = node.instance_id();
        let is_waiting = self.spawning.entering.borrow().iter().any(|it| it.0 == key);
        // While a state is loaded, it alone says who exists.
        if !node.is_inside_tree() && !is_waiting
            || self.spawning.is_reconciling.get()
            || self.spawning.leaving.borrow().contains_key(&key)
        {
            return Ok(());
        }
        if !is_waiting && Self::of_any(&node).is_none_or(|other| !Rc::ptr_eq(&other, self)) {
            return Err("the node is in another World3D");
        }
        if !self.may_take_out(&node) {
            return Err("the node is the level, or holds the PlatformerWorld");
        }
        self.spawning.leaving.borrow_mut().insert(key, (self.next_serial(), node.get_process_mode()));
        // Godot refuses to disable a body inside its own callback, such as `body_entered`. Those come first in a tick.
        let (engine, reached) = (Engine::singleton(), self.spawning.frame.get());
        if !engine.is_in_physics_frame() || reached.is_none_or(|frame| frame == engine.get_physics_frames()) {
            node.set_process_mode(ProcessMode::DISABLED);
        }
        self.spawning.has_work.set(true);
        if !self.is_stepping() {
            self.finish_changes_soon();
        }
        Ok(())
    }

    pub(super) fn may_take_out(&self, node: &Gd<Node>) -> bool {
        let holds_host = self.host().is_some_and(|host| *node == host.clone().upcast() || node.is_ancestor_of(&host));
        !holds_host
            && node.get_parent().is_some() == node.is_inside_tree()
            && self.with_directory(|it| !matches!(it.identify(node, false).role, Role::Level { .. }))
    }

    fn next_serial(&self) -> u64 {
        self.spawning.serial.replace(self.spawning.serial.get() + 1)
    }

    pub(in crate::runtime) fn finish_changes_soon(self: &Rc<Self>) {
        let this = Rc::downgrade(self);
        Callable::from_fn("finish_spawning", move |_| _ = this.upgrade().inspect(|it| it.catch_up()))
            .call_deferred(&[]);
    }

    /// Runs scripts on behalf of a character, and then takes out what they have despawned.
    #[inline]
    pub(in crate::runtime) fn acting_for(&self, character: CharacterId, run: impl FnOnce()) {
        let outer = self.spawning.cause.replace(Some(character));
        run();
        self.spawning.cause.set(outer);
        self.finish_changes();
    }

    /// Adds and removes the nodes that have been waiting for that.
    #[inline]
    pub(in crate::runtime) fn finish_changes(&self) {
        // Nodes may despawn others as they leave.
        while self.spawning.has_work.replace(false) {
            if !self.change_tree() {
                return self.spawning.has_work.set(true);
            }
        }
    }

    /// Returns whether none has to go on waiting.
    fn change_tree(&self) -> bool {
        let is_ready = |it: &mut (_, InstanceId, _)| node_at(it.1).is_none_or(|parent| !is_busy(&parent));
        let entering: Vec<_> = self.spawning.entering.borrow_mut().extract_if(.., is_ready).collect();
        for (key, parent, tie) in entering {
            let spawn = node_at(key).and_then(|node| Some((self.with_directory(|it| it.spawn_at(&node))?.0, node)));
            match spawn.zip(node_at(parent)) {
                Some(((spawn, node), mut parent)) => {
                    self.enter(&node, &mut parent, spawn.id);
                    parking::untie(&mut parent, &tie);
                }
                None => _ = self.with_directory(|it| it.depart(key)),
            }
        }
        let (mut leaving, mut is_done) = (Vec::from_iter(self.spawning.leaving.borrow().clone()), true);
        sort_by_key(&mut leaving, |(_, (serial, _))| *serial);
        for (key, (_, mode)) in leaving {
            let node = node_at(key);
            if node
                .as_ref()
                .is_some_and(|node| node.get_parent().is_none_or(|parent| is_busy(&parent)) && node.is_inside_tree())
            {
                is_done = false;
            } else if self.spawning.leaving.borrow_mut().remove(&key).is_some() {
                node.inspect(|node| self.remove(node));
                node_at(key).iter_mut().for_each(|node| node.set_process_mode(mode));
            }
        }
        self.parts.borrow_mut().notices.drop_those_of_absent_nodes();
        is_done && self.spawning.entering.borrow().is_empty()
    }

    fn remove(&self, node: &Gd<Node>) {
        match self.with_directory(|it| it.spawn_at(node)) {
            // No state holds it, so no load will want it back.
            Some((_, saves)) if saves == self.spawning.saves.get() || self.spawning.kept.borrow().len() >= MAX_KEPT => {
                self.discard(node)
            }
            Some((spawn, _)) => {
                let tick = self.world().tick();
                let parked = self.taking_out(node, || Parked::take(node, 0, false));
                self.spawning.kept.borrow_mut().extend(parked.map(|parked| (spawn.id, (tick, parked))));
            }
            None => {
                let is_listed = self.with_directory(|directory| {
                    let entry = directory.identify(node, false);
                    let (id, context) = (entry.id, entry.context);
                    directory.take_out(id, context, false)
                });
                if is_listed { self.park(node) } else { self.discard(node) }
            }
        }
    }

    /// Keeps a node that the roster lists as gone.
    pub(super) fn park(&self, node: &Gd<Node>) {
        let key = node.instance_id();
        let parked = self.taking_out(node, || Parked::take(node, self.next_serial(), true));
        self.with_directory(|directory| directory.parked.extend(parked.map(|parked| (key, parked))));
    }

    /// Its script may be running, so it is freed later.
    pub(super) fn discard(&self, node: &Gd<Node>) {
        node.clone().queue_free();
        let key = node.instance_id();
        self.taking_out(node, || node.get_parent().map(|mut parent| parent.remove_child(node)));
        self.with_directory(|directory| directory.depart(key));
        node_at(key).inspect(|node| _ = super::connections::Connection::cut_all(node, false));
    }

    fn taking_out<Answer>(&self, node: &Gd<Node>, remove: impl FnOnce() -> Answer) -> Answer {
        let outer = self.with_directory(|it| it.departures.parking.replace(node.instance_id()));
        let answer = remove();
        self.with_directory(|it| it.departures.parking = outer);
        answer
    }

    /// Ends a step, and frees the despawned instances that no rewind is likely to want. A load makes one anew if it must.
    pub(in crate::runtime) fn end_spawning(&self, is_resimulating: bool) {
        self.finish_changes();
        if !is_resimulating {
            self.parts.borrow_mut().notices.told_before.clear();
        }
        if !self.spawning.kept.borrow().is_empty() {
            let now = self.world().tick();
            let is_old = |_: &EntityId, (tick, _): &mut (u64, Parked)| tick.abs_diff(now) > KEPT_TICKS;
            let old: Vec<_> = self.spawning.kept.borrow_mut().extract_if(.., is_old).collect();
            old.into_iter().for_each(|(_, (_, parked))| parked.discard());
        }
    }
}
