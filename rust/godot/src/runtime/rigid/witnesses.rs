//! Joints and soft bodies, which can tell a static body from a kinematic one and are not in the level.

use std::collections::BTreeMap;

use foothold_sim::{Aabb, Character};
use godot::classes::{Joint3D, PhysicsBody3D, PhysicsServer3D, SoftBody3D};
use godot::prelude::*;

use crate::bindings::convert::ToSim;
use crate::mirror::Mirror;

/// How many known joints are read again in each tick. Godot tells nobody when a joint is given another body.
const JOINT_TURNS: usize = 16;
/// How near a character comes to a soft body, in metres, before it is made ready to push it.
const SOFT_BODY_GAP: f64 = 1.0;

enum Witness {
    Joint([Option<Rid>; 2]),
    SoftBody(Aabb),
}

#[derive(Default)]
pub(in crate::runtime) struct Witnesses {
    known: BTreeMap<InstanceId, Witness>,
    /// The place among them of the first joint to be read in the next tick.
    turn: usize,
    /// In order.
    jointed: Vec<Rid>,
    soft_bodies: Vec<Aabb>,
}

impl Witnesses {
    pub(super) fn update(&mut self, mirror: &Mirror) {
        let nodes = mirror.joints_and_soft_bodies();
        if nodes.is_empty() && self.known.is_empty() {
            return;
        }
        self.known.retain(|id, _| nodes.contains(id));
        let turns = self.turn..self.turn + JOINT_TURNS;
        self.turn = if turns.end < nodes.len() { turns.end } else { 0 };
        for (index, &id) in nodes.iter().enumerate() {
            if turns.contains(&index) || !matches!(self.known.get(&id), Some(Witness::Joint(_))) {
                self.known.extend(read(id).map(|witness| (id, witness)));
            }
        }
        self.jointed.clear();
        self.soft_bodies.clear();
        for witness in self.known.values() {
            match witness {
                Witness::Joint(bodies) => self.jointed.extend(bodies.iter().flatten()),
                Witness::SoftBody(bounds) => self.soft_bodies.push(*bounds),
            }
        }
        self.jointed.sort_unstable();
    }

    /// Whether a joint holds the character's `body`, or a soft body is near it.
    #[inline(always)]
    pub(super) fn watch(&self, body: Rid, character: &Character) -> bool {
        !self.known.is_empty()
            && (self.jointed.binary_search(&body).is_ok()
                || self.soft_bodies.iter().any(|bounds| bounds.intersects(&character.bounds())))
    }
}

fn read(id: InstanceId) -> Option<Witness> {
    match Gd::<Node>::try_from_instance_id(id).ok()?.try_cast::<Joint3D>() {
        Ok(joint) => {
            Some(Witness::Joint([joint.get_node_a(), joint.get_node_b()].map(|path| {
                joint.get_node_or_null(&path)?.try_cast::<PhysicsBody3D>().ok().map(|body| body.get_rid())
            })))
        }
        Err(node) => {
            let (server, node) = (PhysicsServer3D::singleton(), node.try_cast::<SoftBody3D>().ok()?);
            // Jolt logs an error for a body that is in no space, as one without a mesh is.
            let is_in_space =
                node.get_mesh().is_some() && server.soft_body_get_space(node.get_physics_rid()).is_valid();
            let bounds =
                if is_in_space { server.soft_body_get_bounds(node.get_physics_rid()) } else { Default::default() };
            Some(Witness::SoftBody(Aabb::new(bounds.position.to_sim(), bounds.end().to_sim()).grown(SOFT_BODY_GAP)))
        }
    }
}
