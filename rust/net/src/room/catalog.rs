//! The server's things: what they are, where, and what they have been lately.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foothold_sim::{CharacterId, SavedInput, World};
use glam::DVec3;

use super::state::{Key, State};
use super::unnamed::Unnamed;
use super::update::{Number, Value};
use super::{Frame, MAX_THING_BYTES, PeerId, UPDATE_TICKS, outline};

/// For how many updates a late report can still be checked.
const HISTORY: usize = 16;
/// A thing that changes after this many ticks at rest has woken.
pub(super) const REST_TICKS: Frame = 60;
/// A puppet that has not moved for this many ticks is sent unrounded.
const STILL_TICKS: Frame = 15;
/// A thing that goes more than this many metres between two updates may be near someone who was far from it.
const LEAP: f64 = 5.0;

/// Why clients are not told of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsent {
    #[error("it takes {0} bytes, and a room sends at most {MAX_THING_BYTES} for one thing")]
    TooLarge(usize),
    #[error(
        "it was added after the room opened and has no name of its own, so other machines cannot tell which it is. \
        Spawn it, or give it the same name or state_id on every machine"
    )]
    Unnamed,
}

#[derive(Clone, Debug)]
pub(super) struct Thing {
    pub key: Key,
    pub place: Option<DVec3>,
    pub born: Frame,
    /// When it last did what no client could have predicted. For a puppet, that is any change.
    pub surprised: Frame,
    /// Whether it has just woken.
    pub has_woken: bool,
    /// When its digest, or a puppet's place, last changed.
    moved: Frame,
    is_stirred: bool,
    seen: Frame,
    loads: u32,
    digests: [u64; HISTORY],
    /// Worked out when it is first needed.
    value: OnceLock<Arc<Value>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Catalog {
    pub things: BTreeMap<Number, Thing>,
    pub numbers: BTreeMap<Key, Number>,
    pub next: Number,
    /// Those that the last refresh found to be no more.
    pub removed: Vec<Number>,
    /// Those that it found to be new, to have set off, or to have leapt elsewhere.
    pub stirred: Vec<Number>,
    pub frame: Frame,
    /// What is not sent, and whether the game has been told.
    pub unsent: BTreeMap<Key, (Unsent, bool)>,
    state: State,
}

fn history_index(frame: Frame) -> usize {
    (frame / UPDATE_TICKS) as usize % HISTORY
}

impl Catalog {
    /// `world` is in `state`, at `frame`, which is `seconds` into the room's time.
    pub fn refresh(&mut self, state: State, world: &mut World, unnamed: &Unnamed, frame: Frame, seconds: f64) {
        self.frame = frame;
        self.unsent.retain(|&key, _| self.numbers.contains_key(&key) || state.digest(key).is_some());
        let carriers = world.carriers();
        for key in state.keys() {
            if unnamed.doubts(key) {
                self.unsent.entry(key).or_insert((Unsent::Unnamed, key.is_roster()));
                continue;
            }
            let saved = key.as_character().and_then(|id| state.character(id));
            let has_mind = saved.is_some_and(|it| it.saved_input == SavedInput::All && PeerId::of(it.id).is_none());
            let place = state.place(key, world);
            if saved.is_none_or(|saved| has_mind || state.taken.contains_key(&saved.id)) {
                let loads = saved.and_then(|saved| world.character(saved.id)).map_or(0, |it| it.load_count());
                self.thing(key, place).refresh(state.digest(key).unwrap_or_default(), loads);
            }
            if let Some(saved) = saved.filter(|_| !has_mind) {
                let puppet = self.thing(Key::Puppet(saved.id), place);
                let old = puppet.value.take();
                let value = outline::value_of(saved, world, &carriers, seconds, |numbers| {
                    if !old.as_ref().and_then(|old| old.numbers.as_deref()).is_some_and(|it| it.is_placed_as(numbers)) {
                        puppet.moved = frame;
                    }
                    frame - puppet.moved >= STILL_TICKS
                });
                let same = old.filter(|old| **old == value);
                if same.is_none() {
                    puppet.surprise();
                }
                puppet.value = same.unwrap_or_else(|| value.into()).into();
            }
        }
        self.removed.clear();
        for (number, thing) in self.things.extract_if(.., |_, thing| thing.seen != frame) {
            self.numbers.remove(&thing.key);
            self.removed.push(number);
        }
        let stirred =
            self.things.iter_mut().filter_map(|(&number, it)| std::mem::take(&mut it.is_stirred).then_some(number));
        (self.stirred, self.state) = (stirred.collect(), state);
    }

    fn thing(&mut self, key: Key, place: Option<DVec3>) -> &mut Thing {
        let frame = self.frame;
        let number = *self.numbers.entry(key).or_insert_with(|| {
            self.next += 1;
            self.next - 1
        });
        let thing = self.things.entry(number).or_insert_with(|| Thing {
            key,
            place,
            born: frame,
            surprised: frame,
            has_woken: false,
            moved: frame,
            is_stirred: true,
            seen: frame,
            loads: 0,
            digests: [0; HISTORY],
            value: OnceLock::new(),
        });
        thing.is_stirred |= thing.place.zip(place).is_some_and(|(old, new)| old.distance_squared(new) > LEAP * LEAP);
        (thing.place, thing.seen) = (place, frame);
        thing
    }

    pub fn value<'a>(&self, thing: &'a Thing) -> Result<&'a Arc<Value>, Unsent> {
        let value = thing.value.get_or_init(|| Arc::new(Value { numbers: None, bytes: self.state.encode(thing.key) }));
        let size = value.bytes.len();
        (size <= MAX_THING_BYTES).then_some(value).ok_or(Unsent::TooLarge(size))
    }

    /// None if that is too long ago.
    pub fn digest_at(&self, thing: &Thing, frame: Frame) -> Option<u64> {
        let is_kept = frame >= thing.born && self.frame - frame < HISTORY as Frame * UPDATE_TICKS;
        is_kept.then(|| thing.digests[history_index(frame)])
    }

    pub fn place_of(&self, id: CharacterId) -> Option<DVec3> {
        Some(self.state.character(id)?.state.position())
    }
}

impl Thing {
    fn refresh(&mut self, digest: u64, loads: u32) {
        let frame = self.seen;
        let has_changed = digest != self.digests[history_index(frame + (HISTORY as Frame - 1) * UPDATE_TICKS)];
        self.has_woken = has_changed && frame - self.moved >= REST_TICKS;
        self.moved = if has_changed { frame } else { self.moved };
        if std::mem::replace(&mut self.loads, loads) != loads {
            self.surprise();
        }
        self.is_stirred |= self.has_woken;
        self.digests[history_index(frame)] = digest;
        self.value.take();
    }

    /// Views keep watch on one that goes on changing.
    fn surprise(&mut self) {
        self.is_stirred |= self.surprised < self.seen - UPDATE_TICKS;
        self.surprised = self.seen;
    }

    /// A player predicts its own character, and draws everyone else's.
    pub fn is_for(&self, own: CharacterId) -> bool {
        match self.key {
            Key::Puppet(id) => id != own,
            key => key.as_character().is_none_or(|id| id == own || PeerId::of(id).is_none()),
        }
    }
}
