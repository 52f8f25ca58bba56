//! The parts of an update's packet: a header, pieces of the [stream](super::stream), things, and denials.

use std::sync::Arc;

use foothold_sim::format::{decode, encode};

use super::bits::{Reader, Writer};
use super::message::{Receipt, is_frame};
use super::outline::Numbers;
use super::state::Key;
use super::{Dropped, Frame, UPDATE_TICKS, patch, require};

/// The most packets in one client's update.
pub(super) const MAX_PACKETS: usize = 4;
/// The most times that a thing is sent as a change to one value, and so the most values that a client keeps of it.
pub(super) const MAX_VERSIONS: usize = 32;

/// The server's short name for a thing. They count up, and none is used twice.
pub(super) type Number = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub frame: Frame,
    /// When the server began with this client, and how many packets it has sent since.
    pub since: Frame,
    pub packet: u64,
    pub receipt: Receipt,
    /// The client has acknowledged all that the world held then.
    pub is_whole: bool,
}

impl Header {
    pub fn write(&self, out: &mut Writer) {
        out.unsigned((self.frame / UPDATE_TICKS) as u64, 16);
        out.unsigned(((self.frame - self.since) / UPDATE_TICKS) as u64, 14);
        out.unsigned(self.packet, 14);
        out.unsigned(self.receipt.sent as u64, 18);
        out.unsigned((self.frame - self.receipt.arrived) as u64, 1);
        out.flag(self.is_whole);
    }

    pub fn read(input: &mut Reader) -> Result<Self, Dropped> {
        let frame = input.unsigned::<Frame>(16)?.saturating_mul(UPDATE_TICKS);
        let since = frame - input.unsigned::<Frame>(14)?.saturating_mul(UPDATE_TICKS);
        let (packet, sent) = (input.unsigned(14)?, input.unsigned(18)?);
        let receipt = Receipt { sent, arrived: frame - input.unsigned::<Frame>(1)? };
        require([frame, since, sent, receipt.arrived].into_iter().all(is_frame))?;
        Ok(Self { frame, since, packet, receipt, is_whole: input.flag()? })
    }
}

/// A thing at one frame. Only a puppet has numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Value {
    pub numbers: Option<Box<Numbers>>,
    pub bytes: Vec<u8>,
}

/// A value that both ends have, and its frame.
pub(super) type Baseline = (Frame, Arc<Value>);

/// What a packet says of one thing.
pub(super) enum Entry {
    Changed(Key, Arc<Value>, Option<Frame>),
    Removed,
}

/// What both ends know as an entry is written and read.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub frame: Frame,
    /// Ticks a second.
    pub rate: i64,
}

pub(super) fn write_key(out: &mut Writer, key: Key) {
    out.bytes(&encode(&key));
}

pub(super) fn read_key(input: &mut Reader) -> Result<Key, Dropped> {
    Ok(decode(&input.bytes()?)?)
}

impl Entry {
    pub fn write_removal(out: &mut Writer) {
        out.flag(false);
        out.flag(false);
    }

    pub fn write(out: &mut Writer, now: Moment, key: Key, value: &Value, baseline: Option<&Baseline>) {
        out.flag(baseline.is_some());
        match baseline {
            Some((then, _)) => out.unsigned(((now.frame - then) / UPDATE_TICKS - 1) as u64, 2),
            None => {
                out.flag(true);
                write_key(out, key);
            }
        }
        let (ticks, old) = baseline.map_or((0, None), |(then, old)| (now.frame - then, Some(&**old)));
        if let Some(numbers) = &value.numbers {
            numbers.write(out, old.and_then(|old| old.numbers.as_deref()), ticks, now.rate);
        }
        patch::write(out, old.map_or(&[], |old| &old.bytes), &value.bytes);
    }

    /// `known` finds the thing, and its value at a frame.
    pub fn read<'a>(
        input: &mut Reader,
        now: Moment,
        known: impl FnOnce(Frame) -> Option<(Key, &'a Value)>,
    ) -> Result<Self, Dropped> {
        let (key, then, old) = if input.flag()? {
            let then = now.frame - (Frame::from(input.unsigned::<u32>(2)?) + 1) * UPDATE_TICKS;
            known(then).map(|(key, old)| (key, Some(then), Some(old))).ok_or(Dropped::Implausible)?
        } else if input.flag()? {
            (read_key(input)?, None, None)
        } else {
            return Ok(Self::Removed);
        };
        let (ticks, old_numbers) = (then.map_or(0, |then| now.frame - then), old.and_then(|it| it.numbers.as_deref()));
        let numbers = matches!(key, Key::Puppet(_)).then(|| Numbers::read(input, old_numbers, ticks, now.rate));
        let numbers = numbers.transpose()?.map(Box::new);
        let bytes = patch::read(input, old.map_or(&[], |old| &old.bytes))?;
        Ok(Self::Changed(key, Arc::new(Value { numbers, bytes }), then))
    }
}

/// Writes a count, and then each item.
pub(super) fn write_list<Item>(out: &mut Writer, items: &[Item], mut write: impl FnMut(&mut Writer, &Item)) {
    out.unsigned(items.len() as u64, 0);
    items.iter().for_each(|item| write(out, item));
}

/// Every item takes at least a bit, so a false count soon runs out of input.
pub(super) fn read_list<Item>(
    input: &mut Reader,
    mut read: impl FnMut(&mut Reader) -> Result<Item, Dropped>,
) -> Result<Vec<Item>, Dropped> {
    (0..input.unsigned::<u32>(0)?).map(|_| read(input)).collect()
}
