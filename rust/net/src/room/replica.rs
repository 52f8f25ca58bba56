//! A client's copy of what the server has sent it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use foothold_sim::{CharacterId, MAX_OBJECTS, MAX_SPAWNED};

use super::bits::Reader;
use super::cues::CueCoder;
use super::message::{Ack, is_frame};
use super::outline::Sample;
use super::puppets::Puppets;
use super::state::{Fixes, Key, State};
use super::stream::{Incoming, Piece};
use super::unnamed::Unnamed;
use super::update::{Baseline, Entry, Header, MAX_VERSIONS, Moment, Number, Value, read_key, read_list};
use super::{Dropped, Frame, MAX_PLAYERS, MAX_THING_BYTES, PeerId, Setup, UPDATE_TICKS, require};

/// The most bytes that it keeps of all things together, and that one packet may unpack to.
const MAX_KEPT_BYTES: usize = 128 << 20;
const MAX_UNPACKED_BYTES: usize = 16 * MAX_THING_BYTES;

#[derive(Clone, Debug)]
pub(super) struct Replica {
    pub ack: Ack,
    /// Of the newest update.
    pub frame: Frame,
    /// It has had all that the world held when it joined.
    pub is_whole: bool,
    /// By frame, until they have been checked against the prediction.
    pub fixes: BTreeMap<Frame, Fixes>,
    pub puppets: Puppets,
    /// Each with the values that the server may yet send a change to, oldest first.
    things: BTreeMap<Number, (Key, VecDeque<Baseline>)>,
    numbers: BTreeMap<Key, Number>,
    spawned: usize,
    kept_bytes: usize,
    stream: Incoming,
    cue_coder: CueCoder,
    pub unnamed: Unnamed,
}

/// An entry that has been found sound.
enum Change {
    Removed,
    Changed { key: Key, version: Baseline, baseline: Option<Frame>, meaning: Meaning },
}

enum Meaning {
    Predicted(Box<State>),
    Puppet(Box<Sample>),
}

impl Replica {
    pub fn new(first: &Header, unnamed: Unnamed) -> Self {
        let (fixes, things, numbers, stream, cue_coder) = Default::default();
        let (ack, frame) = (Ack { since: first.since, newest: first.packet, taken: 0 }, first.frame);
        let puppets = Puppets::new(frame);
        Self {
            ack,
            frame,
            is_whole: false,
            fixes,
            puppets,
            things,
            numbers,
            spawned: 0,
            kept_bytes: 0,
            stream,
            cue_coder,
            unnamed,
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.numbers.keys().copied()
    }

    pub fn number(&self, key: Key) -> Option<Number> {
        self.numbers.get(&key).copied()
    }

    /// The players that it draws.
    pub fn others(&self) -> impl Iterator<Item = PeerId> {
        let [first, last] = [0, u32::MAX].map(|peer| Key::Puppet(PeerId(peer).character()));
        self.numbers
            .range(first..=last)
            .filter_map(|(key, _)| if let Key::Puppet(id) = key { PeerId::of(*id) } else { None })
    }

    /// Whether the server has a character that this machine predicts.
    pub fn predicts(&self, id: CharacterId) -> bool {
        self.numbers.contains_key(&Key::character(id)) && !self.unnamed.doubts(Key::character(id))
    }

    /// Takes the rest of a packet, after its header. One that is unsound or past a limit changes no thing.
    pub fn read(&mut self, header: &Header, input: &mut Reader, setup: &Setup) -> Result<(), Dropped> {
        let (pieces, mut next, mut unpacked) = (read_list(input, Piece::read)?, 0_u32, 0);
        let changes = read_list(input, |input| {
            let number = next.checked_add(input.unsigned(0)?).ok_or(Dropped::Implausible)?;
            let change = self.read_change(input, number, header.frame, setup)?;
            unpacked += if let Change::Changed { version, .. } = &change { version.1.bytes.len() } else { 0 };
            next = number.checked_add(1).filter(|_| unpacked <= MAX_UNPACKED_BYTES).ok_or(Dropped::Implausible)?;
            Ok((number, change))
        })?;
        let denials = read_list(input, read_key)?;
        require(denials.iter().all(|key| key.is_roster()))?;
        self.check_limits(&changes)?;

        (self.frame, self.is_whole) = (header.frame, header.is_whole);
        self.ack.add(header.packet);
        denials.into_iter().for_each(|key| self.fix(key, &State::default()));
        changes.into_iter().for_each(|(number, change)| self.apply(number, change));
        for piece in pieces {
            self.stream.add(piece)?.iter().try_for_each(|note| self.read_note(&mut Reader::new(note), setup))?;
        }
        Ok(())
    }

    fn read_note(&mut self, input: &mut Reader, setup: &Setup) -> Result<(), Dropped> {
        let frame = input.unsigned::<Frame>(16)?.saturating_mul(UPDATE_TICKS);
        require(is_frame(frame) && frame <= self.frame)?;
        if input.flag()? {
            let number = input.unsigned(10)?;
            let changes = [(number, self.read_change(input, number, frame, setup)?)];
            self.check_limits(&changes)?;
            changes.into_iter().for_each(|(number, change)| self.apply(number, change));
            return Ok(());
        }
        for (frame, number, cue) in self.cue_coder.read(input, frame)? {
            if let Some((Key::Puppet(id), _)) = self.things.get(&number) {
                self.puppets.cue(*id, frame, cue);
            }
        }
        Ok(())
    }

    fn read_change(&self, input: &mut Reader, number: Number, frame: Frame, setup: &Setup) -> Result<Change, Dropped> {
        let known = |then| -> Option<(Key, &Value)> {
            let (key, versions) = self.things.get(&number)?;
            Some((*key, &versions.iter().find(|version| version.0 == then)?.1))
        };
        let Entry::Changed(key, value, baseline) = Entry::read(input, Moment { frame, rate: setup.rate() }, known)?
        else {
            return Ok(Change::Removed);
        };
        require(self.things.get(&number).is_none_or(|thing| thing.0 == key))?;
        let meaning = match key {
            Key::Puppet(id) => Meaning::Puppet(Sample::of(id, &value, frame as f64 * setup.step_seconds)?.into()),
            _ => Meaning::Predicted(State::decode(key, &value.bytes)?.into()),
        };
        Ok(Change::Changed { key, version: (frame, Arc::clone(&value)), baseline, meaning })
    }

    fn check_limits(&self, changes: &[(Number, Change)]) -> Result<(), Dropped> {
        let (mut things, mut spawned, mut players) = (self.things.len(), self.spawned, self.others().count());
        let mut bytes = self.kept_bytes;
        for (number, change) in changes {
            let (key, by) = match (change, self.things.get(number)) {
                (Change::Changed { key, version, .. }, _) => {
                    bytes += version.1.bytes.len();
                    (*key, isize::from(!self.numbers.contains_key(key)))
                }
                (Change::Removed, Some((key, _))) => (*key, -1),
                (Change::Removed, None) => continue,
            };
            let is_player = matches!(key, Key::Puppet(id) if PeerId::of(id).is_some());
            things = things.saturating_add_signed(by);
            spawned = spawned.saturating_add_signed(by * isize::from(matches!(key, Key::Spawned(_))));
            players = players.saturating_add_signed(by * isize::from(is_player));
        }
        let excesses = [
            (spawned > MAX_SPAWNED, "spawned nodes"),
            (players > MAX_PLAYERS, "players"),
            (things > 4 * MAX_OBJECTS, "things"),
            (bytes > MAX_KEPT_BYTES, "bytes of state"),
        ];
        excesses.into_iter().find(|excess| excess.0).map_or(Ok(()), |(_, what)| Err(Dropped::TooMany(what)))
    }

    fn apply(&mut self, number: Number, change: Change) {
        let Change::Changed { key, version, baseline, meaning } = change else {
            match self.forget(number) {
                Some(Key::Puppet(id)) => self.puppets.remove(id),
                Some(key) if key.is_roster() && !self.unnamed.doubts(key) => self.fix(key, &State::default()),
                _ => {}
            }
            return;
        };
        match meaning {
            _ if self.unnamed.doubts(key) => {}
            Meaning::Predicted(truth) => self.fix(key, &truth),
            Meaning::Puppet(sample) => self.puppets.add(version.0, *sample),
        }
        if self.number(key) != Some(number) {
            // It went and came back, and word of its going is still on the way.
            self.number(key).and_then(|old| self.forget(old));
            self.numbers.insert(key, number);
            self.spawned += usize::from(matches!(key, Key::Spawned(_)));
        }
        let versions = &mut self.things.entry(number).or_insert((key, VecDeque::new())).1;
        self.kept_bytes += version.1.bytes.len();
        versions.push_back(version);
        while versions.len() > MAX_VERSIONS + 1 || versions.front().is_some_and(|oldest| Some(oldest.0) < baseline) {
            self.kept_bytes -= versions.pop_front().map_or(0, |oldest| oldest.1.bytes.len());
        }
    }

    fn forget(&mut self, number: Number) -> Option<Key> {
        let (key, versions) = self.things.remove(&number)?;
        self.numbers.remove(&key);
        self.spawned -= usize::from(matches!(key, Key::Spawned(_)));
        self.kept_bytes -= versions.iter().map(|version| version.1.bytes.len()).sum::<usize>();
        Some(key)
    }

    /// A large thing is older than the update that completes it. Reports then find what has changed in it since.
    fn fix(&mut self, key: Key, truth: &State) {
        self.fixes.entry(self.frame).or_default().add(key, truth);
    }
}
