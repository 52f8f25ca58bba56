use foothold_sim::level::{GravityArea, GravitySource};
use foothold_sim::path::{Path, Travel};

use crate::scene::*;

#[test]
fn a_steady_step_allocates_nothing() {
    let mut scene = Scene::flat();
    scene.world.set_rules(Rules { map_size: 30.0, ..Rules::default() }).unwrap();
    let heights = (0..900).map(|i| (i as f32 * 0.37).sin() * 0.3).collect();
    scene.add(Shape::height_map(30, 30, heights).unwrap(), DAffine3::IDENTITY);
    for i in 0..40 {
        let place = (heading(f64::from(i) * 40.0) * f64::from(i) * 0.3).extend(1.0).xzy();
        let block = scene.block(place - 0.5, place + 0.5);
        if i % 4 == 0 {
            scene
                .world
                .add_platform(block, Path::new(scene.pose(block), &[DVec3::X * 4.0], Travel::default()).unwrap());
        }
        scene.world.add(Character::at(place + DVec3::Y * 2.0).unwrap());
    }
    let play = |world: &mut World| {
        for tick in 0..600 {
            for (id, character) in world.characters_mut() {
                let way = heading((tick / 50 * 77 + id.0 * 31) as f64);
                character.input = StepInput { jump: (tick + id.0) % 70 == 0, ..StepInput::toward(way) };
            }
            world.step(1.0 / 60.0);
        }
    };
    // The first round grows each buffer to its size.
    let start = scene.world.snapshot();
    play(&mut scene.world);
    scene.world.restore(&start).unwrap();
    assert_eq!(allocation_counter::measure(|| play(&mut scene.world)).count_total, 0);
}

#[test]
fn a_step_on_a_planet_allocates_nothing() {
    let (mut scene, mut random) = (Scene::empty(), fastrand::Rng::with_seed(1));
    let inward = GravitySource::Point { center: DVec3::ZERO, unit_distance: 0.0 };
    scene.world.level.gravity.insert(0, GravityArea::new(Shape::sphere(40.0).unwrap(), DAffine3::IDENTITY, inward));
    scene.add(Shape::sphere(12.0).unwrap(), DAffine3::IDENTITY);
    scene.world.remove(scene.hero);
    for i in 0..110 {
        let up = vector(&mut random, -1.0, 1.0).normalize();
        let pose = DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, up), up * 12.0);
        scene.add(Shape::cuboid(dvec3(1.0, 0.1 + random.f64(), 0.8)).unwrap(), pose);
        if i % 10 == 0 {
            let mut character = Character::at(up * 14.0).unwrap();
            character.set_uses_gravity_areas(true);
            scene.world.add(character);
        }
    }
    let play = |world: &mut World| {
        for tick in 0..600 {
            for (id, character) in world.characters_mut() {
                let way = heading((tick / 75 * 77 + id.0 * 31) as f64);
                let way = character.frame().to_world(dvec3(way.x, 0.0, way.y));
                character.input.set_steer_direction(way);
                character.input.jump = (tick + id.0 * 17) % 200 == 0;
            }
            world.step(1.0 / 60.0);
        }
    };
    let start = scene.world.snapshot();
    play(&mut scene.world);
    scene.world.restore(&start).unwrap();
    assert_eq!(allocation_counter::measure(|| play(&mut scene.world)).count_total, 0);
}
