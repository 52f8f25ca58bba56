use foothold_net::room::{LEVEL_PATIENCE, PeerId, Refusal, Setup};
use foothold_sim::glam::DVec3;
use foothold_sim::{CharacterId, StepInput};
use foothold_trials::STEP;
use foothold_trials::network::{Network, Weather};
use foothold_trials::town::{self, Folk};

const ANN: PeerId = PeerId(2);
const NPCS: usize = 120;

fn server_goes_to_town(weather: Weather, seed: u64) -> Network {
    let mut network = Network::new(weather, seed);
    network.join(ANN, DVec3::ZERO);
    network.run(120);
    network.input(ANN).jump = true;
    network.run(120);
    network.host = town::build(Folk::Patrolling, 4);
    network.server.set_setup(Setup::new("town", STEP));
    network
}

#[test]
fn a_client_is_told_of_the_next_level_once_and_plays_on_there() {
    for (weather, seed) in [(Weather::CLEAR, 0), (Weather::ROUGH, 1), (Weather::FOUL, 2)] {
        let (mut network, mut told) = (server_goes_to_town(weather, seed), Vec::new());
        for _ in 0..900 {
            network.tick();
            told.extend(network.guests.get_mut(&ANN).unwrap().client.take_level());
        }
        assert_eq!(told, ["town"]);
        assert!(network.server.is_awaited(ANN));

        let ann = network.guests.get_mut(&ANN).unwrap();
        ann.machine = town::build(Folk::Patrolling, 4);
        ann.client.set_setup(Setup::new("town", STEP));
        network.run(200);
        assert_eq!(network.host.jumps(ANN), 0, "a press is for its own level");
        network.input(ANN).jump = true;
        network.run(200);
        assert_eq!((network.host.jumps(ANN), network.machine(ANN).jumps(ANN)), (1, 1));
        assert_eq!(network.guests[&ANN].client.refusal(), None);
        network.assert_all_agree();
    }
}

#[test]
fn a_client_that_never_follows_gives_up() {
    let mut network = server_goes_to_town(Weather::CLEAR, 1);
    network.run((LEVEL_PATIENCE / STEP) as u32 + 60);
    assert_eq!(network.guests[&ANN].client.refusal(), Some(Refusal::Level));
}

#[test]
fn npcs_that_rest_or_do_as_predicted_cost_nothing_and_are_where_the_server_has_them() {
    let [alone, resting, patrolling] =
        [(Folk::Resting, 0), (Folk::Resting, NPCS), (Folk::Patrolling, NPCS)].map(|(folk, count)| {
            let mut network = Network::on(town::build(folk, count), Weather::CLEAR, 1);
            network.run(100);
            network.join(ANN, DVec3::ZERO);
            network.run(200);
            let before = network.guests[&ANN].bytes_down;
            (0..150).for_each(|_| town::play(&mut network));
            *network.input(ANN) = StepInput::default();
            let (seen, bytes) = (network.machine(ANN).world.clone(), network.guests[&ANN].bytes_down - before);
            network.run((seen.tick() - network.host.world.tick()) as u32);
            for id in (0..count as u64).map(CharacterId) {
                assert_eq!(seen.character(id).unwrap().state(), network.host.world.character(id).unwrap().state());
            }
            bytes
        });
    assert!(resting.max(patrolling) < alone + 100, "{alone}, {resting} and {patrolling} bytes");
}
