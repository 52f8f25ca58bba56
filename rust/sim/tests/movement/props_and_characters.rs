//! Characters push props, ride them, weigh on them and carry them.

use foothold_sim::level::{Zone, ZoneId, ZoneKind};
use foothold_sim::{Move, MoveContext};

use crate::props::cube;
use crate::scene::*;

#[test]
fn it_pushes_what_its_strength_can_slide_at_its_own_speed() {
    for (masses, slides) in
        [(&[1.0][..], true), (&[30.0], true), (&[10.0, 10.0, 10.0], true), (&[70.0], false), (&[20.0, 50.0], false)]
    {
        let mut scene = Scene::flat();
        let crates = masses
            .iter()
            .zip(0..)
            .map(|(&mass, x)| scene.prop(cube(1.0), dvec3(1.0 + f64::from(x), 0.5, 0.0), |it| it.mass = mass));
        let crates: Vec<_> = crates.collect();
        scene.run(60);
        scene.steer(DVec2::X * 0.5);
        scene.run(90);
        let trace = scene.run(60);
        assert_near(trace.moved().x, if slides { 2.5 } else { 0.0 }, 0.2, format_args!("{masses:?} kg"));
        let gap = scene.place_of(crates[0]) - scene.feet();
        assert!(gap.distance(dvec3(0.85, 0.5, 0.0)) < 0.06 && trace.airborne() == 0, "{masses:?} kg: {gap}");
    }
}

#[test]
fn one_who_stands_on_or_beside_a_prop_lets_it_sleep() {
    for (feet, mass) in [(dvec3(0.0, 1.0, 0.0), 10.0), (dvec3(0.3, 3.0, 0.2), 1.0), (dvec3(0.85, 0.0, 0.0), 0.5)] {
        let mut scene = Scene::flat();
        let id = scene.prop(cube(1.0), DVec3::Y * 0.5, |it| it.mass = mass);
        scene.settle(feet);
        scene.run(60);
        assert!(
            scene.the(id).is_asleep() && scene.place_of(id).distance(DVec3::Y * 0.5) < 0.01,
            "{:?}",
            scene.the(id).state()
        );
        assert!(scene.run(30).wander() == 0.0 && scene.feet().xz().distance(feet.xz()) < 0.01);
    }
}

#[test]
fn a_seesaw_tips_to_the_heavier_side_and_back_when_they_leave() {
    let mut scene = Scene::flat();
    let plank = Shape::cuboid(dvec3(3.0, 0.1, 1.0)).unwrap();
    scene.block(dvec3(-0.2, 0.0, -1.0), dvec3(0.2, 1.0, 1.0));
    let id = scene.prop(plank, DVec3::Y, |it| (it.mass, it.hinge_axis) = (60.0, DVec3::Z));
    scene.prop(cube(0.8), dvec3(-2.0, 1.5, 0.0), |it| it.mass = 100.0);
    let tilt = |scene: &Scene| scene.the(id).pose().matrix3.x_axis.y * 3.0;
    scene.settle(dvec3(2.0, 1.1, 0.0));
    scene.run(120);
    assert_near(tilt(&scene), 0.9, 0.03, "70 kg against 100");
    let second = scene.spawn(scene.feet() + DVec3::Y * 1.81);
    scene.run(240);
    assert_near(tilt(&scene), -0.9, 0.03, "with another on its head");
    assert!(scene.state().is_on_floor() && scene.the(id).is_asleep());
    scene.world.remove(second);
    scene.settle(DVec3::X * 9.0);
    scene.run(180);
    assert_near(tilt(&scene), 0.9, 0.03, "with nobody");
}

#[test]
fn a_raft_bears_it_downstream() {
    let mut scene = Scene::empty();
    let pose = DAffine3::from_translation(DVec3::NEG_Y * 50.0);
    scene
        .world
        .level
        .zones
        .insert(ZoneId(0), Zone { kind: ZoneKind::Water, flow: DVec3::X, ..Zone::new(cube(100.0), pose) });
    let raft = scene.prop(Shape::cuboid(dvec3(1.5, 0.25, 1.5)).unwrap(), DVec3::ZERO, |_| {});
    scene.settle(dvec3(0.5, 0.3, 0.0));
    let trace = scene.run(300);
    assert!(trace.airborne() == 0 && trace.bottom() > 0.05, "{}", trace.bottom());
    assert!(trace.moved().x > 4.5 && (scene.feet() - scene.place_of(raft)).xz().length() < 0.7, "{}", trace.moved());
}

#[test]
fn a_blow_is_shared_by_mass_and_a_prop_never_crushes() {
    for (mass, least, most) in [(0.5, 0.0, 0.0), (70.0, 3.0, 5.5), (1000.0, 6.0, 10.0)] {
        let mut scene = Scene::flat();
        scene.block(dvec3(3.0, 0.0, -9.0), dvec3(4.0, 9.0, 9.0));
        let id = scene.prop(Shape::sphere(0.9).unwrap(), dvec3(-2.0, 0.9, 0.0), |it| it.mass = mass);
        scene.edit(id).set_velocity(DVec3::X * 10.0).unwrap();
        let fastest = scene.run(180).0.iter().map(|it| it.velocity().x).fold(0.0, f64::max);
        assert!((least..=most).contains(&fastest) && scene.crushes() == 0, "{mass} kg: {fastest} m/s");
        assert!(
            scene.place_of(id).distance(scene.feet() + DVec3::Y * 0.9) > 1.2 && scene.feet().x < 2.651,
            "{mass} kg"
        );
    }
}

#[derive(Clone, Debug)]
struct Carry;

impl Move for Carry {
    type State = ();

    fn can_start(&self, _: &mut (), context: &mut MoveContext) -> bool {
        context.input.down
    }

    fn step(&self, _: &mut (), context: &mut MoveContext) {
        let (chest, ahead) = (context.state().position() + DVec3::Y * 0.3, context.state().rotation() * DVec3::NEG_Z);
        match (context.held(), context.cast_ray(chest, chest + ahead)) {
            (None, Some(contact)) => context.hold(contact.body, DVec3::Y * 2.2).unwrap(),
            (Some(body), _) if !context.input.down => {
                let prop = context.prop_mut(body).unwrap();
                prop.release();
                prop.apply_impulse(ahead * 60.0, DVec3::ZERO).unwrap();
                context.stop();
            }
            _ => {}
        }
    }
}

#[test]
fn a_move_picks_one_up_carries_it_and_throws_it() {
    let mut scene = Scene::flat();
    scene.character().moves.add("carry", Carry).unwrap();
    let id = scene.prop(cube(0.6), dvec3(0.0, 0.3, -1.0), |_| {});
    scene.run(60);
    scene.input().down = true;
    assert_eq!(scene.run(40).wander(), 0.0);
    scene.steer(DVec2::X);
    scene.input().jump = true;
    for _ in 0..120 {
        scene.run(1);
        assert!(scene.place_of(id).distance(scene.feet() + DVec3::Y * 2.2) < 0.15, "{}", scene.place_of(id));
    }
    scene.settle(DVec3::Z * 30.0);
    assert!(scene.place_of(id).distance(scene.feet() + DVec3::Y * 2.2) < 0.01, "it goes through a teleport");
    scene.steer(DVec2::ZERO);
    scene.run(30);
    scene.input().down = false;
    scene.run(180);
    assert!((scene.place_of(id) - scene.feet()).x > 3.5 && scene.the(id).holder().is_none(), "{}", scene.place_of(id));
}

#[test]
fn a_held_prop_is_stopped_by_a_lintel_and_dropped() {
    let mut scene = Scene::flat();
    scene.block(dvec3(2.0, 1.85, -9.0), dvec3(2.1, 9.0, 9.0));
    let id = scene.prop(cube(0.6), DVec3::Y * 2.4, |_| {});
    scene.world.hold_prop(id, scene.hero, DVec3::Y * 2.4).unwrap();
    scene.steer(DVec2::X);
    scene.run(120);
    assert!(
        scene.the(id).holder().is_none() && scene.place_of(id).x < 2.5 && scene.character().exceptions().is_empty()
    );
}
