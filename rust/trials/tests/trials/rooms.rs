use foothold_net::room::{
    Client, Dropped, MAX_LEAD, MAX_MESSAGE_BYTES, MAX_PLAYERS, MAX_THING_BYTES, PeerId, Server, Setup, Unsent,
};
use foothold_sim::format::DecodeError;
use foothold_sim::glam::{DVec2, DVec3, dvec3};
use foothold_sim::{PlatformId, StepInput};
use foothold_trials::network::{Machine, Network, Weather};
use foothold_trials::{STEP, course, setup};

const ANN: PeerId = PeerId(2);
const BOB: PeerId = PeerId(1_900_000_000);

fn two_players(weather: Weather, seed: u64) -> Network {
    let mut network = Network::new(weather, seed);
    network.join(ANN, DVec3::ZERO);
    network.join(BOB, dvec3(0.0, 0.0, -3.0));
    network.run(150);
    network
}

/// Runs to and fro near the middle of the course.
fn wander(network: &mut Network, peer: PeerId, tick: u32) {
    if tick.is_multiple_of(15) {
        let (feet, aside) = (network.machine(peer).feet(peer), DVec2::new(network.rng.f64(), network.rng.f64()));
        network.input(peer).set_steering((aside - 0.5) * 3.0 - DVec2::new(feet.x, feet.z));
    }
}

#[test]
fn a_press_jumps_at_once_and_once_on_every_machine() {
    for (weather, seed) in (0..6).flat_map(|seed| [(Weather::ROUGH, seed), (Weather::FOUL, seed)]) {
        let mut network = two_players(weather, seed);
        for presses in 1..=12 {
            network.input(ANN).jump = true;
            network.tick();
            assert_eq!(network.machine(ANN).jumps(ANN), presses, "{weather:?}, seed {seed}");
            assert!(network.machine(ANN).feet(ANN).y > 0.05);
            for tick in 0..100 {
                wander(&mut network, ANN, tick);
                network.tick();
            }
        }
        *network.input(ANN) = StepInput::default();
        network.run(200);
        assert_eq!([&network.host, network.machine(ANN)].map(|it| it.jumps(ANN)), [12; 2], "{weather:?}, seed {seed}");
        assert_eq!(network.machine(BOB).jumps(ANN), 12, "{weather:?}, seed {seed}");
        assert_eq!(network.host.jumps(BOB), 0);
        network.assert_all_agree();
    }
}

#[test]
fn a_press_made_while_nothing_gets_through_is_not_lost() {
    for outage in [40, 400] {
        let mut network = two_players(Weather::CLEAR, 1);
        network.weather.loss = 1.0;
        network.input(ANN).jump = true;
        network.run(outage);
        assert!(network.machine(ANN).world.tick() <= network.host.world.tick() + MAX_LEAD as u64);
        network.weather.loss = 0.0;
        network.run(250);
        assert_eq!((network.host.jumps(ANN), network.machine(ANN).jumps(ANN)), (1, 1), "{outage} ticks");
        network.assert_all_agree();
    }
}

#[test]
fn a_right_guess_is_never_corrected() {
    let mut network = two_players(Weather { jitter: 0, ..Weather::ROUGH }, 1);
    let before = network.guests[&ANN].client.corrections();
    for tick in 0..900 {
        wander(&mut network, ANN, tick);
        network.input(ANN).jump = tick % 70 == 0;
        network.tick();
    }
    assert_eq!(network.guests[&ANN].client.corrections(), before);
    assert!((17..=20).contains(&network.guests[&ANN].client.round_trip_ticks()));
}

#[test]
fn the_server_owns_the_truth_and_a_correction_glides() {
    let mut network = two_players(Weather::ROUGH, 2);
    let ann = network.guests.get_mut(&ANN).unwrap();
    ann.machine.world.character_mut(ANN.character()).unwrap().set_position(DVec3::X).unwrap();
    ann.machine.world.character_mut(BOB.character()).unwrap().input = StepInput::toward(DVec2::X);
    ann.machine.world.game_bytes = vec![99];
    network.host.world.game_bytes = vec![7];
    let mut drawn = DVec3::X;
    for _ in 0..120 {
        network.tick();
        let now = network.machine(ANN).feet(ANN) + network.guests[&ANN].client.glides().values().sum::<DVec3>();
        assert!(std::mem::replace(&mut drawn, now).distance(now) < 0.25);
    }
    assert!(network.host.feet(ANN).x == 0.0 && network.host.feet(BOB).x == 0.0);
    assert_eq!(network.machine(ANN).world.game_bytes, [7]);
    network.assert_all_agree();
}

#[test]
fn others_are_drawn_smoothly_and_cut_on_a_teleport() {
    for seed in 0..4 {
        let mut network = two_players(Weather::ROUGH, seed);
        network.input(ANN).set_steering(DVec2::X * 0.1);
        network.run(60);
        for _ in 0..500 {
            let before = network.machine(BOB).feet(ANN);
            network.tick();
            let speed = (network.machine(BOB).feet(ANN).x - before.x) / STEP;
            assert!((0.44..0.56).contains(&speed), "seed {seed}: {speed} m/s");
        }
        *network.input(ANN) = StepInput::default();
        network.host.world.character_mut(ANN.character()).unwrap().teleport(dvec3(0.0, 0.0, -8.0)).unwrap();
        for _ in 0..90 {
            network.tick();
            assert!([ANN, BOB].iter().all(|&peer| [0.0, -8.0].contains(&network.machine(peer).feet(ANN).z.round())));
        }
        network.assert_all_agree();
    }
}

#[test]
fn a_rider_stays_on_its_platform_for_everyone() {
    let mut network = Network::new(Weather::ROUGH, 3);
    network.join(ANN, course::FERRY + dvec3(0.5, 0.3, 0.0));
    network.join(BOB, DVec3::ZERO);
    network.run(150);
    let aboard =
        |machine: &Machine| machine.feet(ANN) - machine.world.platform_pose(PlatformId(0)).unwrap().translation;
    let place = aboard(&network.host);
    assert!(place.length() < 1.0);
    for _ in 0..700 {
        network.tick();
        for machine in [&network.host, network.machine(ANN), network.machine(BOB)] {
            assert!(aboard(machine).distance(place) < 0.01, "{} and not {place}", aboard(machine));
        }
    }
}

#[test]
fn players_who_jostle_join_late_and_leave_all_agree() {
    for seed in 0..4 {
        let mut network = Network::new(Weather::ROUGH, seed);
        network.solid = true;
        for (index, peer) in [ANN, BOB, PeerId(7), PeerId(8)].into_iter().enumerate() {
            network.join(peer, dvec3(index as f64, 0.0, -4.0));
            network.run(60);
            for tick in 0..200 {
                network
                    .guests
                    .keys()
                    .copied()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|it| wander(&mut network, it, tick));
                network.tick();
            }
        }
        network.leave(BOB);
        [ANN, PeerId(7), PeerId(8)].into_iter().for_each(|peer| *network.input(peer) = StepInput::default());
        network.run(240);
        network.assert_all_agree();
    }
}

#[test]
fn clients_follow_a_change_of_delay_and_a_server_that_loads_a_state() {
    let mut network = two_players(Weather::CLEAR, 1);
    let start = network.host.world.snapshot();
    for (delay, presses) in [(40, 1), (1, 2)] {
        network.weather.delay = delay;
        network.run(400);
        network.host.world.restore(&start).unwrap();
        network.run(120);
        network.input(ANN).jump = true;
        network.run(200);
        let lead = network.machine(ANN).world.tick() - network.host.world.tick();
        assert!((delay..delay + 7).contains(&lead), "{lead} ticks ahead at a delay of {delay}");
        assert_eq!((network.host.jumps(ANN), network.machine(ANN).jumps(ANN)), (presses, presses));
        network.assert_all_agree();
    }
}

#[test]
fn either_end_may_start_again_on_the_same_connection() {
    let mut network = two_players(Weather::CLEAR, 1);
    let press = |network: &mut Network| {
        network.input(ANN).jump = true;
        network.run(150);
        network.host.jumps(ANN)
    };
    assert_eq!(press(&mut network), 1);
    network.join(ANN, DVec3::ZERO);
    network.run(100);
    assert_eq!(press(&mut network), 2);
    network.server = foothold_net::room::Server::new(setup(), 5000);
    network.run(150);
    assert_eq!(press(&mut network), 3);
}

#[test]
fn a_player_who_falls_silent_stops_running_and_then_loses_the_seat() {
    let mut network = two_players(Weather::CLEAR, 1);
    network.input(ANN).set_steering(DVec2::X * 0.3);
    network.run(30);
    network.weather.loss = 1.0;
    network.run(60);
    let feet = network.host.feet(ANN);
    network.run(30);
    assert!(feet.x > 0.5 && network.host.feet(ANN) == feet && network.server.is_seated(ANN));
    network.run(540);
    assert!(!network.server.is_seated(ANN));
}

#[test]
fn a_full_room_fits_its_messages_and_a_larger_state_is_reported() {
    let mut network = Network::new(Weather::CLEAR, 1);
    (0..MAX_PLAYERS as u32).for_each(|peer| network.join(PeerId(peer + 2), DVec3::X * f64::from(peer) * 0.03));
    network.run(90);
    network.assert_all_agree();
    network.host.world.game_bytes = (0..40_000).map(|_| network.rng.u8(..)).collect();
    network.guests.retain(|&peer, _| peer == ANN);
    (3..MAX_PLAYERS as u32 + 2).for_each(|peer| network.leave(PeerId(peer)));
    network.run(200);
    assert_eq!(network.machine(ANN).world.game_bytes, network.host.world.game_bytes);
    network.host.world.game_bytes = vec![1; MAX_THING_BYTES + 1];
    network.run(90);
    assert!(matches!(network.server.take_unsent()[..], [(None, Unsent::TooLarge(_))]));
}

#[test]
fn malformed_oversized_and_too_frequent_messages_are_dropped() {
    let mut network = two_players(Weather::CLEAR, 1);
    let message = network.guests[&ANN].client.message();
    let mut flipped = message.clone();
    flipped[9] ^= 1;
    assert_eq!(network.server.receive(ANN, &flipped), Err(DecodeError::Damaged.into()));
    let oversized = network.server.receive(ANN, &[0; MAX_MESSAGE_BYTES + 1]);
    assert!(matches!(oversized, Err(Dropped::Decode(DecodeError::TooLarge { .. }))));
    assert_eq!(Client::new(BOB, setup(), 0).receive(&message), Err(Dropped::Implausible));

    let heard = (0..1000).filter(|_| network.server.receive(ANN, &message).is_ok()).count();
    assert!((30..=64).contains(&heard), "{heard} were heard");
    network.input(BOB).jump = true;
    network.server.tick(&mut network.host);
    network.run(120);
    assert_eq!(network.host.jumps(BOB), 1, "a flood from one peer silences no other");
}

#[test]
fn a_peer_of_another_version_level_or_tick_rate_is_refused_and_both_are_told_which() {
    let older = |mut bytes: Vec<u8>| {
        bytes[4] = 1;
        bytes.truncate(bytes.len() - 8);
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        bytes
    };
    let cases = [
        (setup(), older as fn(_) -> _, "different versions"),
        (Setup::new("cave", STEP), |bytes| bytes, "different levels"),
        (Setup::new("course", STEP * 2.0), |bytes| bytes, "60 ticks a second, and the client 30"),
    ];
    for (own, change, reason) in cases {
        let (mut server, mut client) = (Server::new(setup(), 0), Client::new(ANN, own, 1));
        let _dropped_if_unreadable = server.receive(ANN, &change(client.message()));
        assert_eq!(server.take_newcomers(), []);
        server.take_messages().into_iter().for_each(|(_, bytes)| _ = client.receive(&change(bytes)));
        for refusal in [server.take_refusals()[0].1, client.refusal().unwrap()] {
            assert!(refusal.to_string().contains(reason), "{refusal}");
        }
    }
}
