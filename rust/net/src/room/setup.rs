//! What the machines in a room must agree on.

use foothold_sim::format::{VERSION, hash};
use serde::{Deserialize, Serialize};

/// One machine's release of Foothold, its level and its tick rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Hashes, cut short since every message holds them.
    release: u16,
    level: u32,
    step_seconds: f32,
}

/// Why a peer gets no seat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("The room is full.")]
    Full,
    #[error(
        "The two machines run different versions of Foothold: this one has message format {VERSION}, and the other {0}."
    )]
    Format(u16),
    #[error("The two machines run different versions of Foothold.")]
    Release,
    #[error("The two machines are in different levels.")]
    Level,
    #[error("The server runs {server:.0} ticks a second, and the client {client:.0}.")]
    TickRate { server: f32, client: f32 },
}

impl Setup {
    /// `level` is any name that differs between levels.
    pub fn new(level: &str, step_seconds: f64) -> Self {
        Self {
            release: hash(&env!("CARGO_PKG_VERSION")) as u16,
            level: hash(&level) as u32,
            step_seconds: step_seconds as f32,
        }
    }

    /// Why a server with this setup refuses `client`, if it does.
    pub(super) fn refusal_of(&self, client: &Self) -> Option<Refusal> {
        let rate = Refusal::TickRate { server: 1.0 / self.step_seconds, client: 1.0 / client.step_seconds };
        let differences = [
            (self.release != client.release, Refusal::Release),
            (self.level != client.level, Refusal::Level),
            (self.step_seconds != client.step_seconds, rate),
        ];
        differences.into_iter().find_map(|(differs, refusal)| differs.then_some(refusal))
    }
}
