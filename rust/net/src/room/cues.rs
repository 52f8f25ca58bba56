//! What happens to puppets at one tick, and so is in no state.

use std::collections::BTreeMap;

use foothold_sim::format::{decode, encode};
use foothold_sim::{Action, CharacterId, Event};

use super::bits::{Reader, Writer};
use super::update::{Number, read_list, write_list};
use super::{Dropped, Frame, UPDATE_TICKS, patch, require};

/// No cue takes more bytes than this.
const MAX_CUE_BYTES: usize = 64;
/// The most cues in one client's update.
pub(super) const MAX_CUES: usize = 512;

/// Something that a machine which draws a character, and does not step it, is told at the tick that it draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    Event(Event),
    /// A tap may be over before the next update.
    Pressed(Action),
}

/// A cue, when it happened, and to whom.
pub(super) type Timed<Who> = (Frame, Who, Cue);

/// Leaves out what a state shows, and what names a body, which means nothing on another machine. A state does not show
/// a move that starts and stops, or stops and starts, between two updates.
pub(super) fn worth_sending(cues: Vec<Timed<CharacterId>>) -> Vec<Timed<CharacterId>> {
    let (mut keeps, mut unpaired) = (vec![true; cues.len()], BTreeMap::new());
    for (index, (_, id, cue)) in cues.iter().enumerate() {
        match cue {
            Cue::Event(Event::MoveStarted(key) | Event::MoveStopped(key)) => match unpaired.remove(&(id, key)) {
                Some(first) => keeps[first] = true,
                None => keeps[index] = unpaired.insert((id, key), index).is_some(),
            },
            Cue::Event(Event::PoseChanged(_) | Event::Bumped(_) | Event::Shoved { .. }) => keeps[index] = false,
            _ => {}
        }
    }
    cues.into_iter().zip(keeps).filter_map(|(cue, keeps)| keeps.then_some(cue)).collect()
}

/// The last cue of each kind that went to one client. The next is often the same.
#[derive(Clone, Debug, Default)]
pub(super) struct CueCoder(BTreeMap<u8, Vec<u8>>);

impl CueCoder {
    /// The kind of a press. An event's is one more than the first byte of its stored form.
    const PRESS: u8 = 0;

    /// The cues are from the update at `frame`.
    pub fn write(&mut self, out: &mut Writer, frame: Frame, cues: &[(Number, &Timed<CharacterId>)]) {
        write_list(out, cues, |out, (number, (then, _, cue))| {
            let (kind, bytes) = match cue {
                Cue::Pressed(action) => (Self::PRESS, encode(action)),
                Cue::Event(event) => Some(encode(event)).map(|it| (it[0] + 1, it[1..].to_vec())).unwrap_or_default(),
            };
            out.unsigned((*number).into(), 10);
            out.unsigned((frame - then).clamp(0, UPDATE_TICKS) as u64, 0);
            out.unsigned(kind.into(), 3);
            let last = self.0.entry(kind).or_default();
            patch::write(out, last, &bytes);
            *last = bytes;
        });
    }

    pub fn read(&mut self, input: &mut Reader, frame: Frame) -> Result<Vec<Timed<Number>>, Dropped> {
        let mut count = 0;
        read_list(input, |input| {
            let (number, age, kind) = (input.unsigned(10)?, input.unsigned::<u8>(0)?, input.unsigned::<u8>(3)?);
            let last = self.0.entry(kind).or_default();
            let bytes = patch::read(input, last)?;
            count += 1;
            require(bytes.len() <= MAX_CUE_BYTES && count <= MAX_CUES)?;
            last.clone_from(&bytes);
            let cue = match kind {
                Self::PRESS => Cue::Pressed(decode(&bytes)?),
                _ => Cue::Event(decode(&[&[kind - 1], &bytes[..]].concat())?),
            };
            Ok((frame - Frame::from(age), number, cue))
        })
    }
}
