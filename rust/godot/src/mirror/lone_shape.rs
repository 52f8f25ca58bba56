//! One shape in the simulation's form, where there is no mirror.

use foothold_sim::level::Shape;
use godot::classes::{Shape3D, World3D};
use godot::prelude::*;

use super::physics::Physics;
use super::shape_data::ShapeData;

pub fn read(shape: &Gd<Shape3D>, world: &Gd<World3D>) -> Option<Shape> {
    ShapeData::read(&Physics::new(world), shape.get_rid()).build().ok()
}
