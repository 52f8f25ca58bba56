//! Props against the level, zones and each other, with computed answers.

use foothold_sim::glam::Vec3;
use foothold_sim::level::{GravityArea, GravitySource, Material, Zone, ZoneKind};
use foothold_sim::path::{Path, Travel};
use foothold_sim::{Prop, PropEvent, PropId, PropSettings};

use crate::scene::*;

pub fn cube(side: f64) -> Shape {
    Shape::cuboid(DVec3::splat(side * 0.5)).unwrap()
}

impl Scene {
    /// A floor at height zero, and nobody on it.
    pub fn yard() -> Self {
        let mut scene = Self::flat();
        scene.settle(dvec3(150.0, 0.0, 150.0));
        scene
    }

    pub fn prop(&mut self, shape: Shape, at: DVec3, change: impl FnOnce(&mut PropSettings)) -> PropId {
        let (pose, mut settings) = (DAffine3::from_translation(at), PropSettings::default());
        let (body, mut prop) = (self.add(shape, pose), Prop::at(pose).unwrap());
        change(&mut settings);
        prop.set_settings(settings).unwrap();
        self.world.props.add(body, prop)
    }

    pub fn the(&self, id: PropId) -> &Prop {
        self.world.props.get(id).unwrap()
    }

    pub fn edit(&mut self, id: PropId) -> &mut Prop {
        self.world.props.get_mut(id).unwrap()
    }

    pub fn place_of(&self, id: PropId) -> DVec3 {
        self.the(id).state().position
    }

    /// Where it is after each of `ticks`.
    pub fn follow(&mut self, id: PropId, ticks: usize) -> Vec<DVec3> {
        (0..ticks).map(|_| (self.run(1), self.place_of(id)).1).collect()
    }

    fn set_material(&mut self, body: BodyId, friction: f32, bounce: f32) {
        let changed = Body { material: Material { friction, bounce }, ..self.world.level.body(body).unwrap().clone() };
        self.world.level.insert(body, changed);
    }
}

/// Each with the height of its centre at rest.
pub fn shapes() -> [(Shape, f64); 5] {
    let corners = (0..12_u8).map(|it| {
        let (sin, cos) = (f32::from(it / 2) * 60.0).to_radians().sin_cos();
        Vec3::new(sin * 0.5, f32::from(it % 2) * 0.6 - 0.3, cos * 0.5)
    });
    let hull = Shape::hull(&Vec::from_iter(corners));
    [
        (Ok(cube(1.0)), 0.5),
        (Shape::sphere(0.4), 0.4),
        (Shape::capsule(0.3, 0.6), 0.3),
        (Shape::cylinder(0.5, 0.8), 0.4),
        (hull, 0.3),
    ]
    .map(|(shape, height)| (shape.unwrap(), height))
}

fn floors() -> [Scene; 4] {
    let [mut mesh, mut tiles, mut plane] = [(); 3].map(|()| Scene::empty());
    mesh.profile(&Vec::from_iter((-20..60).map(|x| [f64::from(x) * 0.5, 0.0])));
    for (x, z) in (-5..30).flat_map(|x| (-2..2).map(move |z| (f64::from(x), f64::from(z)))) {
        tiles.block(dvec3(x, -1.0, z), dvec3(x + 1.0, 0.0, z + 1.0));
    }
    plane.add(Shape::half_space(DVec3::Y, 0.0).unwrap(), DAffine3::IDENTITY);
    [Scene::yard(), mesh, tiles, plane].map(|mut scene| (scene.settle(DVec3::NEG_X * 4.0), scene).1)
}

#[test]
fn every_shape_lands_on_every_floor_and_sleeps() {
    for (index, (shape, height)) in shapes().into_iter().enumerate() {
        for (floor, mut scene) in floors().into_iter().enumerate() {
            let id = scene.prop(shape.clone(), dvec3(0.1, 3.0, 0.2), |_| {});
            let lowest = scene.follow(id, 150).iter().map(|it| it.y).fold(f64::MAX, f64::min);
            let what = format!("shape {index} on floor {floor}: {:?}", scene.the(id).state());
            assert!(scene.place_of(id).distance(dvec3(0.1, height, 0.2)) < 0.01 && scene.the(id).is_asleep(), "{what}");
            assert!(lowest > height - 0.02, "{what}: it sank to {lowest}");
        }
    }
}

#[test]
fn a_crate_slides_over_seams_as_far_as_friction_lets_it() {
    for (floor, mut scene) in floors().into_iter().enumerate() {
        let id = scene.prop(cube(1.0), dvec3(0.0, 0.5, 0.03), |it| it.linear_damp = 0.0);
        scene.set_material(scene.the(id).body(), 0.25, 0.0);
        scene.edit(id).set_velocity(DVec3::X * 7.0).unwrap();
        assert!(scene.follow(id, 220).iter().all(|it| (it.y - 0.5).abs() < 0.01 && it.z.abs() < 0.1), "floor {floor}");
        assert_near(scene.place_of(id).x, 49.0 / (2.0 * 0.25 * 9.8), 0.2, format_args!("floor {floor}"));
    }
}

#[test]
fn a_ball_bounces_by_its_material_and_strikes_once_each_time() {
    for drop in [1.0, 2.07, 5.3] {
        let mut scene = Scene::yard();
        let id = scene.prop(Shape::sphere(0.5).unwrap(), DVec3::Y * (drop + 0.5), |it| it.linear_damp = 0.0);
        scene.set_material(scene.the(id).body(), 1.0, 0.8);
        let (mut strikes, mut apex) = (Vec::new(), 0.0_f64);
        for _ in 0..((2.0 * drop / 9.8).sqrt() * 60.0 * 2.2) as usize {
            scene.run(1);
            strikes.extend(scene.world.props.events().iter().map(|it| it.1));
            apex = if strikes.is_empty() { 0.0 } else { apex.max(scene.place_of(id).y - 0.5) };
        }
        let [PropEvent::Struck { body: BodyId(1), speed }] = strikes[..] else { panic!("{strikes:?}") };
        assert_near(speed, (2.0 * 9.8 * drop).sqrt(), 0.3, "the speed");
        assert_near(apex, drop * 0.64, drop * 0.04 + 0.06, format_args!("the bounce from {drop}"));
    }
}

#[test]
fn a_tall_stack_stands_sleeps_and_falls_when_its_floor_goes() {
    for mass_ratio in [1.0, 1.4] {
        let mut scene = Scene::yard();
        let shelf = scene.block(dvec3(-2.0, 2.0, -2.0), dvec3(2.0, 3.0, 2.0));
        let mass = |level| 10.0 * f64::powi(mass_ratio, level);
        let stack = Vec::from_iter(
            (0..8).map(|it| scene.prop(cube(1.0), DVec3::Y * (3.5 + f64::from(it)), |s| s.mass = mass(it))),
        );
        scene.run(400);
        assert!(stack.iter().all(|&id| scene.the(id).is_asleep()), "{mass_ratio}: {:?}", scene.the(stack[7]).state());
        assert!(scene.place_of(stack[7]).distance(DVec3::Y * 10.5) < 0.08, "{}", scene.place_of(stack[7]));
        scene.world.level.remove(shelf);
        scene.run(1);
        assert!(stack.iter().all(|&id| scene.the(id).velocity().y < -0.05), "all wake in one step");
    }
}

#[test]
fn a_sleeper_wakes_for_whatever_would_move_it() {
    type Change = fn(&mut Scene, [PropId; 2]);
    let changes: [Change; 8] = [
        |scene, _| scene.world.level.set_layers(BodyId(1), 2),
        |scene, _| scene.shift(BodyId(1), DVec3::NEG_Y * 0.5),
        |scene, _| scene.world.level.set_surface_motion(BodyId(1), DVec3::X, DVec3::ZERO),
        |scene, _| _ = scene.zone(DVec3::splat(-9.0), DVec3::splat(9.0), |it| it.kind = ZoneKind::Water),
        |scene, [under, _]| {
            let body = scene.world.props.remove(under).unwrap().body();
            scene.world.level.remove(body);
        },
        |scene, [under, _]| scene.edit(under).set_position(DVec3::splat(5.0)).unwrap(),
        |scene, [_, top]| {
            scene.edit(top).set_settings(PropSettings { gravity_scale: -1.0, ..Default::default() }).unwrap()
        },
        |scene, [under, top]| {
            let (under, top) = (scene.the(under).body(), scene.the(top).body());
            scene.world.props.set_exceptions([(under, vec![top]), (top, vec![under])].into());
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut scene = Scene::yard();
        let pair = [0.5, 1.5].map(|y| scene.prop(cube(1.0), DVec3::Y * y, |_| {}));
        scene.run(200);
        assert!(scene.the(pair[1]).is_asleep());
        change(&mut scene, pair);
        scene.run(30);
        assert!(scene.place_of(pair[1]).distance(DVec3::Y * 1.5) > 0.2, "change {index}");
    }
}

#[test]
fn a_fast_prop_passes_through_no_wall_and_no_other_prop() {
    for (index, (shape, _)) in shapes().into_iter().chain([(cube(0.1), 0.0)]).enumerate() {
        for (wall, speed) in (0..3).flat_map(|wall| [(wall, 30.0), (wall, 300.0)]) {
            let mut scene = Scene::yard();
            match wall {
                0 => _ = scene.block(dvec3(7.0, 0.0, -9.0), dvec3(7.02, 9.0, 9.0)),
                1 => _ = scene.profile(&[[7.0, 0.0], [7.0, 9.0]]),
                _ => {
                    _ = scene.prop(Shape::cuboid(dvec3(0.02, 4.0, 9.0)).unwrap(), dvec3(7.0, 4.0, 0.0), |it| {
                        (it.mass, it.lock_rotation) = (1e5, true);
                    })
                }
            }
            let id = scene.prop(shape.clone(), dvec3(0.0, 3.0, 0.1), |_| {});
            scene.edit(id).set_velocity(DVec3::X * speed).unwrap();
            scene.edit(id).set_spin(DVec3::ONE * 5.0).unwrap();
            let farthest = scene.follow(id, 30).iter().map(|it| it.x).fold(0.0, f64::max);
            assert!((6.0..7.02).contains(&farthest), "shape {index}, wall {wall}, {speed} m/s: {farthest}");
        }
    }
}

#[test]
fn one_that_is_struck_hard_is_not_sent_through_a_wall() {
    let mut scene = Scene::yard();
    scene.profile(&[[4.0, 0.0], [4.0, 9.0]]);
    let target = scene.prop(cube(0.4), dvec3(3.2, 0.2, 0.0), |it| it.mass = 1.0);
    scene.run(60);
    let hammer = scene.prop(cube(0.4), dvec3(0.0, 0.22, 0.0), |it| it.mass = 3.0);
    scene.edit(hammer).set_velocity(DVec3::X * 90.0).unwrap();
    assert!(scene.follow(target, 60).iter().all(|it| it.x < 4.0));
}

#[test]
fn a_platform_carries_a_prop_and_sweeps_a_sleeper_aside() {
    let mut scene = Scene::yard();
    let deck = scene.block(dvec3(-2.0, 0.1, -2.0), dvec3(2.0, 1.0, 2.0));
    let travel = Travel { speed: 2.0, easing: 1.0, ..Travel::default() };
    scene.world.add_platform(deck, Path::new(scene.pose(deck), &[DVec3::X * 10.0], travel).unwrap());
    let [rider, sleeper] = [dvec3(0.0, 1.5, 1.0), dvec3(8.0, 0.5, 0.0)].map(|at| scene.prop(cube(1.0), at, |_| {}));
    scene.run(90);
    assert!(scene.the(sleeper).is_asleep());
    scene.run(210);
    assert!(scene.place_of(rider).distance(dvec3(10.0, 1.5, 1.0)) < 0.05, "{}", scene.place_of(rider));
    assert!(scene.place_of(sleeper).x > 12.45, "{}", scene.place_of(sleeper));

    let mut scene = Scene::yard();
    let table = scene.block(dvec3(-3.0, 0.1, -3.0), dvec3(3.0, 1.0, 3.0));
    scene
        .world
        .add_platform(table, Path::new(scene.pose(table), &[], Travel { spin_degrees: 30.0, ..travel }).unwrap());
    let rider = scene.prop(cube(1.0), dvec3(2.0, 1.5, 0.0), |_| {});
    scene.run(360);
    assert!(scene.place_of(rider).distance(dvec3(-2.0, 1.5, 0.0)) < 0.15, "{}", scene.place_of(rider));
}

#[test]
fn a_one_way_lets_a_prop_up_and_holds_it() {
    let mut scene = Scene::yard();
    scene.one_way(dvec3(-2.0, 1.8, -2.0), dvec3(2.0, 2.0, 2.0));
    let id = scene.prop(cube(1.0), DVec3::Y * 0.5, |_| {});
    scene.edit(id).apply_impulse(DVec3::Y * 80.0, DVec3::ZERO).unwrap();
    scene.run(200);
    assert!(scene.place_of(id).distance(DVec3::Y * 2.5) < 0.01, "{}", scene.place_of(id));
}

#[test]
fn it_floats_unless_it_is_denser_than_water_and_goes_with_the_flow() {
    for (mass, height) in [(0.5, 5.15), (10.0, 5.15), (600.0, 4.9), (1500.0, 0.5)] {
        for rate in [20.0, 60.0] {
            let mut scene = Scene::yard();
            scene.seconds = 1.0 / rate;
            let pool = scene.zone(dvec3(-50.0, 0.0, -50.0), dvec3(50.0, 5.0, 50.0), |it| it.kind = ZoneKind::Water);
            let id = scene.prop(cube(1.0), DVec3::Y * 2.0, |it| it.mass = mass);
            scene.edit(id).set_spin(DVec3::X).unwrap();
            let highest = scene.follow(id, rate as usize * 20).iter().map(|it| it.y).fold(0.0, f64::max);
            assert!(highest < 6.2 && scene.the(id).is_asleep(), "{mass} kg: {highest}, {:?}", scene.the(id).state());
            assert_near(scene.place_of(id).y, height, 0.04, format_args!("{mass} kg"));
            let zones = &mut scene.world.level.zones;
            zones.insert(pool, Zone { flow: DVec3::Z, ..zones.get(pool).unwrap().clone() });
            scene.run(rate as usize * 3);
            assert!(mass > 1000.0 || scene.the(id).velocity().z > 0.9);
        }
    }
}

#[test]
fn springs_wind_and_ice_act_on_it() {
    let run = |change: fn(&mut Zone), velocity: DVec3| {
        let mut scene = Scene::yard();
        scene.zone(dvec3(-1.0, 0.0, -50.0), dvec3(1.0, 0.3, 50.0), change);
        let id = scene.prop(cube(1.0), DVec3::Y * 0.5, |it| (it.linear_damp, it.lock_rotation) = (0.0, true));
        scene.edit(id).set_velocity(velocity).unwrap();
        scene.follow(id, 90).into_iter().fold(DVec3::ZERO, DVec3::max)
    };
    assert_near(run(|it| it.kind = ZoneKind::Spring { height: 3.0 }, DVec3::ZERO).y, 3.5, 0.4, "a spring");
    assert_near(run(|it| it.traction = 0.1, DVec3::Z).z, 1.0 / (2.0 * 0.98), 0.05, "ice");
    assert!(run(|it| it.flow = DVec3::Z * 10.0, DVec3::ZERO).z > 3.0);
    assert!(run(|it| (it.flow, it.mask) = (DVec3::Z * 10.0, 2), DVec3::ZERO).z < 0.01);
}

#[test]
fn it_follows_gravity_areas_when_asked_and_stops_under_the_kill_height() {
    let mut scene = Scene::empty();
    scene.world.set_rules(Rules { kill_below_height: Some(-20.0), ..Rules::default() }).unwrap();
    scene.add(Shape::sphere(5.0).unwrap(), DAffine3::from_translation(DVec3::X * 50.0));
    let inward = GravitySource::Point { center: DVec3::ZERO, unit_distance: 0.0 };
    scene.world.level.gravity.insert(0, GravityArea::new(Shape::sphere(20.0).unwrap(), scene.pose(BodyId(1)), inward));
    let [asked, plain] = [(42.0, true), (58.0, false)]
        .map(|(x, uses)| scene.prop(cube(1.0), DVec3::X * x, |it| it.use_gravity_areas = uses));
    let falls = (0..300)
        .filter(|_| (scene.run(1), scene.world.props.events().contains(&(plain, PropEvent::FellOut))).1)
        .count();
    assert!(scene.place_of(asked).distance(DVec3::X * 44.5) < 0.02, "{}", scene.place_of(asked));
    assert!(falls == 1 && scene.the(plain).is_asleep() && scene.place_of(plain).y > -21.0);
}

#[test]
fn the_side_plane_a_lock_and_a_hinge_hold() {
    let mut scene = Scene::yard();
    scene.ramp(20.0, DVec3::X * 3.0);
    let side = scene.prop(cube(1.0), dvec3(0.0, 2.0, 0.25), |it| it.plane = Plane::Side);
    let block = scene.prop(cube(1.0), dvec3(0.0, 2.0, 9.0), |it| it.lock_rotation = true);
    // A door whose bottom is in the floor, hinged at its edge.
    let door = scene.prop(cube(1.0), dvec3(-9.0, 0.95, 0.0), |it| it.hinge_axis = DVec3::Y);
    let leaf = Collider {
        offset: DAffine3::from_translation(DVec3::X),
        ..Shape::cuboid(dvec3(1.0, 1.0, 0.05)).unwrap().into()
    };
    scene.world.level.insert(scene.the(door).body(), Body::new(leaf, DAffine3::IDENTITY));
    for id in [side, block] {
        scene.edit(id).apply_impulse(dvec3(60.0, 0.0, 30.0), dvec3(0.2, 0.4, 0.3)).unwrap();
    }
    scene.edit(door).apply_impulse(DVec3::NEG_Z * 10.0, DVec3::X * 2.0).unwrap();
    scene.run(1);
    assert_near(scene.the(door).spin().y, 20.0 / (10.0 * 4.0 / 3.0), 0.02, "the door's spin");
    assert!(scene.follow(side, 120).iter().all(|it| it.z == 0.25));
    let turn = scene.the(side).state().rotation;
    assert!(turn.x.abs() + turn.y.abs() < 1e-5 && turn.z.abs() > 0.05, "{turn}");
    assert_eq!(scene.the(block).state().rotation, foothold_sim::glam::Quat::IDENTITY);
    assert!(
        scene.place_of(door) == dvec3(-9.0, 0.95, 0.0) && scene.the(door).spin().y > 1.1,
        "{:?}",
        scene.the(door).state()
    );
}

#[test]
fn a_compound_rests_on_its_centre_of_mass_and_a_mask_works_one_way() {
    let mut scene = Scene::yard();
    scene.block(dvec3(1.0, 0.0, -1.0), dvec3(3.0, 1.0, 1.0));
    let id = scene.prop(cube(1.0), DVec3::Y * 1.5, |_| {});
    let part = |x: f64, side| Collider { offset: DAffine3::from_translation(DVec3::X * x), ..cube(side).into() };
    let colliders = vec![part(2.0, 1.0), part(0.0, 0.4), Shape::half_space(DVec3::Y, -9.0).unwrap().into()];
    scene.world.level.insert(scene.the(id).body(), Body { colliders, ..Body::default() });
    let [ghost, pebble] = [(-9.0, 1), (-7.0, 3)].map(|(x, mask)| {
        scene.prop(cube(1.0), dvec3(x, 0.5, 0.0), |it| {
            (it.mask, it.lock_rotation, it.mass) = (mask, true, if mask == 1 { 1.0 } else { 1000.0 });
        })
    });
    [ghost, pebble].iter().for_each(|&id| scene.world.level.set_layers(scene.the(id).body(), 2));
    scene.edit(ghost).set_velocity(DVec3::X * 8.0).unwrap();
    scene.run(120);
    assert!(scene.place_of(id).distance(DVec3::Y * 1.5) < 0.01, "{}", scene.place_of(id));
    assert!(scene.place_of(ghost).x > -6.3 && scene.place_of(pebble).x > -5.4, "{}", scene.place_of(pebble));
}
