//! The changes that Godot announces: nodes that come and go.
//!
//! A node that has left the tree may be freed on another thread at any time, so nothing here leads to one.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;

use foothold_sim::level::BodyId;
use godot::classes::{
    Area3D, CollisionPolygon3D, CollisionShape3D, CsgShape3D, GridMap, Joint3D, PhysicsBody3D, SoftBody3D,
};
use godot::prelude::*;

use crate::bindings::convert::ToSim;
use crate::bindings::physics_calls::Polled;

/// How many of the bodies that have left the tree are remembered.
const MAX_DEPARTED: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Body,
    Character,
    /// A GridMap or CSG node, which makes its bodies on the server.
    Generator,
    Shape,
    JointOrSoftBody,
    Area,
}

/// What has been heard. None of it outgrows the tree, however long it is left.
#[derive(Default)]
pub struct Inbox {
    /// Body and generator nodes that have entered the tree, and are still there.
    pub added: BTreeSet<InstanceId>,
    /// The open bodies, by their nodes and slots.
    pub open: BTreeMap<(InstanceId, usize), BodyId>,
    pub removed: Vec<BodyId>,
    pub reshaped: BTreeSet<BodyId>,
    /// The generators in the tree, and those so new that Godot may not have made their colliders.
    pub generators: BTreeSet<InstanceId>,
    pub unbuilt: BTreeSet<InstanceId>,
    pub characters: BTreeMap<BodyId, Polled<PhysicsBody3D>>,
    pub joints_and_soft_bodies: BTreeSet<InstanceId>,
    pub areas: BTreeMap<InstanceId, Gd<Area3D>>,
    /// The last body nodes to leave the tree, newest first, and how many ever have.
    pub departed: VecDeque<(InstanceId, Rid)>,
    pub departures: usize,
    /// By class. Every node that a game adds is looked up here, which is quicker than trying each cast.
    roles: HashMap<GString, Option<Role>>,
}

impl Inbox {
    fn role_of(&mut self, node: &Gd<Node>) -> Option<Role> {
        *self.roles.entry(node.get_class()).or_insert_with(|| {
            match_class! { node.clone(),
                _ @ PhysicsBody3D => Some(if node.is_class("PlatformerCharacter") { Role::Character } else { Role::Body }),
                _ @ CollisionShape3D => Some(Role::Shape),
                _ @ CollisionPolygon3D => Some(Role::Shape),
                _ @ Area3D => Some(Role::Area),
                _ @ GridMap => Some(Role::Generator),
                _ @ CsgShape3D => Some(Role::Generator),
                _ @ Joint3D => Some(Role::JointOrSoftBody),
                _ @ SoftBody3D => Some(Role::JointOrSoftBody),
                _ => None,
            }
        })
    }

    fn on_added(&mut self, node: &Gd<Node>, on_built: &Callable) {
        let id = node.instance_id();
        match self.role_of(node) {
            Some(Role::Body) => _ = self.added.insert(id),
            Some(Role::Character) => {
                let body = node.clone().cast::<PhysicsBody3D>();
                self.characters.insert(body.get_rid().to_sim(), Polled::new(body));
            }
            Some(Role::Generator) => {
                self.added.insert(id);
                self.generators.insert(id);
                // They build in deferred calls, so they are done when ours comes.
                if self.unbuilt.insert(id) && self.unbuilt.len() == 1 {
                    on_built.call_deferred(&[]);
                }
            }
            Some(Role::Shape) => self.on_reshaped(node),
            Some(Role::JointOrSoftBody) => _ = self.joints_and_soft_bodies.insert(id),
            Some(Role::Area) => _ = self.areas.insert(id, node.clone().cast()),
            None => {}
        }
    }

    fn on_removed(&mut self, node: &Gd<Node>) {
        let id = node.instance_id();
        match self.role_of(node) {
            Some(Role::Body | Role::Character) => {
                let rid = node.clone().cast::<PhysicsBody3D>().get_rid();
                self.characters.remove(&rid.to_sim());
                self.departed.truncate(MAX_DEPARTED - 1);
                self.departed.push_front((id, rid));
                self.departures += 1;
            }
            Some(Role::Generator) => _ = self.generators.remove(&id),
            Some(Role::Shape) => return self.on_reshaped(node),
            Some(Role::JointOrSoftBody) => _ = self.joints_and_soft_bodies.remove(&id),
            Some(Role::Area) => _ = self.areas.remove(&id),
            None => return,
        }
        self.added.remove(&id);
        for (_, body) in self.open.extract_if((id, 0)..(id, usize::MAX), |_, _| true) {
            self.reshaped.remove(&body);
            self.removed.push(body);
        }
    }

    fn on_reshaped(&mut self, shape: &Gd<Node>) {
        if let Some(id) = shape.get_parent().map(|parent| parent.instance_id()) {
            self.reshaped.extend(self.open.range((id, 0)..(id, usize::MAX)).map(|(_, &body)| body));
        }
    }
}

/// Internal. Takes deferred calls for Foothold.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = RefCounted)]
pub struct FootholdListener {
    inbox: Rc<RefCell<Inbox>>,
}

#[godot_api]
impl FootholdListener {
    /// Internal.
    #[func]
    fn on_built(&self) {
        self.inbox.borrow_mut().unbuilt.clear();
    }
}

/// Listens to a scene tree for as long as it lives.
pub struct SceneEvents {
    pub inbox: Rc<RefCell<Inbox>>,
    /// Its connections end with it.
    listener: Gd<FootholdListener>,
}

impl SceneEvents {
    /// All that is in the tree counts as newly added.
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let inbox = Rc::<RefCell<Inbox>>::default();
        let listener = Gd::from_object(FootholdListener { inbox: inbox.clone() });
        let on_built = listener.callable("on_built");
        let events = Self { inbox: inbox.clone(), listener };
        for (signal, added) in [("node_added", true), ("node_removed", false)] {
            let (inbox, on_built) = (inbox.clone(), on_built.clone());
            events.connect(tree, signal, move |arguments| {
                match arguments.first().and_then(|node| node.try_to().ok()) {
                    Some(node) if added => inbox.borrow_mut().on_added(&node, &on_built),
                    Some(node) => inbox.borrow_mut().on_removed(&node),
                    None => {}
                }
            });
        }
        let mut nodes: Vec<Gd<Node>> = tree.get_root().map(Gd::upcast).into_iter().collect();
        while let Some(node) = nodes.pop() {
            let count = node.get_child_count_ex().include_internal(true).done();
            nodes.extend((0..count).filter_map(|index| node.get_child_ex(index).include_internal(true).done()));
            // Those that are still on their way in announce themselves.
            if node.is_inside_tree() {
                inbox.borrow_mut().on_added(&node, &on_built);
            }
        }
        events
    }

    pub fn connect(&self, tree: &Gd<SceneTree>, signal: &'static str, hear: impl FnMut(&[&Variant]) + 'static) {
        // In the editor, gdext's own `connect` warns of a closure at each reload and at exit, even of an ended one.
        tree.clone().call("connect", vslice![signal, Callable::from_linked_fn(signal, &self.listener, hear)]);
    }
}
