//! Keeps props' nodes and their simulated selves the same.

use std::collections::BTreeSet;

use foothold_sim::glam::DVec3;
use foothold_sim::{IdMap, Prop, PropEvent, PropId, PropSettings, World};
use godot::classes::AnimatableBody3D;
use godot::prelude::*;

use super::bodies::{Bodies, Handle, Placement};
use super::driven::has_plain_parent;
use super::rigid::Mode;
use super::{Activity, Leave, Simulation};
use crate::bindings::convert::{ToEngine, ToSim, is_same};

/// A game that moves a prop farther than this, in metres, has teleported it.
const CUT_DISTANCE: f32 = 1.0;

/// What is read in each step comes first, to share a cache line.
#[repr(C)]
struct PropNode {
    /// The node's global transform when it was last read or written. Any other was set by the game.
    seen: Transform3D,
    mask: u32,
    handle: Handle,
    node: Gd<AnimatableBody3D>,
    /// Added to where it is drawn, while a room's correction is smoothed over.
    glide: DVec3,
    has_plain_parent: bool,
    cut: bool,
}

#[derive(Default)]
pub(super) struct PropNodes {
    all: IdMap<PropId, PropNode>,
    /// Those that do not always take part.
    idle: IdMap<PropId, Activity>,
    /// Those under a body that a step may move. They are written each time, since they do not move with it.
    carried: BTreeSet<PropId>,
}

impl PropNode {
    /// Godot tells of a move only after the step, so even a sleeping prop is read.
    #[inline(always)]
    fn read(&mut self, id: PropId, world: &mut World, bodies: &Bodies) {
        if let Some((now, mask)) = bodies.read_prop(&self.handle)
            && (!is_same(&now, &self.seen) || mask != self.mask)
        {
            world.props.get_mut(id).into_iter().for_each(|prop| self.take(now, mask, prop));
        }
    }

    #[cold]
    fn take(&mut self, now: Transform3D, mask: u32, prop: &mut Prop) {
        let _checked_before = prop.set_settings(PropSettings { mask, ..*prop.settings() });
        let position = if now.origin == self.seen.origin { prop.state().position } else { now.origin.to_sim() };
        let result = match now.basis == self.seen.basis {
            true if now.origin == self.seen.origin => Ok(()),
            true => prop.set_position(position),
            false => prop.set_pose(foothold_sim::glam::DAffine3 { translation: position, ..now.to_sim() }),
        };
        if let Err(error) = result {
            godot_error!("PlatformerProp {}: {error}", self.node.get_path());
        }
        self.cut |= now.origin.distance_to(self.seen.origin) > CUT_DISTANCE;
        (self.seen, self.mask, self.has_plain_parent) = (now, mask, has_plain_parent(&self.node));
    }

    fn placement(&mut self, prop: &Prop) -> Placement {
        let mut pose = prop.pose();
        pose.translation += self.glide;
        let (drawn, cut, exact) = (pose.to_engine(), std::mem::take(&mut self.cut), self.has_plain_parent);
        Placement { node: self.handle, drawn, solid: drawn, cut, mode: Some(Mode::Kinematic), exact }
    }
}

impl PropNodes {
    pub fn read(&mut self, world: &mut World, bodies: &Bodies) {
        self.all.iter_mut().for_each(|(id, node)| node.read(id, world, bodies));
    }

    pub fn any_runs(&self) -> bool {
        self.idle.len() < self.all.len()
    }

    pub fn pause(&self, world: &mut World, sits_out: impl Fn(Activity) -> bool) {
        self.idle.iter().for_each(|(id, &activity)| set_paused(world, id, sits_out(activity)));
    }
}

fn set_paused(world: &mut World, id: PropId, is_paused: bool) {
    if world.props.get(id).is_some_and(|prop| prop.is_paused != is_paused) {
        world.props.get_mut(id).into_iter().for_each(|prop| prop.is_paused = is_paused);
    }
}

impl Simulation {
    /// `seen` is where the node was when `prop` was last in a world.
    pub fn add_prop(&self, node: Gd<AnimatableBody3D>, mut prop: Prop, seen: Transform3D, leave: Leave) -> PropId {
        let id = self.claim(&node.clone().upcast(), None, leave).cast();
        let (mut handle, activity) = (Handle::of(&node), Activity::of(&node));
        if self.mirror().is_jolt() && !self.mirror().is_threaded() {
            handle.take_direct_state();
        }
        let mut above = std::iter::successors(node.get_parent_node_3d(), |node| node.get_parent_node_3d());
        let is_carried = above.any(|node| node.is_class("AnimatableBody3D"));
        let (now, mask) = (node.get_global_transform(), node.get_collision_mask());
        let mut node = PropNode { seen, mask, handle, node, glide: DVec3::ZERO, has_plain_parent: false, cut: false };
        node.take(now, mask, &mut prop);
        node.cut = false;
        let id = self.with(|parts, world| {
            let id = world.props.add_as(Some(id), handle.rid.to_sim(), prop);
            parts.props.all.insert(id, node);
            parts.props.carried.extend(is_carried.then_some(id));
            id
        });
        self.set_prop_activity(id, activity);
        id
    }

    /// Returns it, and where its node was.
    pub fn remove_prop(&self, id: PropId) -> Option<(Prop, Transform3D)> {
        self.with(|parts, world| {
            parts.props.idle.remove(id);
            parts.props.carried.remove(&id);
            world.props.remove(id).zip(parts.props.all.remove(id).map(|node| node.seen))
        })
    }

    pub fn set_prop_activity(&self, id: PropId, activity: Activity) {
        self.with(|parts, world| {
            let idle = &mut parts.props.idle;
            _ = if activity == Activity::Running { idle.remove(id) } else { idle.insert(id, activity) };
            set_paused(world, id, false);
        });
    }

    /// Takes what the game has changed on one prop's node.
    pub fn read_prop(&self, id: PropId) {
        self.with(|parts, world| parts.props.all.get_mut(id).map(|node| node.read(id, world, &self.bodies)));
    }

    pub fn prop_node(&self, id: PropId) -> Option<Gd<AnimatableBody3D>> {
        Some(self.parts.borrow().props.all.get(id)?.node.clone())
    }

    pub fn set_prop_glide(&self, id: PropId, glide: DVec3) {
        self.with(|parts, world| world.props.get_mut(id).and(parts.props.all.get_mut(id)).map(|it| it.glide = glide));
    }

    pub fn end_prop_glides(&self) {
        let gliding = |(id, node): (PropId, &PropNode)| (node.glide != DVec3::ZERO).then_some(id);
        let ids: Vec<_> = self.parts.borrow().props.all.iter().filter_map(gliding).collect();
        ids.into_iter().for_each(|id| self.set_prop_glide(id, DVec3::ZERO));
    }

    pub(super) fn show_props(&self) {
        let placements: Vec<_> = self.with(|parts, world| {
            let (moved, PropNodes { all, carried, .. }) = (world.props.take_moved(), &mut parts.props);
            let ids = moved.difference(carried).chain(&*carried);
            ids.filter_map(|&id| Some((id, all.get_mut(id)?.placement(world.props.get(id)?)))).collect()
        });
        for (id, placement) in placements {
            let seen = self.bodies.place(&placement);
            if let Some((node, seen)) = self.parts.borrow_mut().props.all.get_mut(id).zip(seen) {
                node.seen = seen;
            }
        }
    }

    /// Fires the signals of the step's events. Returns whether any script heard them.
    pub(super) fn announce_props(&self) -> bool {
        let (events, mut is_heard) = (self.world().props.events().to_vec(), false);
        for (id, event) in events {
            let signal = if event == PropEvent::FellOut { &self.names.fell_out } else { &self.names.struck };
            // An earlier handler may have taken it away.
            let Some(mut node) = self.prop_node(id).filter(|it| it.has_connections(signal)) else { continue };
            let arguments = match event {
                PropEvent::Struck { body, speed } => vec![self.node_of(body).to_variant(), speed.to_variant()],
                PropEvent::FellOut => Vec::new(),
            };
            self.acting_for(foothold_sim::EntityId::of(id).cast(), || _ = node.emit_signal(signal, &arguments));
            is_heard = true;
        }
        is_heard
    }
}
