//! What goes over the network. Each message fits one packet.

use foothold_sim::Action;
use foothold_sim::format::Envelope;
use serde::{Deserialize, Serialize};

use super::controls::Controls;
use super::reports::Report;
use super::setup::Terms;
use super::{Dropped, Frame, MAX_ROOM_ACTIONS, Refusal, require};

/// The longest message, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1200;
/// The bytes that go round each message: 20 for IPv4, 8 for UDP, 12 for ENet and 3 for Godot's remote call.
pub const PACKET_OVERHEAD: usize = 43;
/// The longest name of a level that a server passes on, in bytes.
pub(super) const MAX_LEVEL_BYTES: usize = 1024;
/// Each of a client's messages repeats its last inputs, up to this many.
pub(super) const MAX_CONTROLS: usize = 8;
/// Sums and differences of frames up to this cannot overflow.
const MAX_FRAME: Frame = 1 << 48;
const MESSAGE: Envelope = Envelope { name: "message", tag: *b"FHMS", max_bytes: MAX_MESSAGE_BYTES };

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Message<'a> {
    /// From a client, on each of its ticks.
    Inputs(Box<Inputs>),
    /// From the server: one packet of an update.
    Update(#[serde(with = "serde_bytes")] &'a [u8]),
    /// From the server: there is no seat.
    Refused(Refusal),
    /// From the server, in answer to the message that was `sent` then: there is a seat in this other level.
    Elsewhere { frame: Frame, sent: Frame, level: &'a str },
}

/// It names no character: the sender's is the only one that it can drive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Inputs {
    pub terms: Terms,
    /// It would rather be told the server's level than be refused for being in another.
    pub follows: bool,
    /// When it last started with nothing, and when it sent this, by its own count.
    pub began: Frame,
    pub sent: Frame,
    /// The frame of the first of `controls`; 0 until it has heard from the server.
    pub first: Frame,
    pub actions: Vec<Action>,
    pub controls: Vec<Controls>,
    pub ack: Option<Ack>,
    pub report: Option<Report>,
}

/// Which packets a client has taken.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ack {
    /// When the server began counting them.
    pub since: Frame,
    pub newest: u64,
    /// Bit n is for the packet that came n before the newest.
    pub taken: u32,
}

impl Ack {
    pub fn has(&self, packet: u64) -> bool {
        self.newest.checked_sub(packet).is_some_and(|age| age < 32 && self.taken >> age & 1 == 1)
    }

    pub fn add(&mut self, packet: u64) {
        let shifted = |bits: u32, by: u64| if by < 32 { bits << by } else { 0 };
        let newest = self.newest.max(packet);
        self.taken = shifted(self.taken, newest - self.newest) | shifted(1, newest - packet);
        self.newest = newest;
    }
}

/// When a client's newest message was sent, by its count, and when that arrived, by the server's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Receipt {
    pub sent: Frame,
    pub arrived: Frame,
}

pub(super) fn is_frame(frame: Frame) -> bool {
    (0..=MAX_FRAME).contains(&frame)
}

impl<'a> Message<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        MESSAGE.seal(self, MAX_MESSAGE_BYTES)
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Dropped> {
        let message = MESSAGE.open(bytes)?.decode()?;
        if let Self::Inputs(inputs) = &message {
            let Inputs { began, sent, first, actions, controls, report, .. } = &**inputs;
            require([*began, *sent, *first].into_iter().all(is_frame))?;
            require(controls.len() <= MAX_CONTROLS && actions.len() <= MAX_ROOM_ACTIONS)?;
            require(controls.iter().all(|it| it.presses.0.len() <= actions.len()))?;
            require(report.as_ref().is_none_or(Report::is_plausible))?;
        }
        Ok(message)
    }
}
