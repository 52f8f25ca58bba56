//! The level: one station for each thing that a character can meet.

use foothold_sim::glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};
use foothold_sim::level::{
    Body, BodyId, BodyKind, Collider, GravityArea, GravitySource, OneWay, Shape, Zone, ZoneId, ZoneKind,
};
use foothold_sim::path::{Path, Route, Travel};
use foothold_sim::{Rules, World};

/// Where a character starts at each station.
pub const STATIONS: [DVec3; 18] = [
    dvec3(0.0, 0.0, 0.0),
    dvec3(-15.0, 0.0, -15.0), // Stairs and ramps.
    dvec3(0.0, 3.0, -15.0),   // A shaft.
    dvec3(15.0, 0.0, -15.0),  // Beams overhead.
    dvec3(-15.0, 2.0, 0.0),   // One-way shelves.
    dvec3(15.0, 0.0, 0.0),    // A press.
    dvec3(-15.0, 2.0, 15.0),  // Hills.
    dvec3(0.0, 2.0, 15.0),    // Boulders.
    dvec3(15.0, 2.0, 15.0),   // A turntable.
    dvec3(23.5, 1.0, 0.0),    // The pit.
    dvec3(7.0, 0.5, 7.0),     // A belt and a crate.
    dvec3(-7.0, 3.0, -7.0),   // A wedge.
    dvec3(7.0, 2.0, -8.0),    // A pool.
    dvec3(-19.0, 1.0, -7.0),  // A court with ledges and ladders.
    dvec3(7.0, 0.0, 20.0),    // A spring, in wind and on ice.
    dvec3(0.5, 19.2, 0.0),    // A planet, with a patch that pulls sideways.
    dvec3(0.5, 11.0, 0.0),    // Its underside.
    HEAP,
];

/// Where the props fall.
pub const HEAP: DVec3 = dvec3(-7.0, 0.0, -16.0);

/// The planet's middle.
const PLANET: DVec3 = dvec3(0.0, 16.0, 0.0);

/// The middle of the top of the ferry when it sets off. It is 4 m square.
pub const FERRY: DVec3 = dvec3(-7.0, 1.0, 7.0);

fn cuboid(size: DVec3) -> Shape {
    Shape::cuboid(size / 2.0).expect("a box")
}

fn at(shape: impl Into<Collider>, middle: DVec3) -> Body {
    Body::new(shape, DAffine3::from_translation(middle))
}

fn block(middle: DVec3, size: DVec3) -> Body {
    at(cuboid(size), middle)
}

fn slope(middle: DVec3, degrees: f64) -> Body {
    let pose = DAffine3::from_rotation_translation(DQuat::from_rotation_z(degrees.to_radians()), middle);
    Body::new(cuboid(dvec3(4.0, 0.2, 4.0)), pose)
}

fn hill(x: usize, z: usize) -> f32 {
    ((x * 7 + z * 13 + x * z) % 5) as f32 * 0.17
}

fn scenery() -> Vec<Body> {
    // The floor is tiles, so that there are seams whose two sides tie.
    let tile = |index: i32| dvec3(f64::from(index % 6) * 7.5 - 18.75, -0.5, f64::from(index / 6) * 7.5 - 18.75);
    let mut bodies: Vec<_> = (0..36).map(|index| block(tile(index), dvec3(7.5, 1.0, 7.5))).collect();
    for step in (0..5).map(f64::from) {
        bodies.push(block(dvec3(-14.0 + step * 0.4, step * 0.25, -15.0), dvec3(0.8, 0.5, 4.0)));
        bodies.push(block(dvec3(12.6 + step * 1.2, 2.4, -15.0), dvec3(0.25, 0.3, 8.0)));
    }
    bodies.extend([slope(dvec3(-17.5, 0.8, -15.0), -30.0), slope(dvec3(-15.0, 1.4, -19.0), 60.0)]);
    bodies.extend([slope(dvec3(-8.0, 2.0, -7.0), -65.0), slope(dvec3(-6.0, 2.0, -7.0), 65.0)]);
    for side in [-1.0, 1.0] {
        bodies.push(block(dvec3(side * 1.5, 4.0, -15.0), dvec3(0.5, 8.0, 5.0)));
        let shelf = Collider { one_way: Some(OneWay::default()), ..cuboid(dvec3(6.0, 0.1, 6.0)).into() };
        bodies.push(block(dvec3(side * 2.0 - 19.0, 1.2, -7.0), dvec3(1.5, 2.4, 4.0)));
        bodies.push(block(dvec3(-19.0, 1.2, side * 2.0 - 7.0), dvec3(2.5, 2.4, 1.0)));
        bodies.push(at(shelf, dvec3(-15.0, 1.4 + side * 0.5, 0.0)));
    }

    let heights = (0..81).map(|index| hill(index % 9, index / 9)).collect();
    bodies.push(at(Shape::height_map(9, 9, heights).expect("a height map"), dvec3(-17.0, 0.0, 15.0)));
    let corner = |x: usize, z: usize| vec3(x as f32, hill(z, x), z as f32);
    let cells = (0..36).map(|index| (index % 6, index / 6));
    let cell = |(x, z)| {
        let (near, far) = (corner(x + 1, z), corner(x, z + 1));
        [[corner(x, z), far, near], [near, far, corner(x + 1, z + 1)]]
    };
    bodies.push(at(Shape::mesh(cells.flat_map(cell).collect(), false).expect("a mesh"), dvec3(-14.0, 0.0, 12.0)));

    let rock = [Vec3::X * 1.5, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z * 1.2, vec3(0.2, 0.9, 0.1), vec3(-0.3, 0.8, 0.3)];
    let boulders = [Shape::hull(&rock), Shape::sphere(1.0), Shape::capsule(0.6, 2.0), Shape::cylinder(0.9, 0.8)];
    let places = [dvec3(0.0, 0.0, 15.0), dvec3(2.0, 0.0, 16.0), dvec3(-2.0, 0.5, 14.0), dvec3(0.5, 0.0, 12.5)];
    bodies.extend(boulders.into_iter().zip(places).map(|(shape, place)| at(shape.expect("a boulder"), place)));

    bodies.push(at(Shape::sphere(3.0).expect("a planet"), PLANET));
    bodies.push(slope(PLANET + dvec3(-1.5, 1.5, 0.0), 50.0));
    bodies.push(block(PLANET + dvec3(0.0, 0.0, 2.8), dvec3(1.0, 3.0, 2.0)));

    bodies.push(Body { surface_velocity: DVec3::X * 2.0, ..block(dvec3(7.0, 0.0, 7.0), dvec3(5.0, 0.2, 5.0)) });
    bodies.push(Body { kind: BodyKind::Rigid { mass: 20.0 }, ..block(dvec3(8.5, 0.6, 7.0), dvec3(1.0, 1.0, 3.0)) });
    bodies
}

fn zones() -> [Zone; 4] {
    let zone = |middle: DVec3, size: DVec3| Zone::new(cuboid(size), DAffine3::from_translation(middle));
    let mut spring = Zone { kind: ZoneKind::Spring { height: 3.0 }, ..zone(dvec3(8.0, 0.0, 20.0), DVec3::ONE) };
    spring.pose *= DAffine3::from_rotation_z(0.2);
    [
        Zone { kind: ZoneKind::Water, ..zone(dvec3(7.0, 1.25, -8.0), dvec3(6.0, 2.5, 6.0)) },
        Zone { kind: ZoneKind::Ladder, ..zone(dvec3(-19.0, 1.2, -8.25), dvec3(2.5, 2.4, 0.5)) },
        Zone { flow: DVec3::X, traction: 0.1, ..zone(dvec3(7.0, 2.0, 20.0), DVec3::splat(5.0)) },
        spring,
    ]
}

fn gravity_areas() -> [GravityArea; 2] {
    let (middle, sideways) = (DAffine3::from_translation(PLANET), GravitySource::Direction(DVec3::NEG_X));
    let inward = GravitySource::Point { center: DVec3::ZERO, unit_distance: 4.0 };
    let patch = middle * DAffine3::from_translation(dvec3(3.0, 3.0, 0.0));
    [
        GravityArea::new(Shape::sphere(8.0).expect("a sphere"), middle, inward),
        GravityArea { priority: 1, ..GravityArea::new(cuboid(dvec3(2.0, 2.0, 6.0)), patch, sideways) },
    ]
}

fn movers() -> [(Body, Vec<DVec3>, Travel); 3] {
    let eased = Travel { easing: 0.7, pause_seconds: 0.2, ..Travel::default() };
    let whirling = Travel { route: Route::Loop, spin_degrees: 50.0, bob_height: 0.3, ..Travel::default() };
    [
        (block(FERRY - DVec3::Y * 0.15, dvec3(4.0, 0.3, 4.0)), vec![dvec3(5.0, 1.0, 0.0)], Travel::default()),
        (block(dvec3(15.0, 2.8, 0.0), dvec3(7.0, 1.0, 7.0)), vec![dvec3(0.0, -1.2, 0.0)], eased),
        (block(dvec3(15.0, 0.5, 15.0), dvec3(6.0, 0.3, 6.0)), vec![DVec3::X, dvec3(0.0, 0.5, 1.0)], whirling),
    ]
}

/// The course with nobody on it. `shuffle` reorders a list of numbers, and so both the bodies' ids and their order.
pub fn build(mut shuffle: impl FnMut(&mut [usize])) -> World {
    let (mut world, mut bodies, movers) = (World::default(), scenery(), movers());
    world.set_rules(Rules { map_size: 52.0, kill_below_height: Some(-15.0), ..Rules::default() }).expect("rules");
    let first_mover = bodies.len();
    bodies.extend(movers.iter().map(|mover| mover.0.clone()));
    let [ids, order] = [(); 2].map(|()| {
        let mut numbers: Vec<_> = (0..bodies.len()).collect();
        shuffle(&mut numbers);
        numbers
    });
    let id = |index: usize| BodyId(ids[index] as u64 + 1);
    for index in order {
        world.level.insert(id(index), bodies[index].clone());
    }
    for (index, (body, waypoints, travel)) in movers.iter().enumerate() {
        world.add_platform(id(first_mover + index), Path::new(body.pose, waypoints, *travel).expect("a path"));
    }
    zones().into_iter().zip(0..).for_each(|(zone, id)| world.level.zones.insert(ZoneId(id), zone));
    gravity_areas().into_iter().zip(0..).for_each(|(area, id)| world.level.gravity.insert(id, area));
    world
}
