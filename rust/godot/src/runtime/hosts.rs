//! The `PlatformerWorld` nodes that configure a simulation.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use foothold_sim::{Limited, Rules, World};
use godot::classes::ProjectSettings;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::Simulation;
use crate::bindings::convert::ToSim;
use crate::bindings::threads::lock;

/// The project's gravity, and otherwise the defaults.
pub fn project_rules() -> Rules {
    let gravity = ProjectSettings::singleton().get_setting("physics/3d/default_gravity").try_to_relaxed();
    let mut rules = Rules::default();
    rules.gravity = gravity.unwrap_or(rules.gravity);
    report(rules.limit(&Rules::default()));
    rules
}

fn report(result: Result<(), foothold_sim::BadValue>) {
    if let Err(error) = result {
        godot_error!("PlatformerWorld: {error}");
    }
}

/// One node's settings, which any thread may use and the step reads without calling into Godot.
pub struct Settings {
    pub rules: Mutex<Rules>,
    pub is_manual: AtomicBool,
    /// The hash of its `level_name`, or zero if it has none.
    level: AtomicU64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { rules: project_rules().into(), is_manual: false.into(), level: 0.into() }
    }
}

impl Settings {
    pub fn set_level_name(&self, name: &str) {
        self.level.store(if name.is_empty() { 0 } else { super::entities::level_hash(name) }, Ordering::Relaxed);
    }

    pub(super) fn level_hash(&self) -> Option<u64> {
        Some(self.level.load(Ordering::Relaxed)).filter(|&hash| hash != 0)
    }

    pub fn auto_step(&self) -> bool {
        !self.is_manual.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub(super) struct Hosts {
    /// The last to enter the tree is in charge.
    in_tree: Vec<(Gd<Node3D>, Arc<Settings>)>,
    default_settings: Arc<Settings>,
    /// Made when first asked for.
    default_node: Option<Gd<Node3D>>,
    /// The nodes that have asked for it and are still in the tree.
    askers: Rc<RefCell<std::collections::BTreeSet<InstanceId>>>,
}

impl Hosts {
    fn settings(&self) -> &Arc<Settings> {
        self.in_tree.last().map_or(&self.default_settings, |(_, settings)| settings)
    }

    pub fn read_rules(&self, world: &mut World) {
        let mut rules = *lock(&self.settings().rules);
        if let Some((node, _)) = self.in_tree.last().filter(|_| rules.map_size > 0.0) {
            rules.map_pose = node.get_global_transform().to_sim();
        }
        report(world.set_rules(rules));
    }
}

impl Drop for Hosts {
    fn drop(&mut self) {
        if let Some(node) = self.default_node.take().filter(Gd::is_instance_valid) {
            node.free();
        }
    }
}

impl Simulation {
    pub fn add_host(&self, node: Gd<Node3D>, settings: Arc<Settings>) {
        self.note_host(&node.clone().upcast());
        self.parts.borrow_mut().hosts.in_tree.push((node, settings));
    }

    /// The node in charge, if the tree has one.
    pub fn host(&self) -> Option<Gd<Node3D>> {
        self.parts.borrow().hosts.in_tree.last().map(|(node, _)| node.clone())
    }

    pub fn remove_host(&self, settings: &Arc<Settings>) {
        self.parts.borrow_mut().hosts.in_tree.retain(|(_, other)| !Arc::ptr_eq(other, settings));
    }

    /// The settings in force.
    pub fn settings(&self) -> Arc<Settings> {
        self.parts.borrow().hosts.settings().clone()
    }

    /// The node in charge. The default one, which `make` makes, lasts at least as long as `asker` stays in the tree.
    pub fn host_for(self: &Rc<Self>, asker: &Gd<Node>, make: impl FnOnce(Arc<Settings>) -> Gd<Node3D>) -> Gd<Node3D> {
        let hosts = &mut self.parts.borrow_mut().hosts;
        if let Some((node, _)) = hosts.in_tree.last() {
            return node.clone();
        }
        let (id, askers) = (asker.instance_id(), hosts.askers.clone());
        if askers.borrow_mut().insert(id) {
            let mut kept = Some(self.clone());
            let release = Callable::from_fn("release_platformer_world", move |_| {
                askers.borrow_mut().remove(&id);
                drop(kept.take());
            });
            asker.clone().connect_flags("tree_exited", &release, ConnectFlags::ONE_SHOT);
        }
        let node = hosts.default_node.take().filter(Gd::is_instance_valid);
        hosts.default_node.insert(node.unwrap_or_else(|| make(hosts.default_settings.clone()))).clone()
    }

    /// Fires a signal on the node in charge, and on the default one, which a game may have connected to before that
    /// arrived. Returns whether anything heard it.
    pub(super) fn emit_on_hosts(&self, signal: &StringName, arguments: &[Variant]) -> bool {
        let speakers = |hosts: &Hosts| [hosts.in_tree.last().map(|(node, _)| node.clone()), hosts.default_node.clone()];
        let (nodes, mut is_heard) = (speakers(&self.parts.borrow().hosts), false);
        for mut node in
            nodes.into_iter().flatten().filter(|node| node.is_instance_valid() && node.has_connections(signal))
        {
            node.emit_signal(signal, arguments);
            is_heard = true;
        }
        is_heard
    }
}
