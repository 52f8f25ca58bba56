//! The changes that Godot announces: nodes that come and go, and shape resources that are edited.

use std::cell::RefCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::classes::{CollisionPolygon3D, CollisionShape3D, CsgShape3D, GridMap, PhysicsBody3D, Shape3D};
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
}

/// Internal. Takes deferred calls for Foothold.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = RefCounted)]
pub struct FootholdListener {
    news: Rc<RefCell<News>>,
}

enum Role {
    Body,
    /// A GridMap or CSG node, which makes its bodies on the server.
    Builder,
    ShapeOf(InstanceId),
}

fn role_of(node: &Gd<Node>) -> Option<Role> {
    let node = node.clone().try_cast::<Node3D>().ok()?;
    match_class! { node,
        _ @ PhysicsBody3D => Some(Role::Body),
        shape @ CollisionShape3D => shape.get_parent().map(|body| Role::ShapeOf(body.instance_id())),
        shape @ CollisionPolygon3D => shape.get_parent().map(|body| Role::ShapeOf(body.instance_id())),
        _ @ GridMap => Some(Role::Builder),
        _ @ CsgShape3D => Some(Role::Builder),
        _ => None,
    }
}

impl News {
    fn take_added(&mut self, node: &Gd<Node>, on_built: &Callable) {
        let Some(role) = role_of(node) else { return };
        if let Role::ShapeOf(body) = role {
            return self.take_reshaped(body);
        }
        let id = node.instance_id();
        self.nodes.entry(id).and_modify(|event| *event = Event::Returned).or_insert(Event::Arrived);
        if matches!(role, Role::Builder) && self.unbuilt.insert(id) && self.unbuilt.len() == 1 {
            // They build in deferred calls, so they are done when ours comes.
            on_built.call_deferred(&[]);
        }
    }

    fn take_removed(&mut self, node: &Gd<Node>) {
        match role_of(node) {
            Some(Role::ShapeOf(body)) => self.take_reshaped(body),
            // Forgetting those that came and went unseen keeps the list short while nothing steps.
            Some(_) => match self.nodes.entry(node.instance_id()) {
                Entry::Occupied(entry) if *entry.get() == Event::Arrived => _ = entry.remove(),
                entry => _ = entry.insert_entry(Event::Left),
            },
            None => {}
        }
    }

    fn take_reshaped(&mut self, body: InstanceId) {
        if let Entry::Vacant(entry) = self.nodes.entry(body)
            && Gd::<PhysicsBody3D>::try_from_instance_id(body).is_ok()
        {
            entry.insert(Event::Reshaped);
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
            // Those that are still on their way in announce themselves.
            if node.is_inside_tree() {
                news.borrow_mut().take_added(&node, &on_built);
            }
        }
        Self {
            news,
            on_shape_edited: listener.callable("on_shape_edited"),
            _listener: listener,
            changed: "changed".into(),
        }
    }

    pub fn follow_shape(&self, mut shape: Gd<Shape3D>) {
        let callable = self.on_shape_edited.bind(vslice![shape.get_rid()]);
        if !shape.is_connected(&self.changed, &callable) {
            // Deferred, since games edit shapes on other threads.
            shape.connect_flags(&self.changed, &callable, ConnectFlags::DEFERRED);
        }
    }
}
