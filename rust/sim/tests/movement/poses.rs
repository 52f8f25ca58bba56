use foothold_sim::Pose::{self, *};

use crate::scene::*;

/// The poses announced since the last call.
fn poses(scene: &mut Scene) -> Vec<Pose> {
    let pose = |event| if let Event::PoseChanged(pose) = event { Some(pose) } else { None };
    scene.events.drain(..).filter_map(pose).collect()
}

#[test]
fn it_runs_while_steered_and_idles_once_stopped() {
    let mut scene = Scene::flat();
    scene.steer(DVec2::X);
    scene.run(30);
    scene.steer(DVec2::ZERO);
    scene.run(30);
    assert_eq!(poses(&mut scene), [Run, Idle]);
}

#[test]
fn it_turns_on_the_spot_the_short_way_and_never_in_the_air() {
    let mut scene = Scene::flat();
    for (yaw, turn) in [(1.5, TurnLeft), (-1.0, TurnRight), (3.0, TurnRight)] {
        scene.character().face(yaw).unwrap();
        scene.run(30);
        assert_eq!((poses(&mut scene), scene.state().facing()), (vec![turn, Idle], yaw));
    }
    scene.jump(5);
    scene.character().face(0.0).unwrap();
    scene.run(20);
    assert_eq!((poses(&mut scene), scene.state().facing()), (vec![Jump], 0.0));
}

#[test]
fn a_jump_is_chosen_at_take_off_and_held_until_the_landing() {
    let mut scene = Scene::flat();
    scene.tune(|it| it.air_jumps = 1);
    scene.jump(10);
    scene.steer(DVec2::X);
    scene.run(10);
    scene.jump(120);
    scene.jump(10);
    scene.steer(DVec2::ZERO);
    scene.run(55);
    assert_eq!(poses(&mut scene), [Jump, Run, RunJump, Land]);
}

#[test]
fn walking_off_is_a_fall_and_a_late_jump_is_a_running_one() {
    let mut scene = Scene::empty();
    scene.block(dvec3(-1.0, -1.0, -1.0), dvec3(1.0, 0.0, 1.0));
    scene.steer(DVec2::X);
    while scene.run(1).airborne() == 0 {}
    scene.jump(200);
    assert_eq!(poses(&mut scene), [Run, Fall, RunJump]);
}

#[test]
fn a_landing_lasts_its_seconds_unless_a_push_or_a_jump_ends_it() {
    let landed = |seconds: f64| {
        let mut scene = Scene::flat();
        scene.capsule(|capsule| capsule.land_seconds = seconds);
        scene.jump(60);
        scene
    };
    for (seconds, ticks) in [(0.0, 0), (0.5, 30), (1.04, 63)] {
        assert_eq!(landed(seconds).run(100).0.iter().filter(|state| state.pose() == Land).count(), ticks);
    }
    let mut scene = landed(1.0);
    scene.steer(DVec2::X * 0.01);
    assert_eq!(scene.run(1).0[1].pose(), Run);
    assert_eq!(landed(1.0).jump(1).0[1].pose(), Jump);
}

#[test]
fn only_a_real_fall_ends_in_a_landing() {
    for (height, end) in [(0.05, Idle), (0.5, Land)] {
        let mut scene = Scene::flat();
        scene.character().teleport(DVec3::Y * height).unwrap();
        scene.run(30);
        assert_eq!(poses(&mut scene), [Fall, end]);
    }
}

#[test]
fn on_the_side_plane_it_faces_left_or_right_and_turns_toward_the_camera() {
    let mut scene = Scene::flat();
    scene.capsule(|capsule| capsule.plane = Plane::Side);
    for way in [-1.0, 1.0] {
        scene.steer(dvec2(way, 1.0));
        let trace = scene.run(30);
        assert!(trace.0.iter().all(|state| state.facing().cos() < 1e-9));
        assert_eq!(scene.state().facing().sin(), -way);
        assert_near(scene.state().velocity().x, way * 5.0, 1e-9, "a diagonal's speed");
    }
}
