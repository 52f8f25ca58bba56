//! What must not change by accident: the pinned run.

use std::collections::BTreeSet;

use foothold_sim::ready::KINDS;
use foothold_sim::{Event, Pose};
use foothold_trials::{Game, PINNED_TICKS, foothold_pinned_run};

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
                _ => format!("{event:?}").split([' ', '(']).next().unwrap().to_owned(),
            });
        }
        for (_, prop) in game.world.props.iter() {
            seen.extend(prop.is_asleep().then(|| "prop_asleep".to_owned()));
        }
        for (_, character) in game.world.characters() {
            seen.extend(character.floor_body().and_then(|it| game.world.props.id_of(it)).map(|_| "on_prop".to_owned()));
            let active = character.active_move().and_then(|key| character.moves.get(key));
            seen.extend(KINDS.iter().filter(|kind| active.and_then(kind.read).is_some()).map(|it| it.name.to_owned()));
            seen.insert(character.pose_name().to_owned());
            let state = character.state();
            seen.extend((state.up().y < -0.5 && state.is_on_floor()).then(|| "upside_down".to_owned()));
            seen.extend(state.is_swinging().then(|| "swinging".to_owned()));
        }
    }
    let events = "Jumped AirJumped WallJumped JumpCut ReachedApex ReachedMaxFallSpeed WallSlideStarted WallSlideEnded \
        Dashed CornerCorrected DroppedThrough Landed HitCeiling Crushed FellOut Shoved MoveStarted MoveStopped Struck \
        crawl mantle tread upside_down swinging prop_asleep on_prop";
    let missing: Vec<_> = events
        .split(' ')
        .chain(Pose::ALL.map(Pose::name))
        .chain(KINDS.map(|kind| kind.name))
        .filter(|it| !seen.contains(*it))
        .collect();
    assert!(missing.is_empty(), "it never has {missing:?}");
}
