//! Several machines in one world, over any transport that may lose, repeat and reorder messages.
//!
//! A [`Server`] owns the truth. Each [`Client`] sends its inputs, and runs its own character far enough ahead that
//! they arrive in time. It rewinds when the server disagrees, and draws everyone else a little in the past.

mod allowance;
mod client;
mod controls;
mod lead;
mod message;
mod prediction;
mod puppets;
mod server;
mod setup;
mod update;

pub use client::Client;
pub use controls::MAX_ROOM_ACTIONS;
pub use message::MAX_MESSAGE_BYTES;
pub use server::Server;
pub use setup::{Refusal, Setup};
pub use update::{MAX_UPDATE_BYTES, TooLarge};

use foothold_sim::CharacterId;
use foothold_sim::format::DecodeError;

/// The most players in a room.
pub const MAX_PLAYERS: usize = 64;
/// The server sends the state once in this many ticks.
pub const UPDATE_TICKS: i64 = 3;
/// The most ticks that a client runs ahead of the last state that it had from the server.
pub const MAX_LEAD: i64 = 120;
/// How many seconds either end waits for the other.
pub const PATIENCE: f64 = 10.0;
/// Players' characters have ids from this one up.
const FIRST_PLAYER_ID: u64 = 1 << 32;

/// A count of a room's ticks. Unlike the world's own, it never goes back when a game loads a state.
type Frame = i64;

/// Names a machine. The transport chooses the number, and vouches for who sent each message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u32);

impl PeerId {
    /// The id of this peer's character, on every machine.
    pub fn character(self) -> CharacterId {
        CharacterId(FIRST_PLAYER_ID + u64::from(self.0))
    }

    /// Whose character this is, if it is a player's.
    pub fn of(character: CharacterId) -> Option<Self> {
        u32::try_from(character.0.checked_sub(FIRST_PLAYER_ID)?).ok().map(Self)
    }
}

/// Why a message was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Dropped {
    #[error("messages came too often")]
    TooFrequent,
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("it holds what no room would send")]
    Implausible,
}
