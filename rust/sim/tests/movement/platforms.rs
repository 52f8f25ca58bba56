use foothold_sim::level::MotionTiming;
use foothold_sim::path::{Path, Route, Travel};

use crate::scene::*;

fn on_platform() -> (Scene, BodyId) {
    let mut scene = Scene::empty();
    let platform = scene.block(dvec3(-4.0, -0.4, -4.0), dvec3(4.0, 0.0, 4.0));
    scene.settle(DVec3::X * 2.0);
    (scene, platform)
}

#[test]
fn a_platform_carries_in_any_direction_up_to_the_teleport_speed() {
    for way in [DVec3::X, DVec3::Y, DVec3::NEG_Y, dvec3(0.6, -0.8, 0.0)] {
        for speed in [0.1, 8.0, 99.0] {
            let (mut scene, platform) = on_platform();
            let trace = scene.run_with(60, |scene, _| scene.shift(platform, way * speed / 60.0));
            assert!(trace.moved().distance(way * speed) < 1e-6 && trace.airborne() == 0, "{way} at {speed}");
        }
    }
    let (mut scene, platform) = on_platform();
    scene.shift(platform, DVec3::X * 101.0 / 60.0);
    assert_eq!(scene.run(5).wander(), 0.0);
}

#[test]
fn a_turntable_turns_its_rider_and_a_seesaw_keeps_it() {
    let (mut scene, platform) = on_platform();
    let turn =
        |by: DAffine3| move |scene: &mut Scene, _| scene.world.level.move_to(platform, by * scene.pose(platform));
    scene.run_with(60, turn(DAffine3::from_rotation_y(1.0 / 60.0)));
    assert!(scene.feet().distance(DQuat::from_rotation_y(1.0) * DVec3::X * 2.0) < 1e-9);
    assert_near(scene.state().facing(), 1.0, 1e-9, "the facing");
    let seat = |scene: &Scene| scene.pose(platform).inverse().transform_point3(scene.feet());
    let before = seat(&scene);
    for angle in [0.01, -0.01, -0.01, 0.01] {
        assert_eq!(scene.run_with(50, turn(DAffine3::from_rotation_z(angle))).airborne(), 0);
    }
    assert!(seat(&scene).distance(before) < 0.005, "it crept from {before} to {}", seat(&scene));
}

#[test]
fn leaving_keeps_the_horizontal_and_upward_velocity_and_never_the_downward() {
    for (velocity, rise) in [(dvec3(3.0, 0.0, 0.0), 1.2), (dvec3(0.0, -5.0, 2.0), 1.2), (DVec3::Y * 2.0, 2.394)] {
        let (mut scene, platform) = on_platform();
        let step = |scene: &mut Scene, _| scene.shift(platform, velocity / 60.0);
        scene.run_with(5, step);
        scene.input().jump = true;
        let trace = scene.run_with(45, step);
        assert_near(trace.rise(), rise + velocity.y.min(0.0) / 60.0, 2e-3, format_args!("from {velocity}"));
        assert!(trace.moved().xz().distance(velocity.xz() * 0.75) < 1e-9, "from {velocity}: {}", trace.moved());
    }
}

#[test]
fn a_conveyor_carries_over_a_step_and_throws_off_its_end() {
    let (mut scene, platform) = on_platform();
    scene.world.level.set_surface_motion(platform, DVec3::X * 2.0, DVec3::ZERO);
    assert_near(scene.run(120).moved().x, 4.0, 1e-9, "carried, then falling");
    assert!(!scene.state().is_on_floor());
    scene.settle(DVec3::NEG_X * 3.0);
    scene.block(dvec3(0.0, 0.0, -1.0), dvec3(1.0, 0.2, 1.0));
    scene.run(60);
    assert_near(scene.feet().y, 0.2, 1e-9, "on the step");
}

#[test]
fn a_thin_wall_pushes_at_any_speed() {
    for speed in [0.5, 10.0, 90.0] {
        let mut scene = Scene::flat();
        let wall = scene.block(dvec3(-0.55, 0.0, -3.0), dvec3(-0.5, 3.0, 3.0));
        scene.run_with(60, |scene, _| scene.shift(wall, DVec3::X * speed / 60.0));
        assert_near(scene.feet().x, speed - 0.5 + RADIUS, 1e-4, format_args!("at {speed} m/s"));
        assert_eq!(scene.crushes(), 0);
        let sweep = scene.character().sweep(1.0 / 60.0);
        scene.run_with(1, |scene, _| scene.shift(wall, DVec3::X * speed / 60.0));
        assert!(sweep.contains(&scene.character().bounds()), "the sweep at {speed} m/s");
    }
}

#[test]
fn a_fixed_wall_wipes_a_rider_off_without_crushing() {
    let (mut scene, platform) = on_platform();
    scene.block(dvec3(3.0, 0.1, -9.0), dvec3(3.1, 3.0, 9.0));
    let trace = scene.run_with(240, |scene, _| scene.shift(platform, DVec3::X * 0.05));
    assert!(trace.places().all(|feet| feet.x < 2.6501 || feet.y < -1.0) && scene.feet().y < -1.0);
    assert_eq!(scene.crushes(), 0);
}

#[test]
fn a_squeeze_crushes_once_and_forces_it_through_nothing_fixed() {
    for (speed, as_mesh) in [(0.5, false), (0.5, true), (5.0, true), (40.0, false)] {
        for way in [DVec3::NEG_Y, DVec3::X] {
            let mut scene = Scene::empty();
            if as_mesh {
                scene.profile(&[[-9.0, 0.0], [1.0, 0.0], [1.0, 9.0]]);
            } else {
                scene.block(dvec3(-9.0, -0.05, -9.0), dvec3(9.0, 0.0, 9.0));
                scene.block(dvec3(1.0, 0.0, -9.0), dvec3(1.05, 9.0, 9.0));
            }
            scene.settle(DVec3::ZERO);
            let start = DAffine3::from_translation(DVec3::Y - way * 6.0);
            let press = scene.add(Shape::cuboid(DVec3::splat(3.0)).unwrap(), start);
            let ticks = (3.9 / speed * 60.0) as usize;
            let back = |tick| if tick < ticks { 1.0 } else { -1.0 };
            let trace = scene.run_with(ticks * 2, |scene, tick| scene.shift(press, way * back(tick) * speed / 60.0));
            let what = format!("{way} at {speed} m/s, mesh {as_mesh}");
            assert!(trace.places().all(|feet| feet.y.abs() < 1e-4 && feet.x < 0.6501), "{what}: {}", scene.feet());
            assert_eq!(scene.crushes(), 1, "{what}");
        }
    }
}

#[test]
fn a_lift_that_crushes_against_a_ceiling_keeps_its_rider() {
    let (mut scene, platform) = on_platform();
    scene.block(dvec3(-9.0, 3.0, -9.0), dvec3(9.0, 3.2, 9.0));
    scene.run_with(200, |scene, tick| scene.shift(platform, DVec3::Y * if tick < 100 { 0.025 } else { -0.025 }));
    assert!(scene.feet().distance(DVec3::X * 2.0) < 1e-6, "{}", scene.feet());
    assert_eq!(scene.crushes(), 1);
}

#[test]
fn a_rigid_body_is_shoved_and_never_crushes() {
    let mut scene = Scene::flat();
    let pose = DAffine3::from_translation(dvec3(2.0, 0.5, 0.0));
    scene.world.level.insert(
        BodyId(99),
        Body {
            kind: foothold_sim::level::BodyKind::Rigid { mass: 20.0 },
            ..Body::new(Shape::cuboid(DVec3::splat(0.5)).unwrap(), pose)
        },
    );
    scene.steer(DVec2::X);
    scene.run(30);
    let shove = Event::Shoved { body: BodyId(99), way: DVec2::X, speed: 5.0, max_impulse: 10.0 };
    assert_eq!(scene.character().events(), [shove]);
    scene.steer(DVec2::ZERO);
    scene.world.level.place(BodyId(99), DAffine3::from_translation(DVec3::Y * 3.0));
    scene.settle(DVec3::ZERO);
    scene.run_with(30, |scene, _| scene.shift(BodyId(99), DVec3::Y * -0.03));
    assert_eq!((scene.crushes(), scene.feet().y), (0, 0.0));
}

#[test]
fn a_game_that_moves_it_is_carried_once_whichever_moves_first() {
    for platform_first in [false, true] {
        let (mut scene, platform) = on_platform();
        let trace = scene.run_with(30, |scene, _| {
            for platform_turn in [platform_first, !platform_first] {
                match platform_turn {
                    true => scene.shift(platform, dvec3(0.1, 0.05, 0.0)),
                    false => scene.world.move_character(scene.hero, dvec3(0.0, -1.0, 2.0), false, 1.0 / 60.0).unwrap(),
                }
            }
        });
        assert!(trace.moved().distance(dvec3(3.0, 1.5, 1.0)) < 1e-9 && trace.airborne() == 0, "{}", trace.moved());
    }
}

#[test]
fn a_path_goes_there_and_back_or_loops_with_pauses_and_easing() {
    let at = |travel: Travel, seconds: f64| {
        let path =
            Path::new(DAffine3::IDENTITY, &[DVec3::X * 4.0, dvec3(4.0, 3.0, 0.0)], Travel { speed: 1.0, ..travel });
        path.unwrap().pose_at(seconds).translation.xy().to_array()
    };
    let plain = Travel::default();
    assert_eq!(
        [0.0, 2.0, 7.0, 10.0, 12.0, 14.0].map(|t| at(plain, t)),
        [[0., 0.], [2., 0.], [4., 3.], [4., 0.], [2., 0.], [0., 0.]]
    );
    assert_eq!([9.5, 12.0].map(|t| at(Travel { route: Route::Loop, ..plain }, t)), [[2.0, 1.5], [0.0, 0.0]]);
    assert_eq!([4.0, 5.0, 6.5].map(|t| at(Travel { pause_seconds: 1.0, ..plain }, t)), [[4., 0.], [4., 0.], [4., 1.5]]);
    assert_eq!(at(Travel { easing: 1.0, ..plain }, 1.0), [0.625, 0.0]);
    assert_eq!(at(Travel { bob_height: 0.5, head_start_seconds: 0.5, ..plain }, 0.0), [0.5, 0.5]);
}

#[test]
fn a_path_platform_carries_and_ignores_other_moves() {
    let (mut scene, platform) = on_platform();
    let travel = Travel { spin_degrees: 90.0, ..Travel::default() };
    scene.world.add_platform(platform, Path::new(scene.pose(platform), &[DVec3::Y * 9.0], travel).unwrap());
    scene.run_with(60, |scene, _| scene.shift(platform, DVec3::X * 0.1));
    assert!(scene.feet().distance(dvec3(0.0, 2.0, -2.0)) < 1e-6, "{}", scene.feet());
}

#[test]
fn a_platform_that_vanishes_leaves_its_velocity_and_one_that_stops_does_not() {
    for (vanishes, speed) in [(true, 3.0), (false, 0.0)] {
        let (mut scene, platform) = on_platform();
        scene.run_with(10, |scene, _| scene.shift(platform, DVec3::X * 3.0 / 60.0));
        if vanishes {
            scene.world.level.remove(platform);
        } else {
            scene.input().jump = true;
        }
        scene.run(1);
        assert_near(scene.run(30).moved().x, speed * 0.5, 1e-9, format_args!("vanishes {vanishes}"));
    }
}

#[test]
fn it_follows_a_receding_wall_at_the_walls_speed_and_stops_with_it() {
    for speed in [0.5, 2.0, 4.0] {
        let mut scene = Scene::flat();
        let wall = scene.block(dvec3(1.0, 0.0, -5.0), dvec3(2.0, 3.0, 5.0));
        let recede = |scene: &mut Scene, _| scene.shift(wall, DVec3::X * speed / 60.0);
        scene.steer(DVec2::X);
        scene.run_with(90, recede);
        scene.run_with(30, recede).assert_steady(speed / 60.0, "behind the wall");
        assert_near(scene.state().velocity().x, speed, 1e-6, "its velocity");
        scene.run(1);
        assert_eq!(scene.state().velocity(), DVec3::ZERO);
    }
}

#[test]
fn a_platform_that_moves_by_frames_is_left_at_its_true_velocity() {
    let velocity = dvec3(3.0, 1.0, 0.0);
    for (frame_rate, jump_tick) in
        [20.0, 30.0, 50.0, 144.0].into_iter().flat_map(|rate| (20..26).map(move |tick| (rate, tick)))
    {
        let (mut scene, platform) = on_platform();
        let clock = |tick: usize| (tick as f64 / 60.0 * frame_rate).floor() / frame_rate;
        let mut timing = MotionTiming::default();
        let trace = scene.run_with(jump_tick + 1, |scene, tick| {
            let (from, frames) = (scene.pose(platform), clock(tick + 1) - clock(tick));
            scene.shift(platform, velocity * frames);
            let seconds = timing.seconds_of(&from, &scene.pose(platform), scene.seconds, frames);
            scene.world.level.set_move_seconds(platform, seconds);
            scene.input().jump = tick == jump_tick;
        });
        let (left_at, what) = (scene.state().floor_velocity(), format!("{frame_rate} fps, tick {jump_tick}"));
        assert!(trace.airborne() == 1 && left_at.distance(velocity) < 1e-6, "{what}: {left_at}");
    }
}

#[test]
fn it_keeps_to_a_wall_that_its_platform_moves_away_from() {
    let (mut scene, platform) = on_platform();
    scene.block(dvec3(2.5, 0.1, -9.0), dvec3(3.0, 9.0, 9.0));
    scene.steer(DVec2::X);
    let recede = |scene: &mut Scene, _| scene.shift(platform, DVec3::X * -0.02);
    scene.run_with(30, recede);
    assert!(scene.run_with(20, recede).wander() < 1e-6);
    scene.input().jump = true;
    assert!(scene.run_with(30, recede).places().all(|feet| feet.x > 2.5 - RADIUS - 1e-4));
}
