//! Keeps the simulation's level the same as the scene's colliders.

use std::collections::HashMap;

use foothold_sim::Aabb;
use foothold_sim::level::{Body, BodyId, Collider, Level, Shape};
use godot::classes::{BoxShape3D, CollisionShape3D, ConcavePolygonShape3D, PhysicsBody3D, Shape3D, World3D};
use godot::prelude::*;

use crate::character::PlatformerCharacter;
use crate::convert::ToSim;
use crate::one_way::OneWayShape3D;

pub struct Mirror {
    world: Gd<World3D>,
    tree: Gd<SceneTree>,
    bodies: HashMap<BodyId, Gd<PhysicsBody3D>>,
}

impl Mirror {
    pub fn new(world: &Gd<World3D>, tree: &Gd<SceneTree>) -> Self {
        Self { world: world.clone(), tree: tree.clone(), bodies: HashMap::new() }
    }

    pub fn sync(&mut self, level: &mut Level, _regions: &[Aabb]) {
        self.sync_all(level);
    }

    pub fn sync_all(&mut self, level: &mut Level) {
        self.bodies.retain(|&id, node| node.is_instance_valid() && node.is_inside_tree() || !level.remove(id));
        let Some(root) = self.tree.get_root() else { return };
        for node in root.find_children_ex("*").type_("PhysicsBody3D").owned(false).done().iter_shared() {
            let node = node.cast::<PhysicsBody3D>();
            if node.get_world_3d().as_ref() != Some(&self.world)
                || node.clone().try_cast::<PlatformerCharacter>().is_ok()
            {
                continue;
            }
            let (id, pose) = (node.get_rid().to_sim(), node.get_global_transform().to_sim());
            if self.bodies.insert(id, node.clone()).is_some() {
                level.move_to(id, pose);
                continue;
            }
            let holders = node
                .get_children()
                .iter_shared()
                .filter_map(|it| it.try_cast::<CollisionShape3D>().ok())
                .collect::<Vec<_>>();
            let colliders = holders.into_iter().filter_map(|holder| {
                let (shape, offset) = (self.shape_of(&holder.get_shape()?)?, holder.get_transform().to_sim());
                Some(Collider {
                    shape,
                    offset,
                    one_way: holder.try_cast::<OneWayShape3D>().ok().and_then(|it| it.bind().rule()),
                })
            });
            let (layers, loose) = (node.get_collision_layer(), node.is_class("RigidBody3D"));
            level.insert(id, Body { pose, colliders: colliders.collect(), layers, loose, ..Body::default() });
        }
    }

    pub fn node_of(&self, body: BodyId) -> Option<Gd<Node3D>> {
        self.bodies.get(&body).filter(|node| node.is_instance_valid()).map(|node| node.clone().upcast())
    }

    /// The simulation's form of a shape resource.
    pub fn shape_of(&mut self, shape: &Gd<Shape3D>) -> Option<Shape> {
        match_class! { shape.clone(),
            cuboid @ BoxShape3D => Shape::cuboid(cuboid.get_size().to_sim() * 0.5).ok(),
            mesh @ ConcavePolygonShape3D => {
                let faces = mesh.get_faces();
                let triangles = faces.as_slice().as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(|it| it.to_array().into()));
                Shape::mesh(triangles.collect(), mesh.is_backface_collision_enabled()).ok()
            },
            _ => None,
        }
    }
}
