use std::num::NonZeroU32;
use std::sync::Arc;

use foothold_net::replay::{MAX_TEXT_BYTES, Playback, RecordError, Recorder, Replay, ReplayError};
use foothold_sim::glam::{DVec3, Vec3};
use foothold_sim::{CharacterId, Stepper};
use foothold_trials::recording::{record, record_step};
use foothold_trials::{Game, STEP};

use crate::Forgetful;

/// Starts a replay, by way of its bytes.
fn start(replay: &Replay, stepper: &mut impl Stepper) -> Playback {
    Playback::start(Arc::new(Replay::from_bytes(&replay.to_bytes()).unwrap()), stepper).unwrap()
}

fn play_through(replay: &Replay, stepper: &mut impl Stepper) -> Option<u32> {
    let mut playback = start(replay, stepper);
    while !playback.is_finished() {
        playback.step(stepper);
    }
    playback.first_difference()
}

#[test]
fn a_replay_from_mid_run_ends_where_the_run_did() {
    let (mut game, mut other) = (Game::new(3), Game::new(3));
    (0..77).for_each(|_| drop(game.play()));
    let replay = record(&mut game, 900, 1);
    assert_eq!(play_through(&replay, &mut other), None);
    assert_eq!(other.world.save_state(), game.world.save_state());
    assert!((replay.seconds_at(u32::MAX) - 15.0).abs() < 1e-9);
}

#[test]
fn playback_names_the_first_hashed_tick_that_differs() {
    for (interval, expected) in [(1, Forgetful::SPRING_STEP), (20, 60)] {
        let replay = record(&mut Game::new(1), 150, interval);
        assert_eq!(play_through(&replay, &mut Forgetful::new(1)), Some(expected));
    }
}

#[test]
fn playing_each_tick_twice_catches_only_a_game_that_cannot_rewind() {
    let mut recorded = Forgetful::new(1);
    let mut recorder = Recorder::new(&recorded.game.world, None, NonZeroU32::MIN);
    for _ in 0..100 {
        recorder.before_step(&recorded.game.world, STEP).unwrap();
        recorded.step_as(&foothold_sim::StepOptions::new(STEP, &[]));
        recorder.after_step(&recorded.game.world);
    }
    let replay = recorder.finish();
    assert_eq!(play_through(&replay, &mut Forgetful::new(1)), None);

    fn twice(replay: &Replay, mut stepper: impl Stepper) -> Option<u32> {
        let mut playback = start(replay, &mut stepper);
        (0..replay.ticks()).for_each(|_| playback.step_twice(&mut stepper).unwrap());
        playback.first_difference()
    }
    assert_eq!(twice(&replay, Forgetful::new(1)), Some(Forgetful::SPRING_STEP / 2));
    assert_eq!(twice(&record(&mut Game::new(1), 400, 1), Game::new(1)), None);
}

#[test]
fn a_seek_reaches_the_state_that_playing_does() {
    let mut game = Game::new(5);
    let replay = record(&mut game.clone(), 700, 1);
    let mut hashes = vec![game.world.state_hash()];
    hashes.extend((0..700).map(|_| (game.play(), game.world.state_hash()).1));
    let (mut playback, mut rng) = (start(&replay, &mut game), fastrand::Rng::with_seed(5));
    for tick in [0, 9999, 120, 119, 240].into_iter().chain((0..40).map(|_| rng.u32(..700))) {
        playback.seek(&mut game, tick).unwrap();
        assert_eq!((playback.tick(), game.world.state_hash()), (tick.min(700), hashes[tick.min(700) as usize]));
        playback.step(&mut game);
    }
    assert_eq!(playback.first_difference(), None);
}

#[test]
fn steps_of_changing_length_and_rewinds_are_recorded() {
    let mut game = Game::new(2);
    let earlier = game.world.snapshot();
    game.play();
    let mut recorder = Recorder::new(&game.world, Some(CharacterId(0)), NonZeroU32::MIN);
    (0..60).for_each(|_| record_step(&mut game, &mut recorder, STEP));
    let checkpoint = game.world.snapshot();
    (0..40).for_each(|_| record_step(&mut game, &mut recorder, STEP * 2.0));
    game.world.restore(&checkpoint).unwrap();
    (0..30).for_each(|_| record_step(&mut game, &mut recorder, STEP / 2.0));

    let end = game.world.state_hash();
    game.world.restore(&earlier).unwrap();
    assert_eq!(recorder.before_step(&game.world, STEP), Err(RecordError::LeftBehind));
    let replay = recorder.finish();
    assert_eq!((replay.ticks(), play_through(&replay, &mut game), game.world.state_hash()), (90, None, end));
    assert!((replay.seconds_at(90) - 1.25).abs() < 1e-9);
    assert_eq!([0.5, 1.0, 1.1, 99.0].map(|seconds| replay.footprint_at(seconds).unwrap().0), [30, 60, 72, 90]);
}

#[test]
fn the_trail_follows_its_character_and_does_not_glide_through_a_teleport() {
    let mut game = Game::new(4);
    let replay = record(&mut game.clone(), 250, 1);
    let feet = |seconds| Vec3::from(replay.footprint_at(seconds).unwrap().1.feet).as_dvec3();
    let mut last = DVec3::ZERO;
    for tick in 1..=250 {
        game.play();
        let state = game.world.character(CharacterId(1)).unwrap().state();
        let (now, print) = (f64::from(tick) * STEP, replay.trail()[tick as usize]);
        assert!(feet(now).distance(state.position()) < 1e-4 && print.pose == state.pose());
        assert!(print.cut || tick != 200);
        let between = if print.cut { last } else { last.midpoint(state.position()) };
        assert!(tick == 1 || feet(now - STEP / 2.0).distance(between) < 1e-3, "tick {tick}");
        last = state.position();
    }
}

#[test]
fn damage_and_long_texts_are_refused() {
    let mut replay = record(&mut Game::new(1), 10, 1);
    let bytes = replay.to_bytes();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(Replay::from_bytes(&flipped).is_err() && Replay::from_bytes(&bytes[..at]).is_err());
    }
    assert!(Replay::from_bytes(&Game::new(1).world.save_state()).is_err());
    assert_eq!(replay.set_note(&"x".repeat(MAX_TEXT_BYTES + 1)), Err(ReplayError::TextTooLong));
}
