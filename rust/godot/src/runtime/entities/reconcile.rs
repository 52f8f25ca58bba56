//! Makes the tree hold what a state's roster does.

use std::collections::HashMap;

use foothold_sim::level::order::{sort_by_key, sort_by_number};
use foothold_sim::{Change, EntityId, Gone, Roster, Spawn};
use godot::prelude::*;

use super::connections::Connection;
use super::directory::Role;
use super::parking::is_busy;
use super::paths::{self, node_at};
use super::spawning::{instantiate, local_transform};
use crate::runtime::Simulation;

/// What came of it.
#[derive(Clone, Copy, Default)]
pub struct Reconciled {
    pub has_changed: bool,
    /// Some of it has to wait, since the level is not yet ready.
    pub is_unfinished: bool,
    /// How many spawns were skipped, since `spawnable_scenes` has no scene for them.
    pub unknown: usize,
}

impl Simulation {
    pub(in crate::runtime) fn reconcile(&self, wanted: &Roster) -> Reconciled {
        let mut result = Reconciled::default();
        if self.with_directory(|it| it.roster.spawned == wanted.spawned && it.roster.gone == wanted.gone) {
            return result;
        }
        let outer = self.spawning.is_reconciling.replace(true);
        self.match_spawns(wanted, &mut result);
        self.match_gone(wanted, &mut result);
        self.spawning.is_reconciling.set(outer);
        self.parts.borrow_mut().notices.drop_those_of_absent_nodes();
        result
    }

    fn match_spawns(&self, wanted: &Roster, result: &mut Reconciled) {
        let changes = self.with_directory(|it| it.roster.spawn_changes(wanted));
        let host = self.host();
        if host.as_ref().is_some_and(|host| is_busy(host)) {
            result.is_unfinished |= !changes.is_empty();
            return;
        }
        let is_reordered = self.with_directory(|it| changes.is_empty() && it.roster.spawned != wanted.spawned);
        let (scenes, mut has_added) = (host.as_ref().map(spawnable_scenes).unwrap_or_default(), is_reordered);
        for change in changes {
            match change {
                Change::Spawn(spawn) => {
                    let scene = scenes.get(spawn.scene as usize).and_then(Option::as_ref);
                    let host = host.as_ref().filter(|host| host.is_instance_valid() && host.is_inside_tree());
                    let is_made = host.zip(scene).is_some_and(|(host, scene)| self.make(host, scene, spawn));
                    (has_added, result.unknown) = (has_added | is_made, result.unknown + usize::from(!is_made));
                }
                _ => result.has_changed |= self.unmake(change),
            }
        }
        if has_added {
            // Those that were made may have spawned, as they entered, what has died since.
            self.with_directory(|it| it.roster.spawn_changes(wanted))
                .into_iter()
                .for_each(|change| _ = self.unmake(change));
            host.filter(Gd::is_instance_valid).inspect(|host| self.put_in_order(&host.clone().upcast(), wanted));
            result.has_changed = true;
        }
    }

    fn unmake(&self, change: Change) -> bool {
        let Change::Despawn(id) = change else { return false };
        self.with_directory(|it| it.present(id)).inspect(|node| self.discard(node)).is_some()
    }

    /// Uses the node that it has, or had lately, if it can: that keeps whatever the game has connected to it.
    fn make(&self, host: &Gd<Node3D>, scene: &Gd<PackedScene>, spawn: Spawn) -> bool {
        let kept = self.spawning.kept.borrow_mut().remove(&spawn.id);
        match kept {
            Some((_, parked))
                if parked.parent == host.instance_id() && self.with_directory(|it| it.present(spawn.id)).is_none() =>
            {
                parked.put_back().inspect(|node| _ = self.id_of(node));
            }
            other => other.into_iter().for_each(|(_, parked)| parked.discard()),
        }
        let present = self.with_directory(|it| it.present(spawn.id).and_then(|node| Some((it.spawn_at(&node)?, node))));
        match present {
            Some(((old, _), _)) if old == spawn => return true,
            // Moving a path platform would move its path by as much, and not to there.
            Some(((old, saves), node)) if old.scene == spawn.scene && !node.is_class("PathPlatform") => {
                self.with_directory(|directory| {
                    directory.entries.entry(node.instance_id()).and_modify(|it| it.role = Role::Spawn(spawn, saves));
                    directory.apply(Change::Spawn(spawn));
                });
                node.cast::<Node3D>().set_transform(local_transform(host, &spawn));
                return true;
            }
            Some((_, node)) => self.discard(&node),
            None => {}
        }
        instantiate(scene).inspect(|node| self.add_spawn(host, node, spawn)).is_some()
    }

    /// Gives the spawns the order in which they were first spawned: in the roster, in the tree and in the step's signals.
    fn put_in_order(&self, host: &Gd<Node>, wanted: &Roster) {
        let nodes: Vec<_> = self.with_directory(|directory| {
            let is_there = |spawn: &Spawn| {
                Some((*spawn, directory.present(spawn.id).filter(|it| directory.spawn_at(it).is_some())?))
            };
            let (spawns, nodes): (Vec<_>, _) = wanted.spawned.iter().filter_map(is_there).unzip();
            if spawns == directory.roster.spawned {
                return Vec::new();
            }
            (directory.roster.spawned, directory.revision) = (spawns, directory.revision + 1);
            nodes
        });
        let mut next = i32::MAX;
        for node in
            nodes.iter().rev().filter(|node| node.is_instance_valid() && node.get_parent().as_ref() == Some(host))
        {
            if node.get_index() > next {
                host.clone().move_child(node, next);
            }
            next = node.get_index();
        }
        let ranks: HashMap<_, _> = nodes.iter().map(Gd::instance_id_unchecked).zip(0..).collect();
        for name in [&self.names.step_started, &self.names.step_ended].into_iter().filter(|_| !ranks.is_empty()) {
            order_handlers(&Signal::from_object_signal(host, name), &ranks);
        }
    }

    fn match_gone(&self, wanted: &Roster, result: &mut Reconciled) {
        let (mut back, mut out) = (Vec::new(), Vec::new());
        self.with_directory(|directory| {
            for change in directory.roster.gone_changes(wanted) {
                match change {
                    Change::PutBack(id) => {
                        let parked = directory.parked_node(id).map(|key| (directory.parked[&key].serial, key));
                        back.push((parked, id));
                    }
                    Change::TakeOut(gone) if directory.roster.gone(gone.id).is_some() => directory.apply(change),
                    Change::TakeOut(gone) => out.push(gone),
                    _ => {}
                }
            }
        });
        sort_by_key(&mut back, |(parked, _)| std::cmp::Reverse(parked.map(|it| it.0)));
        back.into_iter().for_each(|(parked, id)| self.put_back(id, parked.map(|it| it.1), result));
        // All are found first, and the deepest go first, since one may be under another.
        let mut out: Vec<_> = out.into_iter().map(|gone| (gone, self.node_with(gone.id))).collect();
        sort_by_number(&mut out, |(_, node)| {
            node.as_ref().map_or(1.0, |node| -(paths::ancestors(node).count() as f64))
        });
        out.into_iter().for_each(|(gone, node)| self.take_out(gone, node, result));
    }

    fn put_back(&self, id: EntityId, key: Option<InstanceId>, result: &mut Reconciled) {
        let parked = self.with_directory(|directory| {
            let parent = key.and_then(|key| node_at(directory.parked.get(&key)?.parent));
            if parent.is_some_and(|parent| is_busy(&parent)) {
                result.is_unfinished = true;
                return None;
            }
            // What the game has freed stays gone, and later states must still say so.
            if key.is_some() || directory.roster.gone(id).is_some_and(|gone| !gone.was_freed) {
                directory.put_back(id);
            }
            directory.parked.remove(&key?)
        });
        if let Some(node) = parked.and_then(|parked| parked.put_back()) {
            node.is_inside_tree().then(|| self.id_of(&node));
            result.has_changed = true;
        }
    }

    fn take_out(&self, gone: Gone, node: Option<Gd<Node>>, result: &mut Reconciled) {
        let is_part =
            |node: &Gd<Node>| self.with_directory(|it| it.spawn_at(node)).is_none() && self.may_take_out(node);
        let node = node.filter(|node| node.is_instance_valid() && node.is_inside_tree()).filter(is_part);
        if node.as_ref().and_then(|node| node.get_parent()).is_some_and(|parent| is_busy(&parent)) {
            result.is_unfinished = true;
            return;
        }
        self.with_directory(|directory| directory.apply(Change::TakeOut(gone)));
        result.has_changed |= node.inspect(|node| self.park(node)).is_some();
    }
}

fn spawnable_scenes(host: &Gd<Node3D>) -> Vec<Option<Gd<PackedScene>>> {
    let scenes = host.get("spawnable_scenes").try_to::<Array<Option<Gd<PackedScene>>>>();
    scenes.map(|scenes| scenes.iter_shared().collect()).unwrap_or_default()
}

/// Moves each handler that belongs to a spawn ahead of those of later spawns, and leaves the rest in their order.
fn order_handlers(signal: &Signal, ranks: &HashMap<InstanceId, usize>) {
    let rank_of = |connection: &Connection| {
        let node = node_at(connection.handler.object_id()?)?;
        std::iter::once(node.clone())
            .chain(paths::ancestors(&node))
            .find_map(|it| ranks.get(&it.instance_id()).copied())
    };
    let (mut ordered, mut highest, mut first_moved) = (Vec::<(Option<usize>, Connection)>::new(), None, usize::MAX);
    for connection in Connection::all_of(signal) {
        let rank = rank_of(&connection);
        let place =
            (rank.is_some() && rank < highest).then(|| ordered.iter().position(|other| other.0 > rank)).flatten();
        (highest, first_moved) = (highest.max(rank), first_moved.min(place.unwrap_or(usize::MAX)));
        ordered.insert(place.unwrap_or(ordered.len()), (rank, connection));
    }
    Connection::move_to_end(&ordered.into_iter().skip(first_moved).map(|it| it.1).collect::<Vec<_>>());
}
