//! The changes that Godot announces: nodes that come and go, and shape resources that are edited.

use std::cell::RefCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::classes::{
    CollisionPolygon3D, CollisionShape3D, CsgShape3D, GridMap, Joint3D, PhysicsBody3D, Shape3D, SoftBody3D,
};
use godot::prelude::*;

/// What has happened to a body, GridMap or CSG node since the last sync.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Arrived,
    Left,
    /// Left, then arrived again.
    Returned,
    /// Gained or lost a shape node.
    Reshaped,
}

#[derive(Default)]
pub struct News {
    pub nodes: BTreeMap<InstanceId, Event>,
    pub edited_shapes: BTreeSet<Rid>,
    /// GridMaps and CSG nodes that are so new that Godot may not have made their colliders.
    pub unbuilt: BTreeSet<InstanceId>,
    pub joints_and_soft_bodies: BTreeSet<InstanceId>,
    /// By class. Every node that a game adds is looked up here, which is quicker than trying five casts.
    roles: HashMap<GString, Option<Role>>,
}

/// Internal. Takes deferred calls for Foothold.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = RefCounted)]
pub struct FootholdListener {
    news: Rc<RefCell<News>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Body,
    /// A GridMap or CSG node, which makes its bodies on the server.
    Builder,
    Shape,
    JointOrSoftBody,
}

impl News {
    fn role_of(&mut self, node: &Gd<Node>) -> Option<Role> {
        *self.roles.entry(node.get_class()).or_insert_with(|| {
            match_class! { node.clone(),
                _ @ PhysicsBody3D => Some(Role::Body),
                _ @ CollisionShape3D => Some(Role::Shape),
                _ @ CollisionPolygon3D => Some(Role::Shape),
                _ @ GridMap => Some(Role::Builder),
                _ @ CsgShape3D => Some(Role::Builder),
                _ @ Joint3D => Some(Role::JointOrSoftBody),
                _ @ SoftBody3D => Some(Role::JointOrSoftBody),
                _ => None,
            }
        })
    }

    fn take_added(&mut self, node: &Gd<Node>, on_built: &Callable) {
        match self.role_of(node) {
            Some(Role::Shape) => self.take_reshaped(node),
            Some(role) => self.take_arrived(node, role, on_built),
            None => {}
        }
    }

    fn take_arrived(&mut self, node: &Gd<Node>, role: Role, on_built: &Callable) {
        let id = node.instance_id();
        if role == Role::JointOrSoftBody {
            self.joints_and_soft_bodies.insert(id);
            return;
        }
        self.nodes.entry(id).and_modify(|event| *event = Event::Returned).or_insert(Event::Arrived);
        if role == Role::Builder && self.unbuilt.insert(id) && self.unbuilt.len() == 1 {
            // They build in deferred calls, so they are done when ours comes.
            on_built.call_deferred(&[]);
        }
    }

    fn take_removed(&mut self, node: &Gd<Node>) {
        match self.role_of(node) {
            Some(Role::Shape) => self.take_reshaped(node),
            Some(Role::JointOrSoftBody) => _ = self.joints_and_soft_bodies.remove(&node.instance_id()),
            // Forgetting those that came and went unseen keeps the list short while nothing steps.
            Some(_) => match self.nodes.entry(node.instance_id()) {
                Entry::Occupied(entry) if *entry.get() == Event::Arrived => _ = entry.remove(),
                entry => _ = entry.insert_entry(Event::Left),
            },
            None => {}
        }
    }

    fn take_reshaped(&mut self, shape: &Gd<Node>) {
        if let Some(body) = shape.get_parent()
            && !self.nodes.contains_key(&body.instance_id())
            && self.role_of(&body) == Some(Role::Body)
        {
            self.nodes.insert(body.instance_id(), Event::Reshaped);
        }
    }
}

#[godot_api]
impl FootholdListener {
    /// Internal.
    #[func]
    fn on_shape_edited(&self, shape: Rid) {
        self.news.borrow_mut().edited_shapes.insert(shape);
    }

    /// Internal.
    #[func]
    fn on_built(&self) {
        self.news.borrow_mut().unbuilt.clear();
    }
}

/// Gathers the news of a scene tree for as long as it lives.
pub struct Newsroom {
    pub news: Rc<RefCell<News>>,
    /// Its connections end with it.
    _listener: Gd<FootholdListener>,
    on_shape_edited: Callable,
    changed: StringName,
}

impl Newsroom {
    /// All that is in the tree counts as newly arrived.
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let news = Rc::<RefCell<News>>::default();
        let listener = Gd::from_object(FootholdListener { news: news.clone() });
        let on_built = listener.callable("on_built");
        let mut tree = tree.clone();
        for (signal, added) in [("node_added", true), ("node_removed", false)] {
            let (news, on_built) = (news.clone(), on_built.clone());
            let hear = move |arguments: &[&Variant]| match arguments.first().and_then(|node| node.try_to().ok()) {
                Some(node) if added => news.borrow_mut().take_added(&node, &on_built),
                Some(node) => news.borrow_mut().take_removed(&node),
                None => {}
            };
            // In the editor, gdext's own `connect` warns of a closure at each reload and at exit, even of an ended one.
            tree.call("connect", vslice![signal, Callable::from_linked_fn(signal, &listener, hear)]);
        }
        let mut nodes: Vec<Gd<Node>> = tree.get_root().map(Gd::upcast).into_iter().collect();
        while let Some(node) = nodes.pop() {
            let count = node.get_child_count_ex().include_internal(true).done();
            nodes.extend((0..count).filter_map(|index| node.get_child_ex(index).include_internal(true).done()));
            let news = &mut *news.borrow_mut();
            // Those that are still on their way in announce themselves.
            if let Some(role) = news.role_of(&node).filter(|&role| role != Role::Shape && node.is_inside_tree()) {
                news.take_arrived(&node, role, &on_built);
            }
        }
        Self {
            news,
            on_shape_edited: listener.callable("on_shape_edited"),
            _listener: listener,
            changed: "changed".into(),
        }
    }

    pub fn follow_shape(&self, mut shape: Gd<Shape3D>, rid: Rid) {
        // Deferred, since games edit shapes on other threads. Counted, so that following one twice is no error.
        let flags = ConnectFlags::DEFERRED | ConnectFlags::REFERENCE_COUNTED;
        shape.connect_flags(&self.changed, &self.on_shape_edited.bind(vslice![rid]), flags);
    }
}
