//! A small plain level, on which the fixtures that must keep playing alike were recorded.

use foothold_reach::{Hazard, Options, Survey};
use foothold_sim::glam::{DAffine3, DVec3, dvec3};
use foothold_sim::level::{Body, BodyId, Shape, Zone, ZoneId, ZoneKind};
use foothold_sim::path::{Path, Travel};
use foothold_sim::ready::{Climb, Glide};
use foothold_sim::{Character, Movement, World};

use crate::STEP;

/// A place on the ledge, which takes a jump to reach.
pub const LEDGE: DVec3 = dvec3(5.5, 1.0, 0.0);

/// A floor, a ledge and a moving platform, with one character at the origin.
pub fn world() -> World {
    let mut world = World::default();
    let boxes = [(dvec3(0.0, -0.5, 0.0), 3.0), (LEDGE - DVec3::Y * 0.5, 1.0), (dvec3(-5.0, -0.5, 0.0), 1.0)];
    for ((middle, half), id) in boxes.into_iter().zip(1..) {
        let shape = Shape::cuboid(dvec3(half, 0.5, half)).expect("a box");
        world.level.insert(BodyId(id), Body::new(shape, DAffine3::from_translation(middle)));
    }
    let path = Path::new(DAffine3::from_translation(boxes[2].0), &[DVec3::Z * 2.0], Travel::default());
    world.add_platform(BodyId(3), path.expect("a path"));
    let mut character = Character::default();
    let movement = Movement { air_jumps: 1, release_gravity_scale: 2.0, dash_speed: 8.0, ..Movement::default() };
    character.set_movement(movement).expect("settings");
    world.add(character);
    world
}

/// A place that takes the spring of [`add_ways`] to reach.
pub const PERCH: DVec3 = dvec3(0.0, 5.0, 4.0);

/// Adds a spring, a ladder, a perch and two moves, which no fixture has.
pub fn add_ways(world: &mut World) {
    let shape = || Shape::cuboid(DVec3::splat(0.5)).expect("a box");
    world.level.insert(BodyId(4), Body::new(shape(), DAffine3::from_translation(PERCH - DVec3::Y * 0.5)));
    let zones = [(ZoneKind::Spring { height: 6.0 }, dvec3(0.0, -0.3, 2.0)), (ZoneKind::Ladder, dvec3(2.5, 0.5, 2.0))];
    for ((kind, middle), id) in zones.into_iter().zip(0..) {
        world.level.zones.insert(ZoneId(id), Zone { kind, ..Zone::new(shape(), DAffine3::from_translation(middle)) });
    }
    for (_, character) in world.characters_mut() {
        character.moves.add("climb", Climb::default()).expect("a move");
        character.moves.add("glide", Glide::default()).expect("a move");
    }
}

pub fn survey(world: &World) -> Survey {
    let hazard = Hazard { pose: DAffine3::from_translation(dvec3(0.0, 0.0, -2.5)), half: DVec3::splat(0.4) };
    let (_, character) = world.characters().next().expect("a character");
    Survey::new(world, character, STEP, Options { cell_size: 1.5, bounds: None }, vec![hazard])
}
