//! What must not change by accident: the pinned run, and the stored formats.

use std::collections::BTreeSet;

use foothold_sim::replay::Replay;
use foothold_sim::{Event, Pose, Snapshot};
use foothold_trials::fixtures::listing;
use foothold_trials::{Game, PINNED_TICKS, foothold_pinned_run};

const FORMAT_CHANGED: &str = "the stored format has changed; see docs/replays.md";

#[test]
fn the_run_has_its_pinned_hash() {
    let hash = format!("{:016x}", foothold_pinned_run());
    let pinned = include_str!("../../fixtures/pinned_hash.txt").trim();
    assert_eq!(hash, pinned, "if characters were meant to move differently, run `cargo xtask determinism --pin`");
}

#[test]
fn the_pinned_run_uses_every_move() {
    let (mut game, mut seen) = (Game::new(0), BTreeSet::new());
    for _ in 0..PINNED_TICKS {
        for (_, event) in game.play().events {
            seen.insert(match event {
                Event::PoseChanged(pose) => pose.name().to_owned(),
                _ => format!("{event:?}").split(' ').next().unwrap().to_owned(),
            });
        }
    }
    let events = "Jumped AirJumped WallJumped JumpCut ReachedApex ReachedMaxFallSpeed WallSlideStarted WallSlideEnded \
        Dashed CornerCorrected DroppedThrough Landed HitCeiling Crushed FellOut Shoved";
    let missing: Vec<_> = events.split(' ').chain(Pose::ALL.map(Pose::name)).filter(|it| !seen.contains(*it)).collect();
    assert!(missing.is_empty(), "it never has {missing:?}");
}

/// The listing names each field, so two that trade places are caught although the bytes still decode.
fn assert_lists(listed: &str, stored: &str) {
    let difference = listed.lines().zip(stored.lines()).find(|(listed, stored)| listed != stored);
    assert!(listed == stored, "{FORMAT_CHANGED}: {difference:#?}");
}

#[test]
fn the_version_1_state_opens() {
    let bytes = include_bytes!("../../fixtures/version_1.fhstate");
    let state = Snapshot::from_bytes(bytes).expect(FORMAT_CHANGED);
    assert_lists(&listing(&state), include_str!("../../fixtures/version_1.fhstate.txt"));
    assert!(state.is_plausible() && state.tick == PINNED_TICKS);
    assert!(Pose::ALL.iter().all(|&pose| state.characters.iter().any(|character| character.1.pose() == pose)));
}

#[test]
fn the_version_1_replay_opens() {
    let replay = Replay::from_bytes(include_bytes!("../../fixtures/version_1.fhreplay")).expect(FORMAT_CHANGED);
    assert_lists(&listing(&replay), include_str!("../../fixtures/version_1.fhreplay.txt"));
    assert_eq!((replay.ticks(), replay.scene(), replay.trail().len()), (35, "res://course.tscn", 36));
    let mut game = Game::new(0);
    game.world.restore(&replay.first_state().unwrap()).unwrap();
    assert_eq!(game.world.tick(), 180);
}
