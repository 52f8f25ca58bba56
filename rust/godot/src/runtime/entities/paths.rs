//! What a node's id is made from, and which scenes are levels.

use foothold_sim::EntityId;
use godot::classes::{OfflineMultiplayerPeer, ProjectSettings, Viewport};
use godot::prelude::*;

/// The name that states know a node by. Godot numbers nameless nodes differently in each run.
pub fn stable_name(node: &Node) -> String {
    Some(node.get_name().to_string()).filter(|name| !name.starts_with('@')).unwrap_or_default()
}

/// Where paths start outside any level.
pub fn outside() -> EntityId {
    EntityId::ROOT.child("//")
}

/// The id of a level that holds its `PlatformerWorld`, whatever it is called and wherever it is put.
pub fn main_level() -> EntityId {
    EntityId::ROOT.child("/")
}

/// Its parent, unless that is a viewport. Paths start below those.
pub fn parent_in_viewport(node: &Node) -> Option<Gd<Node>> {
    node.get_parent().filter(|parent| parent.clone().try_cast::<Viewport>().is_err())
}

pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

pub fn node_at(id: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id).ok()
}

/// `node` and all under it.
pub fn subtree(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let below = node.find_children_ex("*").owned(false).done();
    std::iter::once(node.clone()).chain(below.iter_shared()).collect()
}

/// What is read of a node to name it.
pub struct Label {
    /// Empty for a nameless node.
    pub name: String,
    /// The scene that it is the root of, if any.
    pub file: String,
    /// It came with a scene, and not from a script's `add_child()`.
    pub is_placed: bool,
}

impl Label {
    pub fn of(node: &Node) -> Self {
        let file = node.get_scene_file_path().to_string();
        Self { name: stable_name(node), file, is_placed: node.get_owner().is_some() }
    }

    /// Takes the name that it would have had, but for a copy of its scene that is about to be freed.
    pub fn inherit_name(&mut self, node: &Node) {
        if let Some(parent) = node.get_parent().filter(|_| self.name.is_empty() && !self.file.is_empty()) {
            let is_replaced =
                |it: &Gd<Node>| it.is_queued_for_deletion() && it.get_scene_file_path() == self.file.as_str();
            self.name =
                parent.get_children().iter_shared().find(is_replaced).map_or_else(String::new, |it| stable_name(&it));
        }
    }

    pub fn is_scene_instance(&self) -> bool {
        !self.is_placed && !self.file.is_empty()
    }

    /// Whether paths leave it out, since it has nothing to be known by.
    pub fn is_skipped(&self, node: &Node) -> bool {
        self.file.is_empty() && (self.name.is_empty() || !self.is_placed && parent_in_viewport(node).is_none())
    }

    /// What it shares with the nodes that only their order tells it from.
    pub fn key(&self, node: &Node, prefix: EntityId) -> EntityId {
        match (self.name.is_empty(), self.file.is_empty()) {
            (true, true) => prefix.child(format!("@{}", node.get_class())),
            (false, _) if !self.is_scene_instance() => prefix.child(&self.name),
            _ => prefix.child(format!("{}@{}", self.name, self.file)),
        }
    }

    /// The id of a node that the simulation is not told of as it enters, so that its order is unknown. Where it is
    /// serves for a name, unless it has one.
    pub fn plain_id(&self, node: &Gd<Node>, prefix: EntityId) -> EntityId {
        match node.clone().try_cast::<Node3D>() {
            _ if self.is_placed => prefix.child(node.get_name().to_string()),
            Ok(body) if self.name.is_empty() => self
                .key(node, prefix)
                .child(body.get_position().to_array().map(|it| (it as f64).to_le_bytes()).as_flattened()),
            _ => self.key(node, prefix),
        }
    }

    /// The id of a level. Its file is left out if it can be, so that a replay can be played in a copy of it.
    pub fn level_id(&self, contents: &Contents) -> EntityId {
        match (contents.has_world, self.name.is_empty()) {
            (true, _) => main_level(),
            (_, true) => main_level().child(format!("@{}", self.file)),
            _ => main_level().child(&self.name),
        }
    }
}

pub fn is_autoload(node: &Node) -> bool {
    ProjectSettings::singleton().has_setting(&format!("autoload/{}", node.get_name()))
}

/// A script that changes scene by hand can name the current one only once it has been added.
pub fn is_current_scene(node: &Gd<Node>) -> bool {
    let Some(tree) = node.is_inside_tree().then(|| node.get_tree()) else { return false };
    let is_at_top = || node.get_parent().is_some_and(|parent| parent.get_parent().is_none());
    tree.get_current_scene().map_or_else(|| is_at_top() && !is_autoload(node), |current| current == *node)
}

/// Whether it is a player, which is the same player when it has been freed and made again.
pub fn is_player(node: &Node) -> bool {
    !node.find_children_ex("*").type_("JumpInput").owned(false).done().is_empty()
}

/// Whether other machines know it by its path alone, as they do what a `MultiplayerSpawner` makes.
pub fn is_networked(node: &Node) -> bool {
    let peer = node.get_multiplayer().and_then(|api| api.get_multiplayer_peer());
    peer.is_some_and(|peer| peer.try_cast::<OfflineMultiplayerPeer>().is_err())
}

/// What a scene came with.
pub struct Contents {
    pub has_world: bool,
    /// Colliders that stay put.
    pub has_ground: bool,
    pub colliders: Vec<InstanceId>,
}

impl Contents {
    /// None for a scene that is one body, such as an enemy or a crate.
    pub fn of(root: &Gd<Node>) -> Option<Self> {
        if root.is_class("CollisionObject3D") {
            return None;
        }
        let find = |class: &str| root.find_children_ex("*").type_(class).done();
        let (bodies, generators) = (find("CollisionObject3D"), [find("CSGShape3D"), find("GridMap")]);
        let is_fixed = |body: Gd<Node>| body.is_class("StaticBody3D") && !body.is_class("AnimatableBody3D");
        let is_world = |node: Gd<Node>| node.is_class("PlatformerWorld");
        Some(Self {
            has_world: is_world(root.clone())
                || root.get_children().iter_shared().any(is_world)
                || !find("PlatformerWorld").is_empty(),
            has_ground: generators.iter().any(|nodes| !nodes.is_empty()) || bodies.iter_shared().any(is_fixed),
            colliders: generators
                .iter()
                .chain([&bodies])
                .flat_map(|nodes| nodes.iter_shared())
                .map(|it| it.instance_id())
                .collect(),
        })
    }
}
