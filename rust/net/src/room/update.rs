//! The server's word on one tick: compressed, cut into messages, and put together again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::message::{Message, PART_BYTES, Part, Receipt, is_frame};
use super::{Dropped, Frame, MAX_PLAYERS, PeerId};
use foothold_sim::format::{Envelope, encode};
use foothold_sim::{CharacterId, Event, PlatformId, SavedCharacter, Snapshot};

/// The largest update before compression, in bytes.
pub const MAX_UPDATE_BYTES: usize = 256 << 10;
/// The same after it. With the largest receipt, this still fits the parts.
const MAX_PACKED_BYTES: usize = 35_200;
pub(super) const MAX_EVENTS: usize = 256;
/// How many updates may be waiting for a missing part.
const MAX_UNFINISHED: usize = 4;
const UPDATE: Envelope = Envelope { name: "update", tag: *b"FHUP", max_bytes: MAX_UPDATE_BYTES };

/// The state is too large to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the state takes {size} bytes, {packed} compressed, and a room sends at most {MAX_UPDATE_BYTES}, {MAX_PACKED_BYTES} compressed"
)]
pub struct TooLarge {
    size: usize,
    packed: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Update {
    pub step_seconds: f64,
    pub snapshot: Snapshot,
    /// One for each of the snapshot's characters.
    pub hints: Vec<Hint>,
    /// Those of the last few updates, since some will be lost.
    pub events: Vec<(Frame, CharacterId, Event)>,
}

/// What drawing a character needs that its state does not say.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Hint {
    pub teleports: u32,
    pub rides: Option<PlatformId>,
}

impl Update {
    pub fn pack(&self) -> Result<Vec<u8>, TooLarge> {
        let bytes = UPDATE.seal(self, self.snapshot.size_hint() + 256);
        let packed = lz4_flex::block::compress_prepend_size(&bytes);
        let too_large = TooLarge { size: bytes.len(), packed: packed.len() };
        (bytes.len() <= MAX_UPDATE_BYTES && packed.len() <= MAX_PACKED_BYTES).then_some(packed).ok_or(too_large)
    }

    fn unpack(packed: &[u8]) -> Result<Self, Dropped> {
        let sized = lz4_flex::block::uncompressed_size(packed).ok().filter(|(size, _)| *size <= MAX_UPDATE_BYTES);
        let bytes = sized.and_then(|(size, rest)| lz4_flex::block::decompress(rest, size).ok());
        let update: Self = UPDATE.open(&bytes.ok_or(Dropped::Implausible)?)?.decode()?;
        let is_plausible = update.snapshot.is_plausible()
            && (1e-4..=1.0).contains(&update.step_seconds)
            && update.hints.len() == update.snapshot.characters.len()
            && update.players().count() <= MAX_PLAYERS
            && update.events.len() <= MAX_EVENTS
            && update.events.iter().all(|event| is_frame(event.0));
        is_plausible.then_some(update).ok_or(Dropped::Implausible)
    }

    pub fn players(&self) -> impl Iterator<Item = PeerId> {
        self.snapshot.characters.iter().filter_map(|character| PeerId::of(character.id))
    }

    pub fn character(&self, id: CharacterId) -> Option<(&SavedCharacter, Hint)> {
        let index = super::prediction::character_index(&self.snapshot, id)?;
        Some((&self.snapshot.characters[index], self.hints[index]))
    }
}

/// The messages that carry a packed update to one client.
pub(super) fn messages(packed: &[u8], frame: Frame, receipt: &Receipt) -> impl Iterator<Item = Vec<u8>> {
    let size = PART_BYTES - encode(&receipt.taken).len();
    let (count, parts) = (packed.len().div_ceil(size) as u8, packed.chunks(size).zip(0..));
    parts.map(move |(bytes, index)| {
        Message::Part(Part { frame, receipt: receipt.clone(), index, count, bytes }).to_bytes()
    })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Assembly {
    unfinished: BTreeMap<Frame, BTreeMap<u8, Vec<u8>>>,
    finished: Option<Frame>,
}

impl Assembly {
    /// Returns the update that `part` completes, if that is the newest so far.
    pub fn add(&mut self, part: &Part) -> Result<Option<Update>, Dropped> {
        if Some(part.frame) <= self.finished {
            return Ok(None);
        }
        let parts = self.unfinished.entry(part.frame).or_default();
        parts.insert(part.index, part.bytes.to_vec());
        if parts.len() < part.count.into() {
            if self.unfinished.len() > MAX_UNFINISHED {
                self.unfinished.pop_first();
            }
            return Ok(None);
        }
        let packed: Vec<u8> = std::mem::take(parts).into_values().flatten().collect();
        self.unfinished.remove(&part.frame);
        let update = Update::unpack(&packed)?;
        self.finished = Some(part.frame);
        Ok(Some(update))
    }
}
