//! Fills the packets of one client's update. Each can be read without the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Frame;
use super::bits::Writer;
use super::message::{MAX_MESSAGE_BYTES, Message, PACKET_OVERHEAD};
use super::reports::MAX_DOUBTS;
use super::state::Key;
use super::stream::Piece;
use super::update::{Entry, Header, MAX_PACKETS, Number, Value, write_key, write_list};

/// The most bytes that a message's envelope, its header and its counts take, and the usual number.
const MAX_FRAMING: usize = 90;
const FRAMING: usize = 30;
/// A piece of more bytes than this is part of something large, which no budget could pay for.
const LARGE_PIECE: usize = 400;

/// What was in a packet.
#[derive(Clone, Debug)]
pub(super) struct Sent {
    pub packet: u64,
    pub frame: Frame,
    pub pieces: Vec<u64>,
    /// None for a removal.
    pub things: Vec<(Number, Option<Arc<Value>>)>,
}

#[derive(Default)]
struct Packet {
    pieces: Vec<(u64, Writer)>,
    things: BTreeMap<Number, (Writer, Option<Arc<Value>>)>,
    denials: Vec<Writer>,
    /// The most that all those can take.
    bits: usize,
}

/// There is always one, since a client keeps its time by them.
pub(super) struct Packets {
    list: Vec<Packet>,
    /// About what they all take.
    bits: usize,
    large_piece_bytes: usize,
}

impl Default for Packets {
    fn default() -> Self {
        Self { list: vec![Packet::default()], bits: 0, large_piece_bytes: 0 }
    }
}

impl Packets {
    /// About how many bytes they take on the network.
    pub fn bytes(&self) -> usize {
        self.bits / 8 + self.list.len() * (FRAMING + PACKET_OVERHEAD)
    }

    pub fn large_piece_bytes(&self) -> usize {
        self.large_piece_bytes
    }

    /// Takes room for `bits`, and perhaps `more`, in one of the first `count` packets.
    fn room(&mut self, bits: usize, more: usize, count: usize) -> Option<&mut Packet> {
        let fits = |packet: &Packet| packet.bits + bits + more <= (MAX_MESSAGE_BYTES - MAX_FRAMING) * 8;
        let index = Some(self.list.iter().position(fits).unwrap_or(self.list.len())).filter(|&index| index < count)?;
        self.list.resize_with(self.list.len().max(index + 1), Packet::default);
        self.bits += bits;
        self.list[index].bits += bits + more;
        Some(&mut self.list[index])
    }

    pub fn deny(&mut self, key: Key) {
        let mut out = Writer::default();
        write_key(&mut out, key);
        if self.list[0].denials.len() < MAX_DOUBTS {
            self.room(out.bits(), 0, 1).into_iter().for_each(|packet| packet.denials.push(out.clone()));
        }
    }

    /// Returns whether there was room. The last packet is kept for things.
    pub fn add_piece(&mut self, piece: &Piece) -> bool {
        let mut out = Writer::default();
        piece.write(&mut out);
        let bytes = out.bits() / 8;
        let Some(packet) = self.room(out.bits(), 0, MAX_PACKETS - 1) else { return false };
        packet.pieces.push((piece.number, out));
        self.large_piece_bytes += if bytes > LARGE_PIECE { bytes } else { 0 };
        true
    }

    pub fn add_removal(&mut self, number: Number) {
        let mut out = Writer::default();
        Entry::write_removal(&mut out);
        self.add_thing(number, out, None);
    }

    /// Returns whether there was room.
    pub fn add_thing(&mut self, number: Number, entry: Writer, value: Option<Arc<Value>>) -> bool {
        // Its number goes as the gap from the one before, which is usually small and at most the number itself.
        let longest_gap = 2 * (u64::from(number) + 1).ilog2() as usize + 1;
        let packet = self.room(entry.bits() + 4, longest_gap, MAX_PACKETS);
        packet.map(|packet| packet.things.insert(number, (entry, value))).is_some()
    }

    /// `header` is that of the first.
    pub fn seal(self, header: Header) -> impl Iterator<Item = (Vec<u8>, Sent)> {
        self.list.into_iter().zip(header.packet..).map(move |(content, packet)| {
            let (mut out, mut next, things) = (Writer::default(), 0, Vec::from_iter(content.things));
            Header { packet, ..header }.write(&mut out);
            write_list(&mut out, &content.pieces, |out, (_, piece)| out.append(piece));
            write_list(&mut out, &things, |out, (number, (entry, _))| {
                out.unsigned((number - std::mem::replace(&mut next, number + 1)).into(), 0);
                out.append(entry);
            });
            write_list(&mut out, &content.denials, |out, key| out.append(key));
            let pieces = content.pieces.into_iter().map(|(number, _)| number).collect();
            let things = things.into_iter().map(|(number, (_, value))| (number, value)).collect();
            (Message::Update(out.as_bytes()).to_bytes(), Sent { packet, frame: header.frame, pieces, things })
        })
    }
}
