//! Where moving floors, riders and squeezes pull two ways at once, it neither shakes nor is thrown.

use crate::scene::*;

/// A wide floor at height zero for a test to move, with the hero standing at the origin.
fn on_platform() -> (Scene, BodyId) {
    let mut scene = Scene::empty();
    let platform = scene.block(dvec3(-50.0, -1.0, -50.0), dvec3(50.0, 0.0, 50.0));
    scene.run(2);
    (scene, platform)
}

/// The hero with another character on its head, and a stair of 0.25 m ahead.
fn with_rider_before_stair() -> (Scene, CharacterId) {
    let mut scene = Scene::flat();
    scene.block(dvec3(2.0, 0.0, -5.0), dvec3(20.0, 0.25, 5.0));
    let rider = scene.spawn(DVec3::Y * 1.81);
    scene.run(20);
    scene.steer(DVec2::X);
    (scene, rider)
}

#[test]
fn a_ledge_that_a_moving_ramp_has_brought_it_to_keeps_it() {
    let mut scene = Scene::empty();
    let ramp = scene.ramp(20.0, DVec3::ZERO);
    scene.block(dvec3(-3.0, -1.0, -2.0), dvec3(-0.5, 0.2, 2.0));
    scene.settle(DVec3::Y * 0.1);
    let trace = scene.run_with(80, |scene, _| scene.shift(ramp, DVec3::X * -0.01));
    let drops = trace.0.windows(2).filter(|pair| pair[1].position().y < pair[0].position().y - 0.005).count();
    assert!(drops == 0 && trace.top() > 0.199, "{drops} drops, up to {}", trace.top());
}

#[test]
fn a_floor_that_carries_it_into_a_steep_face_does_not_make_it_hop() {
    let (mut scene, platform) = on_platform();
    scene.ramp(48.5, DVec3::X * 0.3);
    for degrees in [100.0, 120.0, 140.0, 180.0] {
        scene.steer(heading(degrees) * 0.09);
        let trace = scene.run_with(60, |scene, _| scene.shift(platform, DVec3::X * 0.025));
        assert!(trace.airborne() == 0 && trace.top() < 1e-6, "{degrees}°: {} ticks in the air", trace.airborne());
    }
}

#[test]
fn it_is_eased_out_of_a_steep_rigid_body_along_the_floor() {
    let mut scene = Scene::flat();
    let slab = scene.ramp(60.0, DVec3::ZERO);
    let heavy = Body { kind: BodyKind::Rigid { mass: 200.0 }, ..scene.world.level.body(slab).unwrap().clone() };
    scene.world.level.insert(slab, heavy);
    let trace = scene.run(30);
    assert!(trace.airborne() == 0 && trace.top() < 1e-6, "{} ticks in the air", trace.airborne());
    assert_near(scene.feet().x, -RADIUS * 30_f64.to_radians().tan(), 1e-3, "clear of it");
}

#[test]
fn running_at_a_beam_against_a_moving_floor_is_steady() {
    for height in [1.65, 1.7, 1.74, 1.77] {
        let (mut scene, platform) = on_platform();
        scene.block(dvec3(1.0, height, -5.0), dvec3(2.0, 3.0, 5.0));
        scene.tune(|it| (it.speed, it.acceleration, it.deceleration) = (7.0, 250.0, 300.0));
        scene.steer(DVec2::X);
        let mut run = |ticks| scene.run_with(ticks, |scene, _| scene.shift(platform, DVec3::X * -0.027));
        run(60);
        assert_near(run(30).wander(), 0.0, 5e-4, format_args!("a beam at {height} m"));
    }
}

#[test]
fn a_stair_that_its_carrier_takes_gives_a_rider_no_speed() {
    let (mut scene, rider) = with_rider_before_stair();
    for _ in 0..60 {
        scene.run(1);
        assert_eq!(scene.world.character(rider).unwrap().state().floor_velocity().y, 0.0);
    }
    assert_near(scene.feet_of(rider).y, 2.05, 1e-3, "up the stair");
}

#[test]
fn a_stair_with_no_room_for_its_rider_is_a_wall() {
    let (mut scene, rider) = with_rider_before_stair();
    scene.block(dvec3(-5.0, 3.65, -5.0), dvec3(20.0, 4.0, 5.0));
    assert!(scene.run(60).top() < 1e-6 && scene.run(20).wander() < 1e-6, "{}", scene.feet());
    assert_near(scene.feet_of(rider).distance(scene.feet() + DVec3::Y * 1.8), 0.0, 1e-3, "the rider's seat");
    scene.world.remove(rider);
    assert_near(scene.run(30).rise(), 0.25, 1e-3, "alone");
}

#[test]
fn it_runs_off_a_lift_that_has_crushed_it_at_its_own_speed() {
    for edge in [8.0, 8.1, 8.2, 8.3] {
        let mut scene = Scene::flat();
        let lift = scene.block(dvec3(-9.0, -5.0, -9.0), dvec3(edge, 0.5, 9.0));
        scene.block(dvec3(-50.0, 7.7, -50.0), dvec3(50.0, 9.0, 50.0));
        scene.capsule(|it| (it.radius, it.height) = (3.0, 7.0));
        scene.tune(|it| (it.speed, it.acceleration) = (25.0, 250.0));
        scene.settle(DVec3::Y * 0.5);
        scene.run_with(63, |scene, _| scene.shift(lift, DVec3::Y * 0.05));
        scene.steer(DVec2::X);
        let trace = scene.run(60);
        let fastest = trace.0.windows(2).map(|it| (it[1].position() - it[0].position()).x * 60.0).fold(0.0, f64::max);
        // Easing it out of the lift may add 4 m/s.
        assert!(fastest < 30.0 && scene.feet().x > 12.0, "{fastest} m/s off an edge at {edge}, to {}", scene.feet());
    }
}
