//! The game's props: a heap of every shape, a seesaw and a raft.

use foothold_sim::glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};
use foothold_sim::level::{Body, BodyId, Collider, Material, Shape};
use foothold_sim::{Plane, Prop, PropId, PropSettings, World};

use crate::course::HEAP;

/// The ticks between two drops of the heap.
const DROP_TICKS: u64 = 700;
const COUNT: u64 = 14;

fn start(index: u64) -> DAffine3 {
    let (turn, column) = (index as f64, (index % 3) as f64);
    let place = match index {
        0 => return DAffine3::from_translation(HEAP + dvec3(0.0, 0.4, 2.0)),
        1 => dvec3(7.0, 3.0, -8.0),
        2 => dvec3(1.0, 21.0, 0.5),
        3 => crate::course::FERRY + dvec3(1.2, 1.0, 1.2),
        _ => HEAP + dvec3(column * 0.5 - 0.5, turn * 0.7 - 2.0, turn * 0.03),
    };
    DAffine3::from_rotation_translation(DQuat::from_scaled_axis(dvec3(turn, column, 0.3) * 0.1), place)
}

pub fn add_to(world: &mut World) {
    let cuboid = |half| Collider::from(Shape::cuboid(half).expect("a box"));
    let rock =
        [Vec3::X * 0.6, Vec3::NEG_X * 0.4, Vec3::Z * 0.5, Vec3::NEG_Z * 0.4, vec3(0.1, 0.5, 0.0), vec3(0.0, -0.3, 0.1)];
    let round = [Shape::sphere(0.4), Shape::capsule(0.25, 1.0), Shape::cylinder(0.4, 0.7), Shape::hull(&rock)];
    let handle = Collider { offset: DAffine3::from_translation(dvec3(0.4, 0.1, 0.2)), ..cuboid(dvec3(0.3, 0.1, 0.1)) };
    let mut kinds = vec![vec![cuboid(DVec3::splat(0.4))], vec![cuboid(dvec3(0.2, 0.3, 0.4)), handle]];
    kinds.extend(round.map(|shape| vec![shape.expect("a shape").into()]));
    for index in 0..COUNT {
        let plain = PropSettings { mass: 4.0 + index as f64 * 3.0, angular_damp: 1.0, ..PropSettings::default() };
        let (colliders, settings) = match index {
            0 => (vec![cuboid(dvec3(2.0, 0.1, 0.6))], PropSettings { hinge_axis: DVec3::Z, mass: 40.0, ..plain }),
            1 => (vec![cuboid(dvec3(0.8, 0.2, 0.8))], plain),
            _ => {
                let plane = if index == 6 { Plane::Side } else { Plane::Free };
                (kinds[index as usize % kinds.len()].clone(), PropSettings { plane, use_gravity_areas: true, ..plain })
            }
        };
        let (body, material) = (BodyId(2000 + index), Material { friction: 0.7, bounce: (index % 2) as f32 * 0.3 });
        world.level.insert(body, Body { colliders, material, ..Body::default() });
        let mut prop = Prop::at(start(index)).expect("a place");
        prop.set_settings(settings).expect("settings");
        world.props.add(body, prop);
    }
}

/// Drops the heap again, if that is due.
pub fn refresh(world: &mut World) {
    if world.tick() % DROP_TICKS == DROP_TICKS - 1 {
        for index in 0..COUNT {
            world.props.get_mut(PropId(index)).into_iter().for_each(|it| it.set_pose(start(index)).expect("a place"));
        }
    }
}
