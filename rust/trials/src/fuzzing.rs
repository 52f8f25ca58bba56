//! What the fuzzers do with their bytes. Each mends the checksums, so that damage reaches what lies behind them.

use std::num::NonZeroU32;
use std::sync::Arc;

use foothold_net::replay::{Playback, Recorder, Replay};
use foothold_net::room::{Client, PeerId, Refusal, Server, Setup};
use foothold_reach::{Followers, Link, Live, Map, Progress, TouchTarget};
use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::level::{Body, BodyId, Shape};
use foothold_sim::{Character, CharacterId, EntityId, Prefab, Prop, SavedCharacter, SavedInput, Snapshot, World};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Game, STEP, course, recording, setup, yard};

/// A fuzzer's name, and what it runs.
pub type Target = (&'static str, fn(&[u8]));
pub const TARGETS: [Target; 4] = [("state", state), ("replay", replay), ("message", message), ("bake", bake)];

const VERSION_1_BAKE: &[u8] = include_bytes!("../fixtures/version_1.fhreach");
const PLAYER: PeerId = PeerId(2);
/// The first byte of each item of the message fuzzer's input says who the rest is for, by its lowest bit.
const FOR_SERVER: u8 = 0;
const FOR_CLIENT: u8 = 1;
/// How many items it reads.
const ITEMS: usize = 16;

thread_local! {
    static BAKE: Arc<Map> = Arc::new(Map::from_bytes(VERSION_1_BAKE).expect("a bake"));
    static BAKE_WITH_WAYS: Arc<Map> = {
        let mut world = yard::world();
        yard::add_ways(&mut world);
        let survey = yard::survey(&world).with_links(vec![Link { start: yard::PERCH, end: yard::LEDGE }]);
        Arc::new(survey.bake(1, &Progress::default()).expect("a bake"))
    };
    static GAME: Game = {
        let mut game = Game::new(0);
        game.world.prefabs.push(enemy());
        game
    };
    static ROOM: World = {
        let mut world = course::build(|_| {});
        for (peer, feet) in [(PLAYER, course::FERRY), (PeerId(3), course::FERRY.with_z(8.0))] {
            world.insert(peer.character(), Character::at(feet).expect("a place"));
        }
        let pose = DAffine3::from_translation(course::FERRY + DVec3::new(1.0, 0.45, 0.0));
        world.level.insert(BodyId(2000), Body::new(Shape::cuboid(DVec3::splat(0.4)).expect("a box"), pose));
        world.props.add(BodyId(2000), Prop::at(pose).expect("a place"));
        world.prefabs.push(enemy());
        world
    };
}

fn enemy() -> Prefab {
    Prefab::new(1, |world, spawn| {
        let mut character = Character::at(spawn.position).unwrap_or_default();
        character.saved_input = SavedInput::All;
        world.insert(spawn.id.part(0), character);
    })
}

/// Makes the last eight bytes the checksum of the others.
pub fn mend(sealed: &mut [u8]) {
    if let Some((body, checksum)) = sealed.split_last_chunk_mut() {
        *checksum = xxh3_64(body).to_le_bytes();
    }
}

fn mended(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    mend(&mut bytes);
    bytes
}

pub fn state(bytes: &[u8]) {
    Snapshot::from_bytes(bytes).ok();
    let Ok(snapshot) = Snapshot::from_bytes(&mended(bytes)) else { return };
    let mut game = GAME.with(Game::clone);
    let before = game.world.state_hash();
    if game.world.restore(&snapshot).is_err() {
        return assert_eq!(game.world.state_hash(), before, "a refused state changed the world");
    }
    let (loaded, hash) = (game.world.snapshot(), game.world.state_hash());
    // A capsule that is held to more than its own size is cut to that, so sizes may differ.
    let motion = |it: &SavedCharacter| (it.state.position(), it.state.velocity(), it.state.facing(), it.state.pose());
    for saved in &snapshot.characters {
        loaded.characters.iter().filter(|it| it.id == saved.id).for_each(|it| assert_eq!(motion(it), motion(saved)));
    }
    game.world.load_state(&loaded.to_bytes()).expect("its own state");
    assert_eq!(game.world.state_hash(), hash);
    (0..3).for_each(|_| drop(game.play()));
}

/// A state in the yard may hold a route, and a bake must answer questions.
pub fn bake(bytes: &[u8]) {
    let (mut world, bytes) = (yard::world(), mended(bytes));
    let map = match world.load_state(&bytes) {
        Ok(()) => Ok(BAKE.with(Arc::clone)),
        Err(_) => Map::from_bytes(&bytes).map(Arc::new),
    };
    let Ok(map) = map else { return };
    yard::add_ways(&mut world);
    assert_eq!(Map::from_bytes(&map.to_bytes()).map(|again| again.id()), Ok(map.id()));
    let (id, character) = world.characters().next().map(|(id, it)| (id, it.clone())).expect("a character");
    let mut followers = Followers::default();
    let live = &mut Live { world: &mut world, seconds: STEP, refresh: &mut |_, _| {} };
    followers.offer_map(live.world, &BAKE_WITH_WAYS.with(Arc::clone));
    followers.offer_map(live.world, &map);
    if character.controller().is_none() {
        let coin = (Shape::sphere(0.2).expect("a ball"), DAffine3::from_translation(yard::PERCH + DVec3::Y));
        map.touches(live, &character, DVec3::ZERO, &[TouchTarget { shapes: vec![coin], carrier: None }]);
        let route = [yard::PERCH, yard::LEDGE].into_iter().find_map(|to| map.route(live, &character, DVec3::ZERO, to));
        route.inspect(|route| followers.follow_route(live.world, id, route));
    }
    for _ in 0..3 {
        followers.steer(live);
        live.world.step(STEP);
    }
}

pub fn replay(bytes: &[u8]) {
    Replay::from_bytes(bytes).ok();
    let mut bytes = bytes.to_vec();
    // The first state has a checksum of its own, and its length stands in the two bytes before it.
    if let Some(at) = bytes.windows(6).position(|window| window[2..] == *b"FHST") {
        let length = usize::from(bytes[at] & 0x7f) + (usize::from(bytes[at + 1]) << 7);
        bytes.get_mut(at + 2..at + 2 + length).map(mend);
    }
    let Ok(replay) = Replay::from_bytes(&mended(&bytes)) else { return };
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).as_ref(), Ok(&replay));
    assert!(replay.seconds_at(replay.ticks()) >= 0.0);
    let mut game = GAME.with(Game::clone);
    if let Ok(mut playback) = Playback::start(Arc::new(replay), &mut game) {
        playback.seek(&mut game, 4).and(playback.seek(&mut game, 1)).expect("its own states");
        playback.step(&mut game);
    }
}

/// Reads items, each a kind, a length in two bytes, and that many bytes; and ticks whoever gets one.
pub fn message(mut bytes: &[u8]) {
    let (mut server, mut client) = (Server::new(setup(), 0), Client::new(PLAYER, setup(), 0));
    let (mut truth, mut guess) = (ROOM.with(World::clone), ROOM.with(World::clone));
    for _ in 0..ITEMS {
        let Some((&[kind, low, high], rest)) = bytes.split_first_chunk() else { return };
        let item;
        (item, bytes) = rest.split_at(rest.len().min(u16::from_le_bytes([low, high]).into()));
        if kind & 1 == FOR_SERVER {
            server.receive(PLAYER, item).or_else(|_| server.receive(PLAYER, &mended(item))).ok();
            server.take_newcomers().into_iter().for_each(|peer| server.seat(peer));
            server.tick(&mut truth);
        } else {
            client.receive(&mended(item)).ok();
            client.tick(&mut guess);
            client.message();
        }
    }
}

fn item(kind: u8, bytes: &[u8]) -> Vec<u8> {
    [&[kind], &(bytes.len() as u16).to_le_bytes()[..], bytes].concat()
}

/// Real traffic, as a world fills, empties and is left: what a client sent, and what its server sent.
fn traffic(variety: usize) -> [Vec<Vec<u8>>; 2] {
    let (mut server, mut client) = (Server::new(setup(), 0), Client::new(PLAYER, setup(), 0));
    let (mut truth, mut guess) = (ROOM.with(World::clone), ROOM.with(World::clone));
    let [mut asked, mut told] = [Vec::new(), Vec::new()];
    truth.game_bytes = (0..variety as u64 * 500).map(|index| xxh3_64(&index.to_le_bytes()) as u8).collect();
    for tick in 0..30 {
        guess.character_mut(PLAYER.character()).expect("a player").input.jump = tick % 7 == 0;
        truth.character_mut(PeerId(3).character()).expect("a player").input.jump = tick % 5 == variety;
        match truth.roster.spawned.first().map(|spawn| spawn.id) {
            _ if tick % 8 != variety => {}
            Some(id) => _ = truth.despawn(id),
            None => _ = truth.spawn(0, DAffine3::from_translation(DVec3::Y), None),
        }
        if tick == 9 + variety {
            // The server will deny it.
            guess.spawn(0, DAffine3::from_translation(DVec3::X), Some(PLAYER.character())).expect("room for it");
        }
        client.tick(&mut guess);
        asked.push(item(FOR_SERVER, &client.message()));
        server.receive(PLAYER, &client.message()).expect("a sound message");
        server.take_newcomers().into_iter().for_each(|peer| server.seat(peer));
        match (variety, tick) {
            (1, 20) => server.set_setup(Setup::new("another level", STEP)),
            (2, 10) => server.refuse(PLAYER, Refusal::Full),
            _ => {}
        }
        server.tick(&mut truth);
        for (_, message) in server.take_messages() {
            client.receive(&message).expect("a sound message");
            told.push(item(FOR_CLIENT, &message));
        }
    }
    [asked, told]
}

/// A state and a replay in which the game has spawned and despawned between steps.
fn comings_and_goings() -> [(&'static str, Vec<u8>); 2] {
    let mut game = GAME.with(Game::clone);
    let mut recorder = Recorder::new(&game.world, None, NonZeroU32::MIN);
    for index in 0..4 {
        let pose = DAffine3::from_translation(DVec3::Y * 3.0) * DAffine3::from_rotation_y(index as f64);
        let born = game.world.spawn(0, pose, None).expect("room for it");
        recording::record_step(&mut game, &mut recorder, STEP);
        game.world.despawn(if index % 2 == 0 { EntityId::of(CharacterId(index)) } else { born });
    }
    [("state/spawns", game.world.save_state()), ("replay/spawns", recorder.finish().to_bytes())]
}

/// A state with a route under way that has a waypoint ahead.
fn on_way_to_spring() -> Vec<u8> {
    let (mut world, mut followers) = (yard::world(), Followers::default());
    yard::add_ways(&mut world);
    let (id, character) = world.characters().next().map(|(id, it)| (id, it.clone())).expect("a character");
    let live = &mut Live { world: &mut world, seconds: STEP, refresh: &mut |_, _| {} };
    let route = BAKE_WITH_WAYS.with(|map| map.route(live, &character, DVec3::ZERO, yard::PERCH)).expect("a route");
    followers.follow_route(live.world, id, &route);
    for _ in 0..8 {
        followers.steer(live);
        live.world.step(STEP);
    }
    world.save_state()
}

/// Sound input for each target to start from, under a folder of its name.
pub fn seeds() -> Vec<(String, Vec<u8>)> {
    let (mut game, mut seeds) = (Game::new(0), Vec::new());
    for index in 0..24 {
        (0..83).for_each(|_| drop(game.play()));
        seeds.push((format!("state/{index}"), game.world.save_state()));
        seeds.push((format!("replay/{index}"), recording::record(&mut game, index % 6, 1 + index % 2).to_bytes()));
    }
    let (on_route, mut world) = (include_bytes!("../fixtures/version_1_on_route.fhstate"), yard::world());
    let mut followers = Followers::default();
    world.load_state(on_route).expect("a state");
    followers.offer_map(&world, &BAKE.with(Arc::clone));
    followers.steer(&mut Live { world: &mut world, seconds: STEP, refresh: &mut |_, _| {} });
    let stored = [
        ("state/version_1", include_bytes!("../fixtures/version_1.fhstate").to_vec()),
        ("replay/version_1", include_bytes!("../fixtures/version_1.fhreplay").to_vec()),
        ("bake/version_1", VERSION_1_BAKE.to_vec()),
        ("bake/version_2", BAKE.with(|map| map.to_bytes())),
        ("bake/ways", BAKE_WITH_WAYS.with(|map| map.to_bytes())),
        ("bake/route_by_spring", on_way_to_spring()),
        ("bake/route_1", on_route.to_vec()),
        ("bake/route_2", world.save_state()),
    ];
    seeds.extend(stored.into_iter().chain(comings_and_goings()).map(|(name, bytes)| (name.to_owned(), bytes)));
    // A message is a change to earlier ones, so each run starts at the start.
    let runs =
        (0..4).flat_map(traffic).flat_map(|items| [2, ITEMS].map(|count| items[..count.min(items.len())].concat()));
    seeds.extend(runs.enumerate().map(|(index, run)| (format!("message/{index}"), run)));
    seeds
}
