//! Makes the stored state and replay that every later release must open, each with a listing of what it holds.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use foothold_sim::replay::{Recorder, Replay};
use foothold_sim::{CharacterId, Snapshot, StepOptions, Stepper};

use crate::{Game, PINNED_TICKS, STEP};

/// Records `ticks` of the script from where `game` is, with a ghost of its second character.
pub fn record(game: &mut Game, ticks: u32, hash_interval: u32) -> Replay {
    let interval = NonZeroU32::new(hash_interval).expect("an interval");
    let mut recorder = Recorder::new(&game.world, Some(CharacterId(1)), interval);
    for _ in 0..ticks {
        record_step(game, &mut recorder, STEP);
    }
    recorder.finish()
}

/// Takes one step of the script, and records it.
pub fn record_step(game: &mut Game, recorder: &mut Recorder, seconds: f64) {
    game.hop();
    StepOptions::new(seconds, &game.inputs()).hand_out_inputs(&mut game.world);
    recorder.before_step(&game.world, seconds).expect("room to record");
    game.step_as(&StepOptions::new(seconds, &[]));
    recorder.after_step(&game.world);
}

/// A state whose characters are gathered from the whole run, so that each field and variant has a telling value.
fn varied_state() -> Snapshot {
    let (mut game, mut seen, mut characters) = (Game::new(0), BTreeSet::new(), Vec::new());
    for _ in 0..PINNED_TICKS {
        game.play();
        for (_, state, _) in game.world.snapshot().characters {
            let known = seen.len();
            // Each field's name with the first word of its value, and with every number but zero alike.
            let listing = format!("{state:?}");
            let words: Vec<_> = listing.split([' ', '(', ')', ',']).filter(|word| !word.is_empty()).collect();
            let blurred = |word: &str| word.parse::<f64>().map_or(word.to_owned(), |it| (it == 0.0).to_string());
            let fields = words.windows(2).filter(|pair| pair[0].ends_with(':'));
            seen.extend(fields.map(|pair| (pair[0].to_owned(), blurred(pair[1]))));
            if seen.len() > known {
                let count = characters.len() as u64;
                characters.push((CharacterId(count * 3), state, [1, 2, 4].map(|bit| count & bit != 0)));
            }
        }
    }
    Snapshot { characters, ..game.world.snapshot() }
}

/// What a fixture holds, field by field, on lines of about one character each.
pub fn listing(fixture: &impl std::fmt::Debug) -> String {
    format!("{fixture:?}\n").replace(" (CharacterId(", "\n(CharacterId(").replace(" Footprint {", "\nFootprint {")
}

/// Each file's name and bytes.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let (state, mut game) = (varied_state(), Game::new(0));
    (0..180).for_each(|_| drop(game.play()));
    let mut replay = record(&mut game, 35, 5);
    replay.set_scene("res://course.tscn").and(replay.set_note("Version 1, with a ghost")).expect("short texts");
    let files = [
        ("version_1.fhstate", state.to_bytes()),
        ("version_1.fhstate.txt", listing(&state).into()),
        ("version_1.fhreplay", replay.to_bytes()),
        ("version_1.fhreplay.txt", listing(&replay).into()),
    ];
    files.map(|(name, bytes)| (name.to_owned(), bytes)).into()
}
