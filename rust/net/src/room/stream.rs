//! Notes of any length that arrive once and in order. They go in pieces, and a piece that is lost is sent again.

use std::collections::{BTreeMap, VecDeque};

use super::bits::{Reader, Writer};
use super::{Dropped, MAX_THING_BYTES, require};

const PIECE_BYTES: usize = 500;
/// How many pieces may be sent past the first that has not been acknowledged.
const WINDOW: usize = 256;
/// Room for the largest thing, should it not compress.
const MAX_NOTE_BYTES: usize = 2 * MAX_THING_BYTES;

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub number: u64,
    ends_note: bool,
    bytes: Vec<u8>,
}

impl Piece {
    pub fn write(&self, out: &mut Writer) {
        out.unsigned(self.number, 12);
        out.flag(self.ends_note);
        out.bytes(&self.bytes);
    }

    pub fn read(input: &mut Reader) -> Result<Self, Dropped> {
        Ok(Self { number: input.unsigned(12)?, ends_note: input.flag()?, bytes: input.bytes()? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delivery {
    Due,
    Sent,
    Done,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outgoing {
    pieces: VecDeque<(Piece, Delivery)>,
    /// All the pieces before this one have arrived.
    delivered: u64,
}

impl Outgoing {
    /// Returns what [`delivered`](Self::delivered) will be once the note has arrived.
    pub fn push(&mut self, note: &[u8]) -> u64 {
        let (first, count) = (self.delivered + self.pieces.len() as u64, note.len().div_ceil(PIECE_BYTES) as u64);
        for (bytes, number) in note.chunks(PIECE_BYTES).zip(first..) {
            let piece = Piece { number, ends_note: number + 1 == first + count, bytes: bytes.to_vec() };
            self.pieces.push_back((piece, Delivery::Due));
        }
        first + count
    }

    pub fn delivered(&self) -> u64 {
        self.delivered
    }

    /// How many pieces have yet to be acknowledged.
    pub fn backlog(&self) -> usize {
        self.pieces.len()
    }

    pub fn due(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().take(WINDOW).filter(|(_, delivery)| *delivery == Delivery::Due).map(|(piece, _)| piece)
    }

    pub fn mark(&mut self, number: u64, delivery: Delivery) {
        if let Some(piece) = number.checked_sub(self.delivered).and_then(|at| self.pieces.get_mut(at as usize)) {
            piece.1 = delivery;
        }
        while self.pieces.pop_front_if(|piece| piece.1 == Delivery::Done).is_some() {
            self.delivered += 1;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Incoming {
    early: BTreeMap<u64, Piece>,
    next: u64,
    note: Vec<u8>,
}

impl Incoming {
    /// Returns the notes that `piece` completes.
    pub fn add(&mut self, piece: Piece) -> Result<Vec<Vec<u8>>, Dropped> {
        let mut notes = Vec::new();
        require(piece.number < self.next + WINDOW as u64)?;
        if piece.number >= self.next {
            self.early.insert(piece.number, piece);
        }
        while let Some(piece) = self.early.remove(&self.next) {
            require(self.note.len() + piece.bytes.len() <= MAX_NOTE_BYTES)?;
            self.next += 1;
            self.note.extend(piece.bytes);
            notes.extend(piece.ends_note.then(|| std::mem::take(&mut self.note)));
        }
        Ok(notes)
    }
}
