//! A state holds all that a step changes, and nothing else decides a result.

use foothold_sim::format::{DecodeError, VERSION};
use foothold_sim::glam::DVec3;
use foothold_sim::{Aabb, Character, CharacterId, Snapshot, StateError, StepOptions, Stepper, World};
use foothold_trials::fuzzing::mend;
use foothold_trials::{Game, STEP, VISIT_TICKS, course};

use crate::Forgetful;

const TICKS: u64 = 2500;

fn seeds() -> std::ops::Range<u64> {
    1..1 + std::env::var("FOOTHOLD_SEEDS").map_or(4, |count| count.parse().unwrap())
}

/// Plays both, and fails on the first tick at which they differ. `meddle` runs before each step.
fn assert_in_step(seed: u64, mut other: Game, mut meddle: impl FnMut(&Game, &mut Game)) {
    let mut game = Game::new(seed);
    for tick in 1..=TICKS {
        meddle(&game, &mut other);
        game.play();
        other.play();
        let (ours, theirs) = (game.world.snapshot(), other.world.snapshot());
        let difference = ours.characters.iter().zip(&theirs.characters).find(|(ours, theirs)| ours != theirs);
        assert!(ours.to_bytes() == theirs.to_bytes(), "seed {seed}, tick {tick}: {difference:?}");
    }
}

/// After each step, goes back a few and takes them again. Returns the first tick that then differs.
fn first_rollback_fault(stepper: &mut impl Stepper, seed: u64) -> Option<u64> {
    let (mut script, mut past) = (Game::new(seed), Vec::new());
    for tick in 0..TICKS as usize {
        let (before, inputs) = (stepper.snapshot().to_bytes(), script.inputs());
        script.play();
        let hash = stepper.step_as(&StepOptions { wants_hash: Some(VERSION), ..StepOptions::new(STEP, &inputs) }).hash;
        past.push((before, inputs, hash));

        let from = tick.saturating_sub(tick % 7);
        stepper.with_world(|world| world.load_state(&past[from].0)).unwrap();
        for (again, (_, inputs, hash)) in past.iter().enumerate().skip(from) {
            if stepper.step_as(&StepOptions { wants_hash: Some(VERSION), ..StepOptions::new(STEP, inputs) }).hash
                != *hash
            {
                return Some(again as u64 + 1);
            }
        }
    }
    None
}

#[test]
fn rolling_back_at_every_tick_changes_nothing() {
    for seed in seeds() {
        assert_eq!(first_rollback_fault(&mut Game::new(seed), seed), None, "seed {seed}");
    }
}

#[test]
fn rolling_back_catches_a_game_that_keeps_state_of_its_own() {
    let fault = first_rollback_fault(&mut Forgetful::new(1), 1);
    assert!(fault.is_some_and(|tick| tick <= Forgetful::SPRING_STEP.into()), "{fault:?}");
}

#[test]
fn a_fresh_world_carries_on_from_any_state() {
    for seed in seeds() {
        let fresh = Game::new(seed);
        assert_in_step(seed, fresh.clone(), |game, other| {
            other.clone_from(&fresh);
            other.world.load_state(&game.world.save_state()).unwrap();
        });
    }
}

#[test]
fn a_world_that_has_been_elsewhere_carries_on_from_any_state() {
    for seed in seeds() {
        let mut elsewhere = Game::new(seed + 100);
        assert_in_step(seed, Game::new(seed), |game, other| {
            elsewhere.play();
            other.world.restore(&elsewhere.world.snapshot()).unwrap();
            other.play();
            other.world.restore(&game.world.snapshot()).unwrap();
        });
    }
}

#[test]
fn the_order_and_ids_of_bodies_do_not_matter() {
    for seed in seeds() {
        let mut rng = fastrand::Rng::with_seed(seed);
        assert_in_step(seed, Game::on(course::build(|numbers| rng.shuffle(numbers)), seed), |_, _| {});
    }
}

#[test]
fn bodies_that_are_out_of_reach_do_not_matter() {
    for seed in seeds() {
        let whole = course::build(|_| {});
        let is_scenery =
            |id| whole.platforms().all(|platform| platform.1 != id) && id != foothold_sim::level::BodyId::RIM;
        let scenery: Vec<_> = whole.level.bodies().filter(|(id, _)| is_scenery(*id)).collect();
        assert_in_step(seed, Game::new(seed), |game, other| {
            // The game's own teleports and moves come first, as they do before a mirror looks.
            let mut next = game.clone();
            StepOptions::new(STEP, &game.inputs()).hand_out_inputs(&mut next.world);
            next.begin_step(STEP);
            let mut near = Vec::new();
            let mut gather = |region: Aabb| whole.level.bodies_in(region, |id| near.push(id));
            game.world.characters().chain(next.world.characters()).for_each(|(_, it)| gather(it.reach(STEP)));
            next.world.props.iter().for_each(|(_, it)| gather(it.reach(STEP).grown(1.0)));
            // A teleport can put characters inside each other, and the way out of that is not within their reach.
            let may_overlap = (game.world.tick() + 1) % VISIT_TICKS < 3;
            for &(id, body) in &scenery {
                match (may_overlap || near.contains(&id), other.world.level.body(id).is_some()) {
                    (true, false) => other.world.level.insert(id, body.clone()),
                    (false, true) => _ = other.world.level.remove(id),
                    _ => {}
                }
            }
        });
    }
}

#[test]
fn a_press_that_is_waiting_is_saved() {
    let mut game = Game::new(1);
    game.world.character_mut(CharacterId(0)).unwrap().input.jump = true;
    let saved = game.world.save_state();
    game.world.step(STEP);
    assert!(!game.world.character(CharacterId(0)).unwrap().input.jump);
    game.world.load_state(&saved).unwrap();
    assert!(game.world.character(CharacterId(0)).unwrap().input.jump);
}

#[test]
fn damaged_and_foreign_states_are_refused_and_change_nothing() {
    let mut game = Game::new(1);
    let saved = game.world.save_state();
    (0..30).for_each(|_| drop(game.play()));
    let before = game.world.state_hash();
    let mut refuse = |bytes: &[u8]| {
        let error = game.world.load_state(bytes).unwrap_err();
        assert_eq!(game.world.state_hash(), before);
        error
    };
    for at in 0..saved.len() {
        let mut flipped = saved.clone();
        flipped[at] ^= 1 << (at % 8);
        refuse(&flipped);
        refuse(&saved[..at]);
    }
    assert!(matches!(
        refuse(&vec![0; foothold_sim::MAX_STATE_BYTES + 1]),
        StateError::Decode(DecodeError::TooLarge { .. })
    ));

    let mut later = saved.clone();
    later[4] = 3;
    mend(&mut later);
    assert_eq!(refuse(&later), StateError::Decode(DecodeError::OtherVersion(3)));

    let mut unsound = Game::new(1).world.snapshot();
    unsound.platforms[0].seconds = f64::NAN;
    assert_eq!(refuse(&unsound.to_bytes()), StateError::Implausible);
    let disorders: [fn(&mut Snapshot); 4] = [
        |it| it.characters[1].id = it.characters[0].id,
        |it| it.characters.reverse(),
        |it| it.platforms.extend_from_within(..1),
        |it| it.props.reverse(),
    ];
    for disorder in disorders {
        let mut state = Game::new(1).world.snapshot();
        disorder(&mut state);
        assert_eq!(refuse(&state.to_bytes()), StateError::Implausible);
    }
    let mut other = World::default();
    other.roster.levels = vec![1];
    other.insert(CharacterId(99), Character::at(DVec3::ZERO).unwrap());
    assert_eq!(refuse(&other.save_state()), StateError::OtherLevel);
}
