//! A flat level full of NPCs, and players who run about in it.

use foothold_net::room::PeerId;
use foothold_sim::glam::{DAffine3, DVec2, DVec3, Vec3Swizzles, dvec3};
use foothold_sim::level::{Body, BodyId, Shape};
use foothold_sim::{CapsuleSettings, Character, CharacterId, SavedInput, World};

use crate::network::{Machine, Network};

/// NPCs start this many metres apart, in rows of this many.
const SPACING: f64 = 6.0;
const ROW: u64 = 32;
/// How far an NPC walks from its home, and how far it sees a player, in metres.
const BEAT: f64 = 2.5;
const SIGHT: f64 = 8.0;
/// The side of the square that players keep to, in metres.
const SQUARE: f64 = 40.0;

/// What the NPCs do, at 3 m/s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folk {
    Resting,
    /// Their minds run in the step, so clients predict them.
    Patrolling,
    /// The same, but they run at the nearest player in sight, so clients often guess wrong.
    Chasing,
    /// They patrol, but only the server steers them, so clients draw them.
    Steered,
}

/// Nearest the middle first.
fn homes() -> Vec<DVec3> {
    let along = |index: u64| (index as f64 - (ROW - 1) as f64 / 2.0) * SPACING;
    let mut homes: Vec<_> = (0..ROW * ROW).map(|index| dvec3(along(index % ROW), 0.0, along(index / ROW))).collect();
    homes.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    homes
}

/// A floor, and up to 1,024 NPCs who pass through each other and the players.
pub fn build(folk: Folk, count: usize) -> Machine {
    let mut world = World::default();
    let floor = Shape::cuboid(dvec3(150.0, 0.5, 150.0)).expect("a box");
    world.level.insert(BodyId(1), Body::new(floor, DAffine3::from_translation(DVec3::NEG_Y * 0.5)));
    for (index, home) in homes().into_iter().take(count).enumerate() {
        // They are out of step with each other.
        let mut npc = Character::at(home + DVec3::X * BEAT * ((index % 17) as f64 / 8.0 - 1.0)).expect("a place");
        npc.set_capsule(CapsuleSettings { layers: 2, ..CapsuleSettings::default() }).expect("settings");
        npc.saved_input = if folk == Folk::Steered { SavedInput::Actions } else { SavedInput::All };
        world.add(npc);
    }
    let rules: fn(&mut World, &dyn Fn(CharacterId) -> bool) = match folk {
        Folk::Resting => |_, _| {},
        Folk::Patrolling | Folk::Steered => |world, sits_out| think(world, sits_out, &[]),
        Folk::Chasing => |world, sits_out| {
            let players = world.characters().filter(|(id, _)| PeerId::of(*id).is_some());
            let players: Vec<_> = players.map(|(_, player)| player.state().position()).collect();
            think(world, sits_out, &players)
        },
    };
    Machine { rules, ..Machine::new(world) }
}

fn think(world: &mut World, sits_out: &dyn Fn(CharacterId) -> bool, prey: &[DVec3]) {
    thread_local!(static HOMES: Vec<DVec3> = homes());
    for (id, npc) in world.characters_mut().filter(|(id, _)| PeerId::of(*id).is_none() && !sits_out(*id)) {
        let (feet, home) = (npc.state().position(), HOMES.with(|homes| homes[id.0 as usize]));
        let seen = prey.iter().filter(|it| it.distance_squared(home) < SIGHT * SIGHT);
        let way = match seen.min_by(|a, b| a.distance_squared(feet).total_cmp(&b.distance_squared(feet))) {
            Some(player) => (*player - feet).xz().clamp_length_max(1.0),
            None if (feet - home).xz().length() > BEAT => (home - feet).xz().normalize(),
            None => npc.state().velocity().xz().try_normalize().unwrap_or(DVec2::X),
        };
        npc.input.set_steering(way * 0.6);
    }
}

/// Somewhere in the square.
pub fn place(network: &mut Network) -> DVec3 {
    dvec3(network.rng.f64() - 0.5, 0.0, network.rng.f64() - 0.5) * SQUARE
}

/// Takes a tick in which each player runs at full speed, turning twice a second and jumping once in two on average.
pub fn play(network: &mut Network) {
    for peer in network.guests.keys().copied().collect::<Vec<_>>() {
        let Some(own) = network.machine(peer).world.character(peer.character()) else { continue };
        let feet = own.state().position();
        if network.rng.u32(..30) == 0 {
            let way = (place(network) - feet).xz().normalize_or_zero();
            network.input(peer).set_steering(way);
        }
        let jumps = network.rng.u32(..120) == 0;
        network.input(peer).jump |= jumps;
    }
    network.tick();
}
