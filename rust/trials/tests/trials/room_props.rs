use foothold_net::room::PeerId;
use foothold_sim::glam::{DAffine3, DVec2, DVec3, dvec3};
use foothold_sim::level::{Body, BodyId, Shape};
use foothold_sim::{EntityId, Prop, PropId, PropSettings, StepInput};
use foothold_trials::network::{Machine, Network, Weather};
use foothold_trials::town::{self, Folk};

const ANN: PeerId = PeerId(2);
const BOB: PeerId = PeerId(3);
const LATE: PeerId = PeerId(4);
const CRATE: PropId = PropId(0);

/// A crate wide enough for two, and far from it a pile that falls in a heap.
fn store() -> Machine {
    let mut machine = town::build(Folk::Resting, 0);
    let pile = (0..5).map(f64::from).map(|at| (dvec3(at * 0.3, 1.0 + at * 1.2, -60.0), DVec3::splat(0.5)));
    for ((middle, half), id) in [(dvec3(2.0, 0.5, 0.0), dvec3(0.5, 0.5, 1.5))].into_iter().chain(pile).zip(10..) {
        let pose = DAffine3::from_translation(middle);
        machine.world.level.insert(BodyId(id), Body::new(Shape::cuboid(half).unwrap(), pose));
        let mut prop = Prop::at(pose).unwrap();
        // Players are on the second layer.
        prop.set_settings(PropSettings { mask: 3, ..PropSettings::default() }).unwrap();
        machine.world.props.add(BodyId(id), prop);
    }
    machine
}

fn push_together(weather: Weather, seed: u64) -> Network {
    let mut network = Network::on(store(), weather, seed);
    network.join(ANN, DVec3::Z * 0.8);
    network.join(BOB, DVec3::Z * -0.8);
    network.run(120);
    [ANN, BOB].into_iter().for_each(|peer| network.input(peer).set_steering(DVec2::X * 0.5));
    let drawn = |network: &Network| {
        let glide = network.guests[&ANN].client.glides().get(&EntityId::of(CRATE)).copied();
        network.machine(ANN).world.props.get(CRATE).unwrap().state().position + glide.unwrap_or_default()
    };
    for _ in 0..180 {
        let before = drawn(&network);
        network.tick();
        assert!(drawn(&network).distance(before) < 0.2, "it leapt from {before} to {}", drawn(&network));
    }
    [ANN, BOB].into_iter().for_each(|peer| *network.input(peer) = StepInput::default());
    network.run(360);
    network
}

/// They are asleep and alike, and stay so with no more corrections.
fn assert_props_agree(network: &mut Network) {
    let corrections = |network: &Network| network.guests.values().map(|it| it.client.corrections()).collect::<Vec<_>>();
    let before = corrections(network);
    for _ in 0..240 {
        network.tick();
        assert!(network.host.world.props.iter().all(|(_, prop)| prop.is_asleep()));
        for (peer, guest) in &network.guests {
            assert_eq!(guest.machine.world.snapshot().props, network.host.world.snapshot().props, "{peer:?}");
        }
    }
    assert_eq!(corrections(network), before);
    network.assert_all_agree();
}

#[test]
fn two_players_push_one_crate_to_the_same_place_on_every_machine() {
    for (weather, seed) in [(Weather::CLEAR, 0), (Weather::ROUGH, 1), (Weather::ROUGH, 2)] {
        let mut network = push_together(weather, seed);
        let place = network.host.world.props.get(CRATE).unwrap().state().position;
        assert!(place.x > 5.0, "it only got to {place}");
        assert_props_agree(&mut network);
    }
}

#[test]
fn a_late_player_finds_sleeping_props_where_they_lie() {
    for seed in 0..3 {
        let mut network = push_together(Weather::ROUGH, seed);
        network.join(LATE, DVec3::Z * 10.0);
        network.run(150);
        assert_props_agree(&mut network);
    }
}
