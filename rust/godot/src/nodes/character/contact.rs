//! `PlatformerContact`: what a character touched, or a cast met.

use foothold_sim::Contact;
use godot::prelude::*;

use crate::bindings::convert::ToEngine;
use crate::runtime::Simulation;

/// A point on a surface, from a [PlatformerCharacter]'s casts and contacts.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct PlatformerContact {
    /// The body, character, [GridMap] or CSG node. Null for a body with no node, and once it is freed.
    #[var(get, no_set)]
    body: PhantomVar<Option<Gd<Node3D>>>,
    /// Which of the body's shapes, as Godot's rays count them.
    #[var(no_set)]
    shape_index: i32,
    /// The global position on the surface.
    #[var(no_set)]
    point: Vector3,
    /// The direction out of the surface.
    #[var(no_set)]
    normal: Vector3,
    /// The velocity of the surface at [member point], in m/s.
    #[var(no_set)]
    velocity: Vector3,
    /// How many metres the cast went to reach it. 0 for a touch.
    #[var(no_set)]
    distance: f64,

    node: Option<InstanceId>,
    pub(super) contact: Contact,
}

#[godot_api]
impl PlatformerContact {
    #[func]
    fn get_body(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.node?).ok()
    }
}

impl PlatformerContact {
    pub fn of(simulation: &Simulation, contact: Contact) -> Gd<Self> {
        let node = match contact.character {
            Some(id) => simulation.character_node(id).map(Gd::upcast),
            None => simulation.node_of(contact.body),
        };
        Gd::from_object(Self {
            body: PhantomVar::default(),
            shape_index: simulation.shape_index(&contact),
            point: contact.point.to_engine(),
            normal: contact.normal.to_engine(),
            velocity: contact.velocity.to_engine(),
            distance: contact.distance,
            node: node.map(|node| node.instance_id()),
            contact,
        })
    }
}
