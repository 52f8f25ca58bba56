//! Several machines in one world, over any transport that may lose, repeat and reorder messages.
//!
//! A [`Server`] owns the truth. Each [`Client`] sends its inputs, and runs far enough ahead that they arrive in time.
//! It predicts all but the *puppets*: the characters that something outside the step steers, such as other players.
//!
//! A state travels as separate *things*. A client sends checksums of its predictions ahead of the server, which sends
//! back only the things that were wrong, each as a change to a value that the client has acknowledged. Puppets are sent
//! whenever they change, rounded, and are drawn a little in the past. What is far from a player is dealt with less often.

mod agenda;
mod allowance;
mod bits;
mod catalog;
mod client;
mod controls;
mod cues;
mod lead;
mod message;
mod outline;
mod packets;
mod patch;
mod prediction;
mod puppets;
mod replica;
mod reports;
mod server;
mod setup;
mod state;
mod stream;
mod unnamed;
mod update;
mod view;

pub use catalog::Unsent;
pub use client::Client;
pub use controls::MAX_ROOM_ACTIONS;
pub use message::{MAX_MESSAGE_BYTES, PACKET_OVERHEAD};
pub use server::Server;
pub use setup::{Refusal, Setup};

use foothold_sim::CharacterId;
use foothold_sim::format::DecodeError;

/// The most players in a room.
pub const MAX_PLAYERS: usize = 64;
/// The server sends an update once in this many ticks.
pub const UPDATE_TICKS: i64 = 3;
/// The most ticks that a client runs ahead of the last update that it had from the server.
pub const MAX_LEAD: i64 = 120;
/// How many seconds either end waits for the other.
pub const PATIENCE: f64 = 10.0;
/// The same while the two are in different levels.
pub const LEVEL_PATIENCE: f64 = 60.0;
/// The most bytes in one thing, such as a character or the game's own state.
pub const MAX_THING_BYTES: usize = 256 << 10;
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
    #[error("it would make more {0} than a room allows")]
    TooMany(&'static str),
}

fn require(is_plausible: bool) -> Result<(), Dropped> {
    is_plausible.then_some(()).ok_or(Dropped::Implausible)
}
