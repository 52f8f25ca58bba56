use foothold_sim::arc::{arc, arc_slope};
use foothold_sim::{JumpStyle, Refusal, ScriptedJumpState};

use crate::scene::*;

#[test]
fn a_held_jump_peaks_at_its_height_for_any_gravity_knobs_and_tick_rate() {
    let mut random = fastrand::Rng::with_seed(7);
    for case in 0..600 {
        let mut scene = Scene { seconds: 1.0 / [30.0, 60.0, 120.0][case % 3], ..Scene::flat() };
        let (height, gravity) = (between(&mut random, 0.05, 4.0), between(&mut random, 5.0, 30.0));
        scene.world.set_rules(Rules { gravity, ..Rules::default() }).unwrap();
        scene.tune(|it| {
            it.jump_height = height;
            it.release_gravity_scale = between(&mut random, 1.0, 6.0);
            it.fall_gravity_scale = between(&mut random, 0.5, 4.0);
            it.apex_gravity_scale = between(&mut random, 0.1, 1.0);
            it.max_fall_speed = between(&mut random, 1.0, 20.0);
        });
        let trace = scene.jump((8.0 / scene.seconds) as usize);
        assert_near(trace.rise(), height, 0.01, format_args!("case {case}"));
        assert!(trace.rise() <= height + 1e-9);
        let Event::Jumped { duration, .. } = scene.events[0] else { panic!("{:?}", scene.events) };
        let air = trace.airborne() as f64 * scene.seconds;
        assert!(air < duration + 1e-6 && duration < air + scene.seconds * 1.1, "case {case}: {air} s, not {duration}");
    }
}

#[test]
fn the_default_jump_has_the_computed_speed_and_time() {
    let mut scene = Scene::flat();
    scene.jump(70);
    let speed = (2.0 * 9.8 * 1.2f64).sqrt();
    let Event::Jumped { height: 1.2, duration } = scene.events[0] else { panic!("{:?}", scene.events) };
    assert_near(duration, 2.0 * speed / 9.8, 1e-9, "the duration");
    let impact = scene.events.iter().find_map(|event| match event {
        Event::Landed { impact_speed } => Some(*impact_speed),
        _ => None,
    });
    assert_near(impact.unwrap(), speed, 1e-6, "the impact speed");
    assert_eq!((scene.count(|event| *event == Event::ReachedApex), scene.state().air_time()), (1, 0.0));
}

#[test]
fn coyote_time_lasts_exactly_its_seconds_and_a_jump_closes_it() {
    for (rate, seconds) in [(30.0, 0.1), (60.0, 0.1), (120.0, 0.1), (60.0, 0.0)] {
        for late in 1..15 {
            let mut scene = Scene { seconds: 1.0 / rate, ..Scene::empty() };
            scene.tune(|it| it.coyote_seconds = seconds);
            scene.block(dvec3(-1.0, -1.0, -1.0), dvec3(1.0, 0.0, 1.0));
            scene.settle(DVec3::ZERO);
            scene.steer(DVec2::X);
            while scene.run(1).airborne() == 0 {}
            scene.run(late - 1);
            scene.run_with(4, |scene, _| scene.input().jump = true);
            assert_eq!(scene.jumps(), usize::from(late as f64 / rate <= seconds + 1e-9), "{late} ticks at {rate} Hz");
        }
    }
}

#[test]
fn the_buffer_lasts_exactly_its_seconds() {
    let flight = Scene::flat().jump(100).airborne() + 1;
    for early in 1..12 {
        let mut scene = Scene::flat();
        scene.jump(flight - early);
        scene.jump(20);
        assert_eq!(scene.jumps(), if early <= 6 { 2 } else { 1 }, "{early} ticks early");
        assert_eq!(matches!(scene.character().refusal(), Some(Refusal::InTheAir { .. })), early > 6);
    }
}

#[test]
fn a_ceiling_ends_the_rise_and_is_named() {
    let mut scene = Scene::flat();
    let ceiling = scene.block(dvec3(-5.0, 2.3, -5.0), dvec3(5.0, 3.0, 5.0));
    assert_near(scene.jump(60).rise(), 0.5, 1e-4, "the rise");
    assert_eq!(scene.count(|event| *event == Event::HitCeiling { body: ceiling }), 1);
}

#[test]
fn a_wall_takes_nothing_from_a_jump_and_adds_nothing() {
    for lean in [0.0, 0.2, 0.9] {
        let mut scene = Scene::flat();
        scene.profile(&Vec::from_iter((0..40).map(|i| f64::from(i) * 0.2).map(|y| [1.0 + y * lean, y])));
        scene.steer(heading(30.0));
        scene.run(40);
        assert_near(scene.jump(120).rise(), 1.2, 2e-3, format_args!("leaning {lean}"));
        assert_eq!((scene.feet().y, scene.count(|event| matches!(event, Event::Landed { .. }))), (0.0, 1));
    }
}

#[test]
fn a_launch_is_not_cut_by_letting_go_or_replaced_by_a_press() {
    let mut scene = Scene::flat();
    scene.tune(|it| it.release_gravity_scale = 4.0);
    scene.character().set_velocity(DVec3::Y * 9.8).unwrap();
    assert_near(scene.run_with(70, |scene, tick| scene.input().jump = tick < 3).rise(), 4.9, 1e-9, "the rise");
}

#[test]
fn the_arc_is_symmetric_and_peaks_in_the_middle_for_every_hang() {
    for hang in [0.0, 0.35, 0.9] {
        assert_eq!([0.0, 0.5, 1.0, -1.0, 2.0].map(|p| arc(p, hang)), [0.0, 1.0, 0.0, 0.0, 0.0]);
        for p in (1..50).map(|i| f64::from(i) / 100.0) {
            let formula = (1.0 - hang) * 4.0 * p * (1.0 - p) + hang * (std::f64::consts::PI * p).sin();
            assert_near(arc(p, hang), formula, 1e-12, "the formula");
            assert_near(arc(1.0 - p, hang), formula, 1e-12, "its mirror");
            assert_near(arc_slope(p, hang), (arc(p + 1e-6, hang) - arc(p - 1e-6, hang)) / 2e-6, 1e-6, "the slope");
            assert!(arc(p, hang) <= arc(p, 0.0) && arc(p, hang) < 1.0);
        }
    }
}

#[test]
fn a_timed_jump_follows_the_same_arc_as_a_scripted_one() {
    let mut scene = Scene::flat();
    scene.tune(|it| (it.jump_style, it.jump_height) = (JumpStyle::Timed, 1.6));
    let hop = scene.world.add_scripted_jump(None, ScriptedJumpState::default());
    assert!(scene.world.scripted_jump_mut(hop).unwrap().start(0.0));
    scene.input().jump = true;
    for tick in 1..=42 {
        scene.run(1);
        let jump = scene.world.scripted_jump_mut(hop).unwrap();
        assert!(tick == 42 || !jump.start(5.0), "a press in the air started another");
        let (height, landed) = (jump.height().unwrap_or(0.0), jump.has_landed());
        assert_near(height, 1.6 * arc(f64::from(tick) / 42.0, 0.35), 1e-9, "the scripted height");
        assert_near(scene.feet().y, height, 1e-9, "the character's height");
        assert_eq!([landed, scene.state().is_on_floor()], [tick == 42; 2]);
    }
}

#[test]
fn a_timed_jump_collides_and_falls_past_its_end() {
    let mut scene = Scene::empty();
    scene.tune(|it| (it.jump_style, it.jump_hang) = (JumpStyle::Timed, 0.0));
    let floor = scene.block(dvec3(-1.0, -1.0, -1.0), dvec3(1.0, 0.0, 1.0));
    let ceiling = scene.block(dvec3(-1.0, 2.3, -1.0), dvec3(1.0, 3.0, 1.0));
    assert_near(scene.jump(60).rise(), 0.5, 1e-4, "under the ceiling");
    scene.world.level.remove(ceiling);
    scene.jump(5);
    scene.world.level.remove(floor);
    scene.run(37 + 30);
    assert_near(scene.feet().y, -(4.0 * 1.2 / 0.7) * 0.5 - 4.9 * 0.25, 1e-6, "half a second past the end");
}

#[test]
fn bad_numbers_are_refused_or_clamped_by_name() {
    let mut character = Character::default();
    let fault = character.set_movement(Movement { speed: f64::NAN, ..Movement::default() }).unwrap_err();
    assert_eq!((fault.name, character.movement().speed), ("speed", 5.0));
    let fault = character.set_capsule(CapsuleSettings { radius: -1.0, ..CapsuleSettings::default() }).unwrap_err();
    assert_eq!((fault.name, character.capsule().radius), ("radius", 0.01));
    assert!(character.teleport(DVec3::INFINITY).is_err() && character.set_velocity(DVec3::NAN).is_err());
    assert_eq!(character.state(), Character::default().state());
}
