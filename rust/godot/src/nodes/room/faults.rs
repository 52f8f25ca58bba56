//! Tells the game's author of what differs between machines, and that a room cannot put right.

use std::collections::BTreeMap;

use foothold_net::room::{Client, Server, Unsent};
use foothold_sim::CharacterId;
use godot::prelude::*;

use crate::runtime::Simulation;

/// How many ticks pass between two searches for missing characters, and how many searches in a row must miss one.
/// A spawner's word of it may be on the way.
const SEARCH_TICKS: u32 = 60;
const MISSES: u32 = 4;

pub fn report_unsent(server: &mut Server, simulation: &Simulation) {
    for (id, why) in server.take_unsent() {
        let path = |id| simulation.node_with(id).map_or("a node".into(), |node| node.get_path().to_string());
        let what = id.map_or("game_state".into(), path);
        match why {
            Unsent::TooLarge(_) => godot_error!("PlatformerRoom: {what} is not sent to clients: {why}"),
            Unsent::Unnamed => godot_warn!("PlatformerRoom: {what} is not sent to clients: {why}"),
        }
    }
}

/// The server's characters that a client does not have.
#[derive(Default)]
pub struct Missing {
    ticks: u32,
    misses: BTreeMap<CharacterId, u32>,
}

impl Missing {
    pub fn tick(&mut self, client: &Client, simulation: &Simulation) {
        self.ticks = (self.ticks + 1) % SEARCH_TICKS;
        if self.ticks != 0 {
            return;
        }
        let missing = client.missing_characters(&simulation.world()).into_iter();
        self.misses = missing.map(|id| (id, self.misses.get(&id).unwrap_or(&0).saturating_add(1))).collect();
        let count = self.misses.values().filter(|&&misses| misses == MISSES).count();
        if count > 0 {
            godot_warn!(
                "PlatformerRoom: this machine lacks {count} of the server's characters. Add each with \
                 PlatformerWorld.spawn() or a MultiplayerSpawner, or under the same name or state_id on every machine."
            );
        }
    }
}
