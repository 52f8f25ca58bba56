//! The wall grab in a room. It is in the game's cast too, so every test of states and replays has it.

use foothold_net::room::PeerId;
use foothold_sim::glam::{DAffine3, DVec2, DVec3, dvec3};
use foothold_sim::level::{Body, BodyId, Shape};
use foothold_sim::{Character, World};
use foothold_trials::network::{Network, Weather};
use foothold_trials::wall_grab::{GRAB, WallGrab};

const ANN: PeerId = PeerId(2);
const BOB: PeerId = PeerId(3);

fn add_wall(world: &mut World) {
    let wall = Body::new(Shape::cuboid(dvec3(0.2, 4.0, 4.0)).unwrap(), DAffine3::from_translation(DVec3::X));
    world.level.insert(BodyId(9000), wall);
}

fn grabs(character: &Character) -> u32 {
    character.moves.slots()[0].state::<WallGrab>().unwrap().grabs
}

#[test]
fn it_is_predicted_and_seen_by_others_over_a_bad_network() {
    for seed in 0..4 {
        let mut network = Network::new(Weather { jitter: 0, loss: 0.1, ..Weather::ROUGH }, seed);
        network.join(ANN, DVec3::ZERO);
        network.join(BOB, dvec3(0.0, 0.0, -2.0));
        add_wall(&mut network.host.world);
        network.guests.values_mut().for_each(|guest| add_wall(&mut guest.machine.world));
        network.run(150);
        let corrections = |network: &Network| [ANN, BOB].map(|peer| network.guests[&peer].client.corrections());
        let (before, mut seen_hanging) = (corrections(&network), [0; 2]);
        for tick in 0..900 {
            for (peer, phase) in [(ANN, tick % 180), (BOB, (tick + 170) % 180)] {
                let input = network.input(peer);
                input.set_steering(DVec2::X);
                input.jump = tick > 50 && (phase == 60 || phase == 100);
                input.set_action(GRAB, (70..101).contains(&phase)).unwrap();
            }
            network.tick();
            for (index, (watcher, other)) in [(ANN, BOB), (BOB, ANN)].into_iter().enumerate() {
                let other = network.machine(watcher).world.character(other.character()).unwrap();
                seen_hanging[index] += u32::from(other.pose_name() == "hang");
            }
        }
        network.run(200);
        assert_eq!(corrections(&network), before, "seed {seed}");
        assert!(seen_hanging.iter().all(|ticks| (130..170).contains(ticks)), "seed {seed}: {seen_hanging:?}");
        for machine in [&network.host, network.machine(ANN), network.machine(BOB)] {
            assert_eq!([ANN, BOB].map(|peer| grabs(machine.world.character(peer.character()).unwrap())), [5; 2]);
        }
        network.assert_all_agree();
    }
}
