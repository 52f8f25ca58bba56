//! Keeps the level's zones the same as their nodes, at no cost for those that are still and far from everyone.
//!
//! A node tells at once of its own moves, settings and shape resources. Godot tells of a parent's move only after the
//! step, and never of a mask, `monitoring` or a shape's node. So parents, and zones near a character, are read in each
//! step, as is anything that has changed lately. The rest take turns.

mod reading;
mod rota;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use foothold_sim::level::{BodyId, Zone, ZoneId};
use foothold_sim::{CharacterId, World};
use godot::classes::{AnimatableBody3D, Area3D};
use godot::prelude::*;

use reading::Layout;
pub use reading::read_zone;
use rota::Rota;

use super::{Leave, Simulation};
use crate::bindings::convert::{ToSim, is_same};
use crate::bindings::threads::lock;

/// How many metres past a character's reach a zone counts as near.
const NEAR: f64 = 1.0;
/// How many parents and how many far zones, of those that have been still, are read in a step.
const PARENT_TURNS: usize = 16;
const ZONE_TURNS: usize = 1;

/// What a node has told of since it was last read.
#[derive(Default)]
struct Change {
    /// Given if they or its shapes have changed.
    settings: Option<Zone>,
    is_teleport: bool,
}

/// How a zone's node tells of its changes, from any thread.
pub struct ZoneLink {
    node: InstanceId,
    changes: Arc<Mutex<BTreeMap<InstanceId, Change>>>,
}

impl ZoneLink {
    pub fn note_move(&self, is_teleport: bool) {
        lock(&self.changes).entry(self.node).or_default().is_teleport |= is_teleport;
    }

    pub fn note_edit(&self, settings: &Zone) {
        lock(&self.changes).entry(self.node).or_default().settings = Some(settings.clone());
    }
}

struct Entry {
    node: Gd<Area3D>,
    /// What its shape resources call when they are edited.
    on_edit: Callable,
    settings: Zone,
    layout: Layout,
    id: ZoneId,
    parent: Option<InstanceId>,
    /// The nearest body above it that a step may move.
    carrier: Option<(InstanceId, BodyId)>,
}

struct Parent {
    node: Gd<Node3D>,
    seen: Transform3D,
    zones: BTreeSet<InstanceId>,
}

#[derive(Default)]
pub(super) struct Zones {
    entries: BTreeMap<InstanceId, Entry>,
    nodes: BTreeMap<ZoneId, InstanceId>,
    parents: BTreeMap<InstanceId, Parent>,
    changes: Arc<Mutex<BTreeMap<InstanceId, Change>>>,
    zone_rota: Rota,
    parent_rota: Rota,
    /// The characters' nodes that have been put somewhere else since the zones were read.
    teleported: BTreeSet<InstanceId>,
    /// Kept for its capacity.
    due: Vec<InstanceId>,
}

/// How much a read looks at, beyond what nodes have told of and what is watched.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Moves,
    /// Also the zones that characters and props may meet in a step of this many seconds.
    Near(f64),
    All,
}

impl Zones {
    pub fn note_teleport(&mut self, character: InstanceId) {
        if !self.entries.is_empty() {
            self.teleported.insert(character);
        }
    }

    fn read(&mut self, world: &mut World, simulation: &Simulation, depth: Depth) {
        let (mut changes, mut due) = (std::mem::take(&mut *lock(&self.changes)), std::mem::take(&mut self.due));
        due.extend(changes.keys().filter_map(|node| self.entries.get(node)?.parent));
        self.parent_rota.next_round(
            &self.parents,
            if depth == Depth::All { usize::MAX } else { PARENT_TURNS },
            &mut due,
        );
        for id in due.drain(..) {
            let Some(parent) = self.parents.get_mut(&id) else { continue };
            let now = simulation.bodies.transform_of(&parent.node);
            if !is_same(&std::mem::replace(&mut parent.seen, now), &now) {
                self.parent_rota.watch(id);
                parent.zones.iter().for_each(|&zone| _ = changes.entry(zone).or_default());
            }
        }
        for (node, change) in changes {
            self.read_one(node, change, false, world, simulation);
        }
        match depth {
            Depth::Moves => {}
            Depth::All => due.extend(self.entries.keys()),
            Depth::Near(seconds) => {
                self.zone_rota.next_round(&self.entries, ZONE_TURNS, &mut due);
                for region in world.characters().map(|(_, it)| it.sweep(seconds)).chain(world.props.regions(seconds)) {
                    world.level.zones.near(&region.grown(NEAR), |id, _| due.extend(self.nodes.get(&id)));
                }
                due.sort_unstable();
                due.dedup();
            }
        }
        due.drain(..).for_each(|node| self.read_one(node, Change::default(), true, world, simulation));
        self.due = due;
        self.teleported.clear();
    }

    fn read_one(
        &mut self,
        node: InstanceId,
        change: Change,
        reads_layout: bool,
        world: &mut World,
        simulation: &Simulation,
    ) {
        let Some(entry) = self.entries.get_mut(&node) else { return };
        let id = entry.id;
        let (pose, zones) = (simulation.bodies.transform_of(&entry.node), &mut world.level.zones);
        let is_edited = change.settings.map(|settings| entry.settings = settings).is_some();
        if change.is_teleport || entry.carrier.is_some_and(|(carrier, _)| self.teleported.contains(&carrier)) {
            zones.remove(id).into_iter().for_each(|zone| zones.insert(id, Zone { pose: pose.to_sim(), ..zone }));
        }
        let layout = (is_edited || reads_layout).then(|| Layout::of(&entry.node));
        let Some(layout) = layout.filter(|layout| is_edited || *layout != entry.layout) else {
            return zones.move_to(id, pose.to_sim());
        };
        let offsets = |layout: &Layout| layout.shapes.iter().map(|it| it.1).collect::<Vec<_>>();
        if entry.layout.is_incomplete() {
            self.zone_rota.forget(node);
        }
        if layout.is_incomplete() {
            self.zone_rota.watch_always(node);
        } else if !is_edited && offsets(&layout) != offsets(&entry.layout) {
            self.zone_rota.watch(node);
        }
        for mut shape in layout.shapes.iter().map(|it| it.0.clone()) {
            if !shape.is_connected("changed", &entry.on_edit) {
                shape.connect("changed", &entry.on_edit);
            }
        }
        zones.insert(id, layout.build(&entry.settings, pose, |shape| simulation.shape_of(shape)));
        entry.layout = layout;
    }
}

impl Simulation {
    pub fn add_zone(&self, node: Gd<Area3D>, settings: &Zone, on_edit: Callable, leave: Leave) -> ZoneLink {
        let id = self.claim(&node.clone().upcast(), None, leave).cast();
        let (zones, key) = (&mut self.parts.borrow_mut().zones, node.instance_id());
        let parent = node.get_parent_node_3d();
        let mut above = std::iter::successors(parent.clone(), |node| node.get_parent_node_3d());
        let carrier = above.find_map(|node| node.try_cast::<AnimatableBody3D>().ok());
        let carrier = carrier.map(|body| (body.instance_id(), body.get_rid().to_sim()));
        let parent = parent.map(|node| {
            let (id, seen) = (node.instance_id(), node.get_global_transform());
            zones.parents.entry(id).or_insert(Parent { node, seen, zones: BTreeSet::new() }).zones.insert(key);
            carrier.inspect(|_| zones.parent_rota.watch_always(id));
            id
        });
        zones.nodes.insert(id, key);
        let entry = Entry { node, on_edit, settings: settings.clone(), layout: Layout::default(), id, parent, carrier };
        zones.entries.insert(key, entry);
        let link = ZoneLink { node: key, changes: zones.changes.clone() };
        link.note_edit(settings);
        link
    }

    pub fn remove_zone(&self, link: &ZoneLink) {
        self.with(|parts, world| {
            let zones = &mut parts.zones;
            let entry = zones.entries.remove(&link.node)?;
            zones.zone_rota.forget(link.node);
            if let Some((id, parent)) = entry.parent.and_then(|id| Some((id, zones.parents.get_mut(&id)?))) {
                parent.zones.remove(&link.node);
                if parent.zones.is_empty() {
                    zones.parents.remove(&id);
                    zones.parent_rota.forget(id);
                }
            }
            zones.nodes.remove(&entry.id);
            world.level.zones.remove(entry.id);
            Some(entry)
        });
    }

    pub fn zone_id(&self, node: InstanceId) -> Option<ZoneId> {
        Some(self.parts.borrow().zones.entries.get(&node)?.id)
    }

    /// The nodes of the zones that the last step left a character in.
    pub fn zones_round(&self, id: CharacterId) -> Vec<Gd<Area3D>> {
        let (zones, world) = (&self.parts.borrow().zones, self.world());
        let ids = world.character(id).map_or(&[][..], |character| character.zones());
        ids.iter().filter_map(|id| Some(zones.entries.get(zones.nodes.get(id)?)?.node.clone())).collect()
    }

    fn read_zones_to(&self, depth: Depth) {
        if !self.parts.borrow().zones.entries.is_empty() {
            self.with(|parts, world| parts.zones.read(world, self, depth));
        }
    }

    /// Makes the zones current for a step of `seconds`.
    pub fn read_zones(&self, seconds: f64) {
        self.read_zones_to(Depth::Near(seconds));
    }

    pub(super) fn read_all_zones(&self) {
        self.read_zones_to(Depth::All);
    }

    /// Takes the zones as they are after a step or a load. They did not travel there, so they meet nobody on the way.
    pub(super) fn settle_zones(&self) {
        self.read_zones_to(Depth::Moves);
        self.world_mut().level.zones.finish_step();
    }

    /// Ends a step's movement, once nodes show it: zones act, and fire their signals. Returns whether any fired.
    pub(super) fn cross_zones(&self, seconds: f64) -> bool {
        let has_teleports = !self.parts.borrow().zones.teleported.is_empty();
        self.read_zones_to(if has_teleports { Depth::Near(seconds) } else { Depth::Moves });
        let mut crossings = Vec::new();
        self.with(|parts, world| {
            world.sense_zones();
            for (id, character) in world.characters().take_while(|_| !parts.zones.nodes.is_empty()) {
                crossings.extend(character.crossings().iter().filter_map(|crossing| {
                    let zone = parts.zones.entries.get(parts.zones.nodes.get(&crossing.zone)?)?;
                    Some((zone.node.clone(), id, parts.actors.get(id)?.node.clone(), crossing.entered))
                }));
            }
        });
        let has_any = !crossings.is_empty();
        for (mut zone, id, character, entered) in crossings {
            // An earlier handler may have taken either away.
            if character.is_instance_valid()
                && character.is_inside_tree()
                && zone.is_instance_valid()
                && zone.is_inside_tree()
                && !zone.is_queued_for_deletion()
            {
                let signal = if entered { "character_entered" } else { "character_exited" };
                self.acting_for(id, || _ = zone.emit_signal(signal, vslice![character]));
            }
        }
        has_any
    }
}
