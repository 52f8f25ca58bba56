//! Finds the nodes that a state names and that have never been asked for their ids, such as a door in a fresh level.

use std::collections::HashMap;

use foothold_sim::EntityId;
use godot::classes::Viewport;
use godot::prelude::*;

use super::directory::{Context, Directory, Role};
use super::paths::{self, Label, node_at};

#[derive(Default)]
pub struct Search {
    /// The id of every node, as of the last walk.
    found: HashMap<EntityId, InstanceId>,
    /// The tree's node count and the roster's revision then. While they last, another walk would find nothing new.
    walked_at: Option<(i32, u64)>,
    looked_for_levels_at: Option<(i32, u64)>,
}

impl Search {
    /// The node in the tree with this id.
    pub fn find(&mut self, directory: &mut Directory, tree: &Gd<SceneTree>, id: EntityId) -> Option<Gd<Node>> {
        let check = |directory: &mut Directory, key: Option<InstanceId>| {
            node_at(key?).filter(|node| node.is_inside_tree() && directory.identify(node, false).id == id)
        };
        let held = directory.holders.get(&id).copied();
        let known = directory.present(id).or_else(|| check(directory, held));
        known.or_else(|| check(directory, self.found.get(&id).copied())).or_else(|| {
            let now = Some((tree.get_node_count(), directory.revision));
            (std::mem::replace(&mut self.walked_at, now) != now).then(|| self.walk(directory))?;
            check(directory, self.found.get(&id).copied())
        })
    }

    fn walk(&mut self, directory: &Directory) {
        self.found.clear();
        let is_autoload =
            |node: &Gd<Node>| !directory.entries.contains_key(&node.instance_id()) && paths::is_autoload(node);
        let tops = directory.viewports.iter().filter_map(|&key| node_at(key)).flat_map(|viewport| children(&viewport));
        let mut due: Vec<_> = tops.filter(|it| !is_autoload(it)).map(|it| (it, Context::outside().prefix)).collect();
        while let Some((node, above)) = due.pop() {
            let key = node.instance_id();
            let (id, prefix) = directory.entries.get(&key).map(|it| (it.id, it.context.prefix)).unwrap_or_else(|| {
                let label = Label::of(&node);
                let level = directory.as_level(&node, &label).map(|contents| label.level_id(&contents));
                let id = level.unwrap_or_else(|| label.plain_id(&node, above));
                let own = if label.is_skipped(&node) { above } else { id };
                (id, level.map_or(own, |id| Context::of_scope(key, id).prefix))
            });
            self.found.insert(id, key);
            due.extend(children(&node).into_iter().map(|child| (child, prefix)));
        }
    }

    /// A scene that holds only the world and the player may have levels added to it that have no member. Knowing them
    /// lets a state of one be refused in another.
    pub fn find_levels(&mut self, directory: &mut Directory, tree: &Gd<SceneTree>) {
        if directory.levels.is_empty() || directory.levels.values().any(|&(has_ground, _)| has_ground) {
            return;
        }
        let now = Some((tree.get_node_count(), directory.revision));
        if std::mem::replace(&mut self.looked_for_levels_at, now) == now {
            return;
        }
        let mut due: Vec<_> =
            directory.levels.values().filter_map(|it| node_at(it.1)).flat_map(|it| children(&it)).collect();
        while let Some(node) = due.pop() {
            match directory.entries.get(&node.instance_id()) {
                Some(entry) if entry.role != Role::Part || entry.leave.is_some() => {}
                _ if node.is_queued_for_deletion() => {}
                None if directory.as_level(&node, &Label::of(&node)).is_some() => _ = directory.identify(&node, false),
                _ => due.extend(children(&node)),
            }
        }
    }
}

/// Paths start again in another viewport.
fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    node.get_children().iter_shared().filter(|child| child.clone().try_cast::<Viewport>().is_err()).collect()
}
