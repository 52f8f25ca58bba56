//! What the machines in a room must agree on, and how much they tell each other.

use foothold_sim::format::{VERSION, hash};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Frame, UPDATE_TICKS};

/// The most updates that pass between two mentions of a thing, however far away it is.
const MAX_INTERVAL: f64 = 200.0;
/// A room with no limit of its own uploads this many bytes a second, or more if its players need that.
const USUAL_UPLOAD: f64 = 93_000.0;
/// About how many bytes of an update a client needs for itself, and for each player that it draws.
const OWN_BYTES: f64 = 100.0;
const PLAYER_BYTES: f64 = 12.0;

/// One machine's level, tick rate and settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// Any name that differs between levels.
    pub level: String,
    pub step_seconds: f64,
    /// Within this many metres of a player, things are kept up to date with every update.
    pub near_distance: f64,
    /// The bytes a second that a server shares among its clients. None suits it to their number.
    pub upload: Option<f64>,
}

/// The part of a setup that must be the same. Its hashes are cut short, since every message from a client holds them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Terms {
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
    pub const NEAR_DISTANCE: f64 = 20.0;

    pub fn new(level: &str, step_seconds: f64) -> Self {
        Self { level: level.into(), step_seconds, near_distance: Self::NEAR_DISTANCE, upload: None }
    }

    pub(super) fn terms(&self) -> Terms {
        Terms {
            release: hash(&env!("CARGO_PKG_VERSION")) as u16,
            level: hash(&self.level) as u32,
            step_seconds: self.step_seconds as f32,
        }
    }

    /// How many ticks may pass between two mentions of what is at `place`, for a player at `centre`.
    /// It grows as the number of things within that distance does.
    pub(super) fn interval(&self, centre: Option<DVec3>, place: Option<DVec3>) -> Frame {
        let squared = centre.zip(place).map_or(0.0, |(centre, place)| centre.distance_squared(place));
        ((squared / (self.near_distance * self.near_distance)).ceil().min(MAX_INTERVAL) as Frame).max(1) * UPDATE_TICKS
    }

    /// The bytes that one client's update may take on average, headers included.
    pub(super) fn budget(&self, clients: usize) -> f64 {
        let share = |upload: f64| upload * self.step_seconds * UPDATE_TICKS as f64 / clients as f64;
        self.upload.map_or(share(USUAL_UPLOAD).max(OWN_BYTES + PLAYER_BYTES * clients as f64), share)
    }

    /// Ticks a second.
    pub(super) fn rate(&self) -> i64 {
        ((1.0 / self.step_seconds).round() as i64).max(1)
    }
}

impl Terms {
    /// Why a server with these terms refuses `client`, if it does.
    pub fn refusal_of(&self, client: &Self) -> Option<Refusal> {
        let rate = Refusal::TickRate { server: 1.0 / self.step_seconds, client: 1.0 / client.step_seconds };
        let differences = [
            (self.release != client.release, Refusal::Release),
            (self.level != client.level, Refusal::Level),
            (self.step_seconds != client.step_seconds, rate),
        ];
        differences.into_iter().find_map(|(differs, refusal)| differs.then_some(refusal))
    }
}
