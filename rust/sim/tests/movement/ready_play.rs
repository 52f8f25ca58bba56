//! Random play with every move on, among random solids, zones and path platforms.

use std::collections::BTreeSet;

use foothold_sim::glam::Vec3;
use foothold_sim::level::ZoneKind;
use foothold_sim::path::{Path, Travel};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query;
use rapier3d::parry::shape::{Capsule, SharedShape};

use crate::random_play::yard;
use crate::scene::*;

pub fn playground(random: &mut fastrand::Rng) -> (Scene, Vec<(Pose, SharedShape)>) {
    let (scene, mut solids) = yard(random);
    let mut scene = scene.with_every_move();
    let spot = |random: &mut fastrand::Rng| vector(random, -5.5, 5.5).with_y(0.0);
    for _ in 0..3 {
        let (foot, half) = (spot(random), dvec3(1.0, between(random, 1.0, 1.6), 1.0));
        scene.block(foot - half.with_y(0.0), foot + half + DVec3::Y * half.y);
        let Vec3 { x, y, z } = half.as_vec3();
        solids.push((Pose::from_translation(foot.as_vec3() + Vec3::Y * y), SharedShape::cuboid(x, y, z)));
        scene.zone(foot + dvec3(-0.5, 0.0, 1.0), foot + dvec3(0.5, half.y * 2.0, 1.5), |it| it.kind = ZoneKind::Ladder);
    }
    let (pool, spring, wind) = (spot(random), spot(random), spot(random));
    scene.zone(pool - 2.0, pool + dvec3(2.0, 3.0, 2.0), |it| it.kind = ZoneKind::Water);
    scene.zone(spring - 0.5, spring + 0.5, |it| it.kind = ZoneKind::Spring { height: 5.0 });
    scene.zone(wind - 2.0, wind + 2.0, |it| (it.flow, it.traction) = (vector(random, -3.0, 3.0), 0.2));
    let start = spot(random) + DVec3::Y * 3.0;
    let lift = scene.body(BodyKind::Kinematic, start - dvec3(1.0, 0.2, 1.0), start + dvec3(1.0, 0.2, 1.0));
    let travel = Travel { speed: 1.5, ..Travel::default() };
    let path = Path::new(DAffine3::from_translation(start), &[spot(random) + DVec3::Y * 4.5], travel);
    scene.world.add_platform(lift, path.unwrap());
    (scene, solids)
}

pub fn press_at_random(scene: &mut Scene, random: &mut fastrand::Rng) {
    if random.u8(0..40) == 0 {
        scene.steer(heading(f64::from(random.u8(0..8)) * 45.0) * [1.0, 1.0, 0.6, 0.0][random.usize(0..4)]);
    }
    press_buttons(scene, random);
}

pub fn press_buttons(scene: &mut Scene, random: &mut fastrand::Rng) {
    for (action, presses, releases) in [("jump", 15, 25), ("crouch", 120, 30), ("sprint", 80, 60), ("dash", 200, 2)] {
        let is_held = scene.input().is_held(foothold_sim::Action::named(action));
        scene.hold(action, is_held != (random.u8(0..if is_held { releases } else { presses }) == 0));
    }
}

#[test]
fn it_is_never_inside_a_solid_or_stuck_in_a_move_and_rewinds_at_every_tick() {
    let mut poses = BTreeSet::new();
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, solids) = playground(&mut random);
        scene.tune(|it| (it.dash_speed, it.wall_slide_speed) = (10.0, if seed % 2 == 0 { 2.0 } else { 0.0 }));
        scene.capsule(|it| it.plane = if seed % 5 == 0 { Plane::Side } else { Plane::Free });
        if seed % 5 == 1 {
            let (size, phase) = (vector(&mut random, 2.0, 5.0), random.f64());
            let wave = |t: f64| (t * std::f64::consts::TAU).sin();
            scene.lay_lane(crate::lanes::traced(16, |t| dvec3(wave(t), wave(t + phase), wave(t * 2.0 + phase)) * size));
            scene.run(1);
            scene.join_lane();
        }
        for tick in 0..900 {
            press_at_random(&mut scene, &mut random);
            let saved = scene.world.save_state();
            let first = (scene.run(1).moved(), scene.world.save_state());
            scene.world.load_state(&saved).unwrap();
            scene.run(1);
            let (feet, height) = (scene.feet(), scene.character().current_height());
            let what = format!("seed {seed}, tick {tick}, {} at {feet}", scene.pose_name());
            assert!(scene.world.save_state() == first.1, "{what}: it does not rewind");
            assert!(first.0.length() < 1.0, "{what}: it moved {}", first.0);
            let place = Pose::from_translation((feet + DVec3::Y * height * 0.5).as_vec3());
            // What only grazes the side plane is not there.
            let radius = if scene.character().capsule().plane == Plane::Side { 0.05 } else { 0.345 };
            let body = Capsule::new_y((height * 0.5 - RADIUS) as f32, radius);
            for (pose, solid) in solids.iter().filter(|it| it.0.translation.distance(place.translation) < 5.0) {
                assert!(!query::intersection_test(&place, &body, pose, solid.as_ref()).unwrap().intersecting, "{what}");
            }
            poses.insert(scene.pose_name().to_owned());
        }
        // With the controls let go, only a hold, the water or a low ceiling keeps a move going.
        *scene.input() = StepInput::default();
        scene.run(180);
        let is_held = ["hang", "climb", "tread", "crouch"].contains(&scene.pose_name());
        assert!(is_held || scene.character().active_move().is_none(), "seed {seed}: {}", scene.pose_name());
        if ["hang", "climb"].contains(&scene.pose_name()) {
            (scene.input().jump, scene.input().down) = (scene.pose_name() == "climb", true);
            scene.run(1);
            assert_eq!(scene.character().active_move(), None, "seed {seed}: it cannot let go");
        }
    }
    let wanted = ["swim", "tread", "climb", "hang", "mantle", "pound", "glide", "slide", "crouch", "crawl"];
    assert!(seeds().count() < 60 || wanted.iter().all(|&pose| poses.contains(pose)), "{poses:?}");
}
