//! The changes that Godot announces: nodes that come, go and move, and shape resources that are edited.

use std::cell::RefCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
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
    /// Nodes that have moved, or whose shapes have.
    pub moved: Vec<InstanceId>,
    /// Counts the times that `moved` was taken, so that a watcher speaks once between them.
    pub edition: u64,
    pub edited_shapes: BTreeSet<Rid>,
    /// GridMaps and CSG nodes that are so new that Godot may not have made their colliders.
    pub unbuilt: BTreeSet<InstanceId>,
}

/// Internal. Tells Foothold of nodes and shapes that change.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = RefCounted)]
pub struct FootholdListener {
    news: Rc<RefCell<News>>,
    base: Base<RefCounted>,
}

enum Role {
    Body,
    /// A GridMap or CSG node, which makes its bodies on the server.
    Builder,
    ShapeOf(InstanceId),
}

fn role_of(node: &Gd<Node>) -> Option<Role> {
    let node = node.clone().try_cast::<Node3D>().ok()?;
    godot::classes::match_class! { node,
        _ @ PhysicsBody3D => Some(Role::Body),
        shape @ CollisionShape3D => shape.get_parent().map(|body| Role::ShapeOf(body.instance_id())),
        shape @ CollisionPolygon3D => shape.get_parent().map(|body| Role::ShapeOf(body.instance_id())),
        _ @ GridMap => Some(Role::Builder),
        _ @ CsgShape3D => Some(Role::Builder),
        _ => None,
    }
}

#[godot_api]
impl FootholdListener {
    /// Internal.
    #[func]
    fn on_node_added(&self, node: Gd<Node>) {
        let Some(role) = role_of(&node) else { return };
        if let Role::ShapeOf(body) = role {
            return self.on_reshaped(body);
        }
        let mut news = self.news.borrow_mut();
        let id = node.instance_id();
        news.nodes.entry(id).and_modify(|event| *event = Event::Returned).or_insert(Event::Arrived);
        if matches!(role, Role::Builder) && news.unbuilt.insert(id) && news.unbuilt.len() == 1 {
            // They build in deferred calls, so they are done when ours comes.
            self.to_gd().call_deferred("on_built", &[]);
        }
    }

    /// Internal.
    #[func]
    fn on_node_removed(&self, node: Gd<Node>) {
        match role_of(&node) {
            Some(Role::ShapeOf(body)) => self.on_reshaped(body),
            // Forgetting those that came and went unseen keeps the list short while nothing steps.
            Some(_) => match self.news.borrow_mut().nodes.entry(node.instance_id()) {
                Entry::Occupied(entry) if *entry.get() == Event::Arrived => _ = entry.remove(),
                entry => _ = entry.insert_entry(Event::Left),
            },
            None => {}
        }
    }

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

    fn on_reshaped(&self, body: InstanceId) {
        if Gd::<PhysicsBody3D>::try_from_instance_id(body).is_ok() {
            self.news.borrow_mut().nodes.entry(body).or_insert(Event::Reshaped);
        }
    }
}

/// Gathers the news of a scene tree for as long as it lives.
pub struct Newsroom {
    pub news: Rc<RefCell<News>>,
    /// Its connections end with it.
    _listener: Gd<FootholdListener>,
    on_shape_edited: Callable,
    changed: StringName,
    watcher_name: StringName,
}

impl Newsroom {
    /// All that is in the tree counts as newly arrived.
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let news = Rc::<RefCell<News>>::default();
        let listener = Gd::from_init_fn(|base| FootholdListener { news: news.clone(), base });
        let mut tree = tree.clone();
        tree.connect("node_added", &listener.callable("on_node_added"));
        tree.connect("node_removed", &listener.callable("on_node_removed"));
        let mut nodes: Vec<Gd<Node>> = tree.get_root().map(Gd::upcast).into_iter().collect();
        while let Some(node) = nodes.pop() {
            let count = node.get_child_count_ex().include_internal(true).done();
            nodes.extend((0..count).filter_map(|index| node.get_child_ex(index).include_internal(true).done()));
            // Those that are still on their way in announce themselves.
            if node.is_inside_tree() {
                listener.bind().on_node_added(node);
            }
        }
        Self {
            news,
            on_shape_edited: listener.callable("on_shape_edited"),
            _listener: listener,
            changed: "changed".into(),
            watcher_name: "FootholdWatcher".into(),
        }
    }

    pub fn follow_shape(&self, mut shape: Gd<Shape3D>) {
        let callable = self.on_shape_edited.bind(vslice![shape.get_rid()]);
        if !shape.is_connected(&self.changed, &callable) {
            // Deferred, since games edit shapes on other threads.
            shape.connect_flags(&self.changed, &callable, ConnectFlags::DEFERRED);
        }
    }

    /// Reports `subject` as moved whenever `host` moves. None while `host` cannot take a child.
    pub fn watch(&self, host: &Gd<Node3D>, subject: InstanceId) -> Option<Watch> {
        if !host.is_node_ready() {
            return None;
        }
        let news = self.news.clone();
        let mut watcher = Gd::from_init_fn(|base| FootholdWatcher { news, subject, spoke_in: None, base });
        watcher.set_name(&self.watcher_name);
        // The game's handlers must neither see the watcher nor run in the middle of a step.
        let mut speakers: [Gd<Object>; 2] = [host.clone().upcast(), host.get_tree().upcast()];
        let blocked = speakers.each_ref().map(|speaker| speaker.is_blocking_signals());
        speakers.iter_mut().for_each(|speaker| speaker.set_block_signals(true));
        host.clone().add_child_ex(&watcher).internal(InternalMode::BACK).done();
        speakers.iter_mut().zip(blocked).for_each(|(speaker, blocked)| speaker.set_block_signals(blocked));
        watcher.set_notify_transform(true);
        Some(Watch(watcher))
    }
}

/// Internal. Tells Foothold when its parent moves.
#[derive(GodotClass)]
#[class(no_init, internal, base = Node3D)]
pub struct FootholdWatcher {
    news: Rc<RefCell<News>>,
    subject: InstanceId,
    spoke_in: Option<u64>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FootholdWatcher {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::TRANSFORM_CHANGED {
            let mut news = self.news.borrow_mut();
            if self.spoke_in.replace(news.edition) != Some(news.edition) {
                news.moved.push(self.subject);
            }
        }
    }
}

/// Owns a watcher, unless its parent takes it along first.
pub struct Watch(Gd<FootholdWatcher>);

impl Watch {
    pub fn is_alive(&self) -> bool {
        self.0.is_instance_valid()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.is_alive() {
            self.0.queue_free();
        }
    }
}
