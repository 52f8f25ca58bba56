//! What release 0.1.0 stored, in `fixtures/version_1*`, opens whole and plays.

use std::sync::Arc;

use foothold_net::replay::{Playback, Replay};
use foothold_reach::{Followers, Live, Map};
use foothold_sim::format::v1;
use foothold_sim::glam::DVec3;
use foothold_sim::{CharacterId, Event, Movement, Pose, Snapshot};
use foothold_trials::{Game, PINNED_TICKS, STEP, yard};

const BAKE: &[u8] = include_bytes!("../../fixtures/version_1.fhreach");

fn checksum(file: &[u8]) -> u64 {
    u64::from_le_bytes(*file.last_chunk().unwrap())
}

/// Its characters were gathered from a whole run, so that each field has a telling value in one of them.
#[test]
fn a_state_loses_no_bit_on_its_way_through_version_2() {
    let bytes = include_bytes!("../../fixtures/version_1.fhstate");
    let state = Snapshot::from_bytes(&Snapshot::from_bytes(bytes).unwrap().to_bytes()).unwrap();
    assert_eq!(v1::state_hash(&state), checksum(bytes));
    assert!(state.is_plausible() && state.tick == PINNED_TICKS);
    assert!(Pose::ALL.iter().all(|&pose| state.characters.iter().any(|character| character.state.pose() == pose)));
    let first = state.characters[0].state;
    assert_eq!((first.position().x, first.velocity().x), (-3.986111111111111, 0.8333333333333334));
    assert_eq!((first.facing(), first.respawn_position()), (-0.2617993877991494, DVec3::X * -4.0));
}

#[test]
fn a_replay_of_the_course_opens() {
    let replay = Replay::from_bytes(include_bytes!("../../fixtures/version_1.fhreplay")).unwrap();
    assert_eq!((replay.ticks(), replay.scene(), replay.trail().len()), (35, "res://course.tscn", 36));
    assert_eq!(replay.note(), "Version 1, with a ghost");
    let mut game = Game::new(0);
    Playback::start(Arc::new(replay), &mut game).unwrap();
    assert_eq!(game.world.tick(), 180);
}

#[test]
fn a_replay_plays_with_no_difference_unless_there_is_one() {
    let opened = Replay::from_bytes(include_bytes!("../../fixtures/version_1_yard.fhreplay")).unwrap();
    let saved_again = Replay::from_bytes(&opened.to_bytes()).unwrap();
    assert_eq!(saved_again, opened);
    let replay = Arc::new(saved_again);
    for (dash_speed, difference) in [(8.0, None), (9.0, Some(51))] {
        let mut world = yard::world();
        let character = world.character_mut(CharacterId(0)).unwrap();
        character.set_movement(Movement { dash_speed, ..*character.movement() }).unwrap();
        let mut playback = Playback::start(replay.clone(), &mut world).unwrap();
        playback.seek(&mut world, 240).unwrap();
        assert_eq!(playback.first_difference(), difference);
        let end = world.character(CharacterId(0)).unwrap().state().position().as_vec3().to_array();
        assert_eq!(end == replay.trail()[240].feet, difference.is_none());
    }
}

#[test]
fn a_bake_stays_fresh_and_keeps_its_id() {
    let (map, mut world) = (Map::from_bytes(&Map::from_bytes(BAKE).unwrap().to_bytes()).unwrap(), yard::world());
    assert_eq!((map.id(), map.spots().len(), map.leaps().len()), (checksum(BAKE), 46, 16));
    assert_eq!(map.fingerprint(), yard::survey(&world).fingerprint());
    world.character_mut(CharacterId(0)).unwrap().set_movement(Movement::default()).unwrap();
    assert_ne!(map.fingerprint(), yard::survey(&world).fingerprint());
}

#[test]
fn a_state_in_mid_leap_goes_on_to_the_end_of_its_route() {
    let (mut world, mut followers) = (yard::world(), Followers::default());
    world.load_state(include_bytes!("../../fixtures/version_1_on_route.fhstate")).unwrap();
    followers.offer_map(&world, &Arc::new(Map::from_bytes(BAKE).unwrap()));
    let finished = (0..200).any(|_| {
        followers.steer(&mut Live { world: &mut world, seconds: STEP, refresh: &mut |_, _| {} });
        world.step(STEP);
        world.load_state(&world.save_state()).unwrap();
        world.events().contains(&(CharacterId(0), Event::RouteFinished))
    });
    assert!(finished && world.character(CharacterId(0)).unwrap().state().position().distance(yard::LEDGE) < 0.01);
}
