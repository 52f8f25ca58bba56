//! What goes over the network. Each message fits one packet.

use serde::{Deserialize, Serialize};

use super::controls::{Controls, Presses};
use super::{Dropped, Frame, MAX_ROOM_ACTIONS, Refusal, Setup};
use foothold_sim::Action;
use foothold_sim::format::Envelope;

/// The longest message, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1200;
/// Each of a client's messages repeats its last inputs, up to this many.
pub(super) const MAX_CONTROLS: usize = 8;
/// What a part and the presses in its receipt take together.
pub(super) const PART_BYTES: usize = 1100;
pub(super) const MAX_PARTS: usize = 48;
/// Sums and differences of frames up to this cannot overflow.
const MAX_FRAME: Frame = 1 << 48;
const MESSAGE: Envelope = Envelope { name: "message", tag: *b"FHMS", max_bytes: MAX_MESSAGE_BYTES };

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Message<'a> {
    /// From a client, on each of its ticks. It names no character: the sender's is the only one that it can drive.
    /// `first` is the frame of the first of `controls`, and 0 until the client has heard from the server.
    Inputs { setup: Setup, sent: Frame, first: Frame, actions: Vec<Action>, controls: Vec<Controls> },
    /// From the server.
    Part(#[serde(borrow)] Part<'a>),
    /// From the server: there is no seat.
    Refused(Refusal),
}

/// A piece of an update.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Part<'a> {
    pub frame: Frame,
    pub receipt: Receipt,
    pub index: u8,
    pub count: u8,
    #[serde(with = "serde_bytes")]
    pub bytes: &'a [u8],
}

/// What the server has had from the client that it is writing to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// When the newest message was sent, by the client's count, and when it arrived, by the server's.
    pub sent: Frame,
    pub arrived: Frame,
    pub taken: Presses,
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
        let is_plausible = match &message {
            Self::Inputs { sent, first, actions, controls, .. } => {
                is_frame(*sent)
                    && is_frame(*first)
                    && controls.len() <= MAX_CONTROLS
                    && actions.len() <= MAX_ROOM_ACTIONS
                    && controls.iter().all(|it| it.presses.0.len() <= actions.len())
            }
            Self::Part(Part { frame, receipt, index, count, bytes }) => {
                [*frame, receipt.sent, receipt.arrived].into_iter().all(is_frame)
                    && index < count
                    && usize::from(*count) <= MAX_PARTS
                    && bytes.len() <= PART_BYTES
            }
            Self::Refused(_) => true,
        };
        is_plausible.then_some(message).ok_or(Dropped::Implausible)
    }
}
