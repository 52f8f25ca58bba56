//! What a room sends, with 1,000 NPCs in its level. The figures count bytes, so no build or machine changes them.

use std::collections::BTreeMap;

use foothold_net::room::{PeerId, Setup};
use foothold_sim::glam::DVec3;
use foothold_sim::{CharacterId, World};
use foothold_trials::STEP;
use foothold_trials::network::{Network, Weather};
use foothold_trials::town::{self, Folk};

const NPCS: usize = 1000;
/// A round trip of 100 ms.
const WEATHER: Weather = Weather { delay: 3, jitter: 0, loss: 0.05, repeats: 0.0 };
/// Only this many clients have the NPCs, and are measured. Each has a budget of its own, so the rest need only play.
const MEASURED: u32 = 4;
const SETTLING_TICKS: u32 = 180;
const TICKS: u32 = 600;
/// Players, and the most Mbit/s that the server may upload for them.
const ROOMS: [(u32, f64); 2] = [(16, 0.8), (64, 10.0)];

/// Counts the ticks in which a running character near the player is drawn standing, for want of an update.
#[derive(Default)]
struct Stalls {
    last: BTreeMap<CharacterId, DVec3>,
    stalled: u32,
    watched: u32,
}

impl Stalls {
    fn watch(&mut self, world: &World, own: DVec3) {
        for (id, state) in world.characters().map(|(id, it)| (id, it.state())) {
            let last = self.last.insert(id, state.position());
            if state.position().distance(own) < Setup::NEAR_DISTANCE && state.velocity().length() > 1.0 {
                self.watched += 1;
                self.stalled += u32::from(last == Some(state.position()));
            }
        }
    }
}

/// Prints a row, and returns the server's upload in Mbit/s.
fn measure(name: &str, players: u32, folk: Folk) -> f64 {
    let mut network = Network::on(town::build(folk, NPCS), WEATHER, 1);
    for index in 0..players {
        if index == MEASURED {
            network.level = town::build(folk, 0);
        }
        let start = town::place(&mut network);
        network.join(PeerId(index + 2), start);
    }
    while !network.guests.values().all(|guest| guest.client.is_whole()) {
        town::play(&mut network);
    }
    let totals = |network: &Network| {
        let measured = network.guests.values().take(MEASURED as usize);
        let each =
            measured.map(|it| DVec3::new(it.bytes_down as f64, it.bytes_up as f64, it.client.corrections() as f64));
        each.sum::<DVec3>() / f64::from(MEASURED)
    };
    let joining = totals(&network).x / 1e3;
    (0..SETTLING_TICKS).for_each(|_| town::play(&mut network));

    let (before, mut stalls, first) = (totals(&network), Stalls::default(), PeerId(2));
    for _ in 0..TICKS {
        town::play(&mut network);
        stalls.watch(&network.machine(first).world, network.machine(first).feet(first));
    }
    let [down, up, corrections] = ((totals(&network) - before) / (f64::from(TICKS) * STEP)).to_array();
    let (upload, up) = (down * f64::from(players) * 8e-6, up * 8e-3);
    let stalled = 100.0 * f64::from(stalls.stalled) / f64::from(stalls.watched);
    println!("{name:<28}{upload:>15.2}{up:>15.0}{joining:>12.0}{corrections:>15.1}{stalled:>11.1}");
    upload
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("{:<28}  server Mbit/s  client kbit/s  joining kB  corrections/s  stalled %", "");
    for (players, most) in ROOMS {
        for folk in [Folk::Resting, Folk::Patrolling, Folk::Chasing, Folk::Steered] {
            let name = format!("room of {players}, {folk:?}").to_lowercase();
            if words.is_empty() || words.iter().any(|word| name.contains(word)) {
                assert!(measure(&name, players, folk) <= most, "{name} is over {most} Mbit/s");
            }
        }
    }
}
