//! Random play among heaps of props.

use foothold_sim::level::{Zone, ZoneId, ZoneKind};
use foothold_sim::path::{Path, Travel};
use foothold_sim::{PropId, Snapshot};

use crate::props::{cube, shapes};
use crate::scene::*;

/// A walled yard with a ramp, a lift, a pool, a seesaw and a heap.
fn yard(seed: u64) -> (Scene, Vec<PropId>) {
    let (mut scene, mut random) = (Scene::flat(), fastrand::Rng::with_seed(seed));
    scene.world.set_rules(Rules { map_size: 12.0, ..Rules::default() }).unwrap();
    scene.profile(&[[2.0, 0.0], [4.0, 0.5], [7.0, 0.6]]);
    let lift = scene.block(dvec3(-6.0, -0.9, -6.0), dvec3(-3.0, 0.0, -3.0));
    scene.world.add_platform(lift, Path::new(scene.pose(lift), &[DVec3::Y * 0.8], Travel::default()).unwrap());
    let pool = Zone::new(cube(3.0), DAffine3::from_translation(dvec3(-4.5, 0.0, 4.5)));
    scene.world.level.zones.insert(ZoneId(0), Zone { kind: ZoneKind::Water, ..pool });
    let plank = Shape::cuboid(dvec3(2.0, 0.08, 0.6)).unwrap();
    let mut props = vec![scene.prop(plank, dvec3(-1.0, 0.4, 3.0), |it| it.hinge_axis = DVec3::Z)];
    for level in 0..14 {
        let (shape, mass) = (shapes()[random.usize(..5)].0.clone(), between(&mut random, 2.0, 50.0));
        let place = vector(&mut random, -4.0, 4.0).with_y(1.5 + f64::from(level) * 0.6);
        props.push(scene.prop(shape, place, |it| (it.mass, it.angular_damp) = (mass, 2.0)));
    }
    scene.spawn(DVec3::NEG_X * 2.0);
    (scene, props)
}

fn drive(scene: &mut Scene, props: &[PropId], seed: u64) {
    let tick = scene.world.tick();
    for (id, character) in scene.world.characters_mut() {
        let mut random = fastrand::Rng::with_seed(seed * 1000 + tick / 50 * 2 + id.0);
        character.input.set_steering(heading(random.f64() * 360.0) * f64::from(tick % 500 < 300));
        character.input.jump = tick.is_multiple_of(50) && random.bool();
    }
    let chosen = props[1 + (tick / 200) as usize % (props.len() - 1)];
    match tick % 200 {
        150 => scene.world.hold_prop(chosen, scene.hero, DVec3::Y * 2.5).unwrap(),
        199 => scene.edit(chosen).release(),
        _ => {}
    }
    scene.world.step(scene.seconds);
}

#[test]
fn a_heap_stays_in_its_yard_and_rewinds_from_any_tick_in_any_copy() {
    for seed in seeds().step_by(10) {
        let ((mut scene, props), (mut other, _)) = (yard(seed), yard(seed));
        let (mut states, mut slept) = (Vec::new(), 0);
        for tick in 0..700 {
            states.push((scene.world.save_state(), scene.world.state_hash()));
            drive(&mut scene, &props, seed);
            for prop in props.iter().map(|&id| scene.the(id)) {
                let (place, what) = (prop.state().position, format_args!("seed {seed}, tick {tick}"));
                assert!(
                    place.y > 0.1 && place.xz().abs().max_element() < 6.0 && prop.velocity().length() < 20.0,
                    "{what}: {:?}",
                    prop.state()
                );
                slept += usize::from(prop.is_asleep());
            }
            assert!(scene.state().velocity().length() < 15.0 && scene.feet().y > -0.01, "seed {seed}, tick {tick}");
        }
        assert!(slept > 100, "seed {seed}");
        let mut order = Vec::from_iter(0..states.len() - 3);
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        for tick in order {
            other.world.load_state(&states[tick].0).unwrap();
            for later in &states[tick + 1..tick + 3] {
                drive(&mut other, &props, seed);
                let expected = Snapshot::from_bytes(&later.0).unwrap().props;
                assert_eq!(
                    other.world.snapshot().props.iter().zip(&expected).find(|it| it.0 != it.1),
                    None,
                    "seed {seed}, tick {tick}"
                );
                assert_eq!(other.world.state_hash(), later.1, "seed {seed}, tick {tick}");
            }
        }
    }
}

#[test]
fn far_props_change_nothing_here() {
    let ((mut alone, props), (mut among, _)) = (yard(1), yard(1));
    among.world.level.set_layers(BodyId(1), 3);
    for level in 0..9 {
        among
            .prop(cube(1.0), dvec3(50.0 + f64::from(level) * 0.2, 1.0 + f64::from(level) * 1.1, 0.0), |it| it.mask = 3);
    }
    [&mut alone, &mut among].into_iter().for_each(|it| it.world.set_rules(Rules::default()).unwrap());
    for tick in 0..400 {
        [&mut alone, &mut among].into_iter().for_each(|scene| drive(scene, &props, 1));
        assert!(props.iter().all(|&id| alone.the(id).state() == among.the(id).state()), "tick {tick}");
    }
}
