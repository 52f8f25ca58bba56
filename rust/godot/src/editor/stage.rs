//! The gravity that an edited scene will have in the game.

use std::cell::RefCell;
use std::rc::Rc;

use foothold_sim::glam::DVec3;
use foothold_sim::level::GravityField;
use godot::classes::Area3D;
use godot::prelude::*;

use crate::bindings::convert::ToSim;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::world::PlatformerWorld;
use crate::runtime::{preview_gravity_area, project_rules};

/// The nodes that set gravity and have been shown, in the order that they last entered the tree.
#[derive(Clone, Default)]
pub struct Stage {
    worlds: Rc<RefCell<Vec<Gd<PlatformerWorld>>>>,
    areas: Rc<RefCell<Vec<Gd<Area3D>>>>,
}

fn put_last<Class: GodotClass>(nodes: &RefCell<Vec<Gd<Class>>>, node: Gd<Class>) {
    let nodes = &mut *nodes.borrow_mut();
    nodes.retain(|other| other.is_instance_valid() && *other != node);
    nodes.push(node);
}

impl Stage {
    /// Keeps `node` if it is one that sets gravity.
    pub fn add(&self, node: Gd<Node3D>) {
        match_class! { node,
            world @ PlatformerWorld => put_last(&self.worlds, world),
            area @ Area3D => put_last(&self.areas, area),
        }
    }

    /// The up and the gravity, in m/s², that `character` or else a default one would have at `place`.
    pub fn pull(&self, character: Option<&Gd<PlatformerCharacter>>, place: &Node3D) -> (DVec3, f64) {
        let (worlds, space) = (self.worlds.borrow(), place.get_world_3d());
        let mut present = worlds.iter().filter(|world| world.is_instance_valid() && world.is_inside_tree());
        let host = present.rfind(|world| world.get_world_3d() == space);
        let gravity = host.map_or_else(project_rules, |host| host.bind().rules()).gravity;
        let (Some(character), Some(space)) = (character, space) else { return (DVec3::Y, gravity) };
        let (uses_areas, own) = character.bind().read(|it| (it.uses_gravity_areas(), it.own_up()));
        if !uses_areas {
            return (own, gravity);
        }
        let (areas, mut field) = (self.areas.borrow(), GravityField::default());
        let areas = areas.iter().filter(|it| it.is_instance_valid()).filter_map(|it| preview_gravity_area(it, &space));
        areas.zip(0..).for_each(|(area, id)| field.insert(id, area));
        let pull = field.at(place.get_global_position().to_sim(), character.get_collision_layer(), own * -gravity);
        (-pull.normalize_or(-own), pull.length())
    }
}
