//! The `PlatformerWorld` nodes that configure a simulation.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foothold_sim::Rules;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::Simulation;
use crate::bindings::checked;
use crate::bindings::convert::ToSim;
use crate::nodes::world::{PlatformerWorld, project_rules};

/// One node's settings, which the step reads without calling into Godot.
pub struct Settings {
    pub rules: Cell<Rules>,
    pub auto_step: Cell<bool>,
}

impl Settings {
    pub fn new(rules: Rules) -> Self {
        Self { rules: Cell::new(rules), auto_step: Cell::new(true) }
    }
}

pub(super) struct Hosts {
    /// The last to enter the tree is in charge.
    in_tree: Vec<(Gd<PlatformerWorld>, Rc<Settings>)>,
    default_settings: Rc<Settings>,
    /// Made when first asked for.
    default_node: Option<Gd<PlatformerWorld>>,
    /// The nodes that have asked for it and are still in the tree.
    askers: Rc<RefCell<Vec<InstanceId>>>,
}

impl Hosts {
    pub fn new() -> Self {
        let default_settings = Rc::new(Settings::new(project_rules()));
        Self { in_tree: Vec::new(), default_settings, default_node: None, askers: Rc::default() }
    }

    pub fn settings(&self) -> &Rc<Settings> {
        self.in_tree.last().map_or(&self.default_settings, |(_, settings)| settings)
    }

    /// The nodes that fire the step's signals: games may have connected to the default one before another arrived.
    pub fn speakers(&self) -> [Option<Gd<PlatformerWorld>>; 2] {
        [self.in_tree.last().map(|(node, _)| node.clone()), self.default_node.clone()]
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
    pub fn add_host(&self, node: Gd<PlatformerWorld>, settings: Rc<Settings>) {
        self.hosts.borrow_mut().in_tree.push((node, settings));
    }

    pub fn remove_host(&self, settings: &Rc<Settings>) {
        self.hosts.borrow_mut().in_tree.retain(|(_, other)| !Rc::ptr_eq(other, settings));
    }

    /// The settings in force.
    pub fn settings(&self) -> Rc<Settings> {
        self.hosts.borrow().settings().clone()
    }

    /// The node in charge. The default one lasts at least as long as `asker` stays in the tree.
    pub fn host_for(self: &Rc<Self>, asker: &Gd<Node>) -> Gd<PlatformerWorld> {
        let hosts = &mut *self.hosts.borrow_mut();
        if let Some((node, _)) = hosts.in_tree.last() {
            return node.clone();
        }
        let (id, askers) = (asker.instance_id(), hosts.askers.clone());
        if !askers.borrow().contains(&id) {
            askers.borrow_mut().push(id);
            let mut kept = Some(self.clone());
            let release = Callable::from_fn("release_platformer_world", move |_| {
                askers.borrow_mut().retain(|&other| other != id);
                drop(kept.take());
            });
            asker.clone().connect_flags("tree_exited", &release, ConnectFlags::ONE_SHOT);
        }
        let node = hosts.default_node.take().filter(Gd::is_instance_valid);
        let node = node.unwrap_or_else(|| PlatformerWorld::default_of(self, hosts.default_settings.clone()));
        hosts.default_node.insert(node).clone()
    }

    pub(super) fn read_rules(&self) {
        let hosts = self.hosts.borrow();
        let mut rules = hosts.settings().rules.get();
        if let Some((node, _)) = hosts.in_tree.last().filter(|_| rules.map_size > 0.0) {
            rules.map_pose = node.get_global_transform().to_sim();
        }
        checked::report::<PlatformerWorld, _>(self.world_mut().set_rules(rules));
    }
}
