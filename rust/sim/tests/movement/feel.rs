use crate::scene::*;

fn jump_with(change: impl FnOnce(&mut Movement), release_at: usize) -> (Scene, Trace) {
    let mut scene = Scene::flat();
    scene.tune(change);
    scene.input().jump = true;
    let trace = scene.run_with(200, |scene, tick| scene.input().jump_held = tick < release_at);
    (scene, trace)
}

#[test]
fn letting_go_shortens_a_jump_only_when_set() {
    let speed = (2.0 * 9.8 * 1.2f64).sqrt() - 0.98;
    let (scene, trace) = jump_with(|it| it.release_gravity_scale = 3.0, 6);
    assert_near(trace.rise(), 1.2 - speed * speed / 19.6 * (2.0 / 3.0), 2e-3, "a short hop");
    assert_eq!(scene.count(|event| *event == Event::JumpCut), 1);
    let (scene, trace) = jump_with(|_| {}, 6);
    assert_near(trace.rise(), 1.2, 1e-3, "with the knob off");
    assert_eq!(scene.count(|event| *event == Event::JumpCut), 0);
}

#[test]
fn the_fall_and_apex_knobs_change_the_time_as_computed() {
    let half = (2.0 * 1.2 / 9.8f64).sqrt();
    let seconds = |change: fn(&mut Movement)| jump_with(change, 200).1.airborne() as f64 / 60.0;
    assert_near(seconds(|it| it.fall_gravity_scale = 4.0), half * 1.5, 1.0 / 60.0, "a faster fall");
    assert_near(seconds(|it| it.gravity_scale = 4.0), half, 1.0 / 60.0, "more gravity");
    let launch = (2.0 * 9.8 * 1.2 - 1.5 * 1.5f64).sqrt();
    assert_near(seconds(|it| it.apex_gravity_scale = 0.5), 2.0 * (launch + 1.5) / 9.8, 1.0 / 60.0, "a float");
}

#[test]
fn the_fall_stops_gaining_at_its_top_speed() {
    let mut scene = Scene::empty();
    scene.tune(|it| it.max_fall_speed = 4.9);
    assert_near(scene.run(120).moved().y, -(4.9 * 0.25 + 4.9 * 1.5), 1e-9, "two seconds of falling");
    assert_eq!(scene.count(|event| *event == Event::ReachedMaxFallSpeed), 1);
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    let mut scene = Scene::flat();
    scene.tune(|it| it.air_jumps = 2);
    for round in 1..=2 {
        let trace = scene.run_with(240, |scene, tick| scene.input().jump = tick % 30 == 0 && tick <= 90);
        assert_near(trace.rise(), 3.6, 2e-3, "three jumps");
        assert_eq!((scene.jumps(), scene.count(|event| *event == Event::AirJumped { left: 0 })), (round * 3, round));
    }
}

#[test]
fn air_control_scales_steering_in_the_air() {
    for control in [0.0, 0.2, 1.0] {
        let mut scene = Scene::flat();
        scene.tune(|it| it.air_control = control);
        scene.jump(1);
        scene.steer(DVec2::X);
        scene.run(3);
        assert_near(scene.state().velocity().x, 2.5 * control, 1e-9, "the speed gained");
    }
}

#[test]
fn a_head_that_clips_a_ceiling_edge_slides_round_it() {
    for (reach, edge, clears) in [(0.0, 0.1, false), (0.3, 0.1, true), (0.3, -0.1, false)] {
        let mut scene = Scene::flat();
        scene.tune(|it| it.corner_correction = reach);
        scene.block(dvec3(edge, 2.3, -5.0), dvec3(5.0, 4.0, 5.0));
        let trace = scene.jump(80);
        assert_eq!(trace.rise() > 1.19, clears, "reach {reach}, edge {edge}: rose {}", trace.rise());
        assert_eq!(scene.count(|event| matches!(event, Event::CornerCorrected { .. })), usize::from(clears));
        assert_eq!(scene.count(|event| matches!(event, Event::HitCeiling { .. })), usize::from(!clears));
        assert!(trace.moved().length() <= reach + 1e-9);
    }
}

#[test]
fn feet_that_just_miss_a_ledge_are_helped_on() {
    for (reach, height, end) in [(0.0, 1.45, 0.0), (0.3, 1.45, 1.45), (0.3, 1.55, 0.0)] {
        let mut scene = Scene::flat();
        scene.tune(|it| it.corner_correction = reach);
        scene.block(dvec3(1.0, 0.0, -5.0), dvec3(20.0, height, 5.0));
        scene.steer(DVec2::X);
        scene.jump(90);
        assert_near(scene.feet().y, end, 1e-9, format_args!("reach {reach}, a ledge of {height} m"));
    }
}

fn shaft() -> Scene {
    let mut scene = Scene::flat();
    scene.block(dvec3(1.0, 0.0, -5.0), dvec3(2.0, 60.0, 5.0));
    scene.block(dvec3(-2.0, 0.0, -5.0), dvec3(-1.0, 60.0, 5.0));
    scene
}

#[test]
fn it_slides_down_a_wall_only_while_pressed_against_it() {
    let mut scene = shaft();
    scene.tune(|it| it.wall_slide_speed = 2.0);
    scene.character().teleport(DVec3::Y * 30.0).unwrap();
    scene.steer(DVec2::X);
    scene.run(40);
    assert_near(scene.run(60).moved().y, -2.0, 1e-9, "a second of sliding");
    scene.steer(DVec2::ZERO);
    assert!(scene.run(60).moved().y < -6.0);
    let slides = scene.events.iter().filter(|it| matches!(it, Event::WallSlideStarted { .. } | Event::WallSlideEnded));
    assert!(slides.eq(&[Event::WallSlideStarted { normal: DVec3::NEG_X }, Event::WallSlideEnded]));
}

#[test]
fn wall_jumps_climb_a_shaft_only_when_set() {
    for speed in [0.0, 5.0] {
        let mut scene = shaft();
        scene.tune(|it| it.wall_jump_speed = speed);
        scene.steer(DVec2::X);
        scene.jump(1);
        let trace = scene.run_with(300, |scene, _| {
            if let Some(normal) = scene.state().wall_normal() {
                scene.steer(normal.xz());
                scene.input().jump = true;
            }
        });
        assert!(if speed > 0.0 { trace.rise() > 10.0 } else { trace.rise() < 1.21 }, "rose {}", trace.rise());
        assert_eq!(scene.count(|event| *event == Event::WallJumped { normal: DVec3::X }) > 3, speed > 0.0);
    }
}

#[test]
fn a_wall_jump_works_just_after_pushing_away_and_with_no_stick() {
    for (steer, wait, jumps) in [(DVec2::NEG_X, 4, 1), (DVec2::NEG_X, 9, 0), (DVec2::ZERO, 30, 1)] {
        let mut scene = shaft();
        scene.tune(|it| it.wall_jump_speed = 5.0);
        scene.character().teleport(DVec3::Y * 30.0).unwrap();
        scene.steer(DVec2::X);
        scene.run(20);
        scene.steer(steer);
        scene.run(wait);
        scene.jump(1);
        assert_eq!(scene.jumps(), jumps, "steering {steer} for {wait} ticks");
    }
}

#[test]
fn a_dash_is_level_and_comes_once_in_the_air() {
    let dashes = |scene: &Scene| scene.count(|event| matches!(event, Event::Dashed { .. }));
    for rate in [30.0, 60.0, 120.0] {
        let mut scene = Scene { seconds: 1.0 / rate, ..Scene::flat() };
        scene.input().dash = true;
        assert_eq!((scene.run(5).wander(), dashes(&scene)), (0.0, 0), "it is off until set");
        scene.tune(|it| (it.dash_speed, it.dash_seconds) = (15.0, 0.2));
        scene.character().teleport(DVec3::Y * 50.0).unwrap();
        scene.input().dash = true;
        assert!(scene.run((0.2 * rate) as usize).moved().distance(DVec3::NEG_Z * 3.0) < 1e-6, "along its facing");
        scene.run_with(rate as usize * 2, |scene, _| scene.input().dash = true);
        assert_eq!(dashes(&scene), 1);
        scene.settle(DVec3::ZERO);
        scene.run_with(rate as usize, |scene, _| scene.input().dash = true);
        assert_eq!(dashes(&scene), 2, "each takes 0.2 s and waits 0.3 s");
    }
}
