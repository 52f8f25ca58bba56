//! A level and the characters in it, stepped together.

mod followers;
mod overlap;
mod platforms;
mod rim;
mod scripted_jumps;
mod snapshot;
mod take_offs;

use glam::DVec3;

pub use platforms::PlatformId;
pub use scripted_jumps::{AirTime, ScriptedJumpId, ScriptedJumpState};
pub use snapshot::{MAX_GAME_BYTES, MAX_STATE_BYTES, Snapshot, StateError};

use crate::crowd::Crowd;
use crate::level::{BodyId, Level};
use crate::{BadValue, BadVector, Character, CharacterId, Limited, Rules, Surroundings};
use platforms::Platform;

/// One deterministic simulation.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub level: Level,
    /// A game's own state, which is saved, loaded and hashed with the world's. At most [`MAX_GAME_BYTES`].
    pub game_bytes: Vec<u8>,
    rules: Rules,
    tick: u64,
    seconds: f64,
    /// In order of id.
    slots: Vec<Slot>,
    platforms: Vec<Platform>,
    scripted_jumps: Vec<(ScriptedJumpId, ScriptedJumpState)>,
    followers: followers::Followers,
    crowd: Crowd,
    /// Characters that stand on others, lowest first.
    riders: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Slot {
    id: CharacterId,
    paused: bool,
    character: Character,
}

impl World {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Takes `rules`, with any bad number clamped or left as it was.
    pub fn set_rules(&mut self, mut rules: Rules) -> Result<(), BadValue> {
        let checked = rules.limit(&self.rules);
        if (rules.map_size, rules.map_pose) != (self.rules.map_size, self.rules.map_pose) {
            rim::build(&mut self.level, &rules);
        }
        self.rules = rules;
        checked
    }

    /// How many steps have been taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The sum of their lengths.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Adds a character under the lowest free id.
    pub fn add(&mut self, character: Character) -> CharacterId {
        let id = self.free_id();
        self.insert(id, character);
        id
    }

    /// The lowest id that no character has.
    pub fn free_id(&self) -> CharacterId {
        CharacterId(lowest_free(self.slots.len(), |index| self.slots[index].id.0))
    }

    /// Adds a character under `id`, and returns the one that had it.
    pub fn insert(&mut self, id: CharacterId, mut character: Character) -> Option<Character> {
        character.enter_level();
        self.crowd.expire();
        match self.slots.binary_search_by_key(&id, |slot| slot.id) {
            Ok(index) => Some(std::mem::replace(&mut self.slots[index].character, character)),
            Err(index) => {
                self.slots.insert(index, Slot { id, paused: false, character });
                None
            }
        }
    }

    pub fn remove(&mut self, id: CharacterId) -> Option<Character> {
        self.stop_route(id);
        self.crowd.expire();
        Some(self.slots.remove(self.index_of(id)?).character)
    }

    #[inline]
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        Some(&self.slots[self.index_of(id)?].character)
    }

    #[inline]
    pub fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        let index = self.index_of(id)?;
        self.crowd.expire_member(index);
        Some(&mut self.slots[index].character)
    }

    /// Every character, in order of id.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Character)> {
        self.slots.iter().map(|slot| (slot.id, &slot.character))
    }

    pub fn characters_mut(&mut self) -> impl ExactSizeIterator<Item = (CharacterId, &mut Character)> {
        self.crowd.expire();
        self.slots.iter_mut().map(|slot| (slot.id, &mut slot.character))
    }

    /// A paused character is not stepped, and still blocks others.
    pub fn set_paused(&mut self, id: CharacterId, paused: bool) {
        if let Some(index) = self.index_of(id) {
            self.slots[index].paused = paused;
        }
    }

    /// What a character stands on.
    pub fn floor_body(&mut self, id: CharacterId) -> Option<BodyId> {
        let index = self.index_of(id)?;
        if let Some(under) = self.slots[index].character.stands_on() {
            return Some(self.character(under)?.body);
        }
        let character = &mut self.slots[index].character;
        if character.floor_body().is_none() {
            character.find_floor_body(&self.level);
        }
        character.floor_body()
    }

    /// Advances everything by `seconds`: platforms first, then each character on its input.
    /// Each character's [`events`](Character::events) then say what happened to it.
    pub fn step(&mut self, seconds: f64) {
        let Some(seconds) = Surroundings::usable(seconds) else { return };
        self.tick = self.tick.wrapping_add(1);
        self.seconds += seconds;
        self.advance_platforms(seconds);
        self.scripted_jumps.iter_mut().for_each(|(_, jump)| jump.advance(seconds));

        let meet = self.gather_crowd(seconds);
        self.riders.clear();
        for index in 0..self.slots.len() {
            match self.slots[index].character.stands_on() {
                Some(_) if meet => self.riders.push(index),
                _ => self.step_character(index, seconds, meet),
            }
        }
        let height = |index: usize| self.slots[index].character.state().position().y;
        self.riders.sort_unstable_by(|&a, &b| height(a).total_cmp(&height(b)).then(a.cmp(&b)));
        for rider in 0..self.riders.len() {
            self.step_character(self.riders[rider], seconds, meet);
        }
        self.report_routes();
        self.level.finish_step();
        self.crowd.expire();
    }

    /// Moves one character now, by a game's own velocity, in place of the next step's walk and gravity.
    pub fn move_character(
        &mut self,
        id: CharacterId,
        velocity: DVec3,
        drop_through: bool,
        seconds: f64,
    ) -> Result<(), BadVector> {
        let Some(index) = self.index_of(id) else { return Ok(()) };
        let member_at = |index: usize| self.slots[index].character.as_member(self.slots[index].id, DVec3::ZERO);
        self.crowd.refresh(self.slots.len(), member_at);
        let surroundings = Surroundings { level: &self.level, gravity: self.rules.gravity, seconds };
        let character = &mut self.slots[index].character;
        character.move_among(surroundings, Some((&self.crowd, index)), velocity, drop_through)?;
        self.crowd.update(index, character.as_member(id, DVec3::ZERO));
        Ok(())
    }

    /// A character's place in [`characters`](Self::characters).
    #[inline]
    pub fn index_of(&self, id: CharacterId) -> Option<usize> {
        // Ids are usually dense.
        let guess = usize::try_from(id.0).ok().filter(|&index| self.slots.get(index).is_some_and(|slot| slot.id == id));
        guess.or_else(|| self.slots.binary_search_by_key(&id, |slot| slot.id).ok())
    }

    /// Returns whether any character can meet another.
    fn gather_crowd(&mut self, seconds: f64) -> bool {
        let capsules = self.slots.iter().map(|slot| slot.character.capsule());
        let (layers, masks) =
            capsules.fold((0, 0), |(layers, masks), capsule| (layers | capsule.layers, masks | capsule.mask));
        let meet = layers & masks != 0 && self.slots.len() > 1;
        if meet {
            // Those yet to step are where their floor will take them, so riders of one deck do not collide.
            self.crowd.rebuild(self.slots.iter().map(|slot| {
                let mut member = slot.character.as_member(slot.id, DVec3::ZERO);
                if !slot.paused {
                    member.feet += slot.character.coming_carry(&self.level, seconds);
                }
                member
            }));
        }
        meet
    }

    #[inline]
    fn step_character(&mut self, index: usize, seconds: f64, meet: bool) {
        let Slot { id, paused, character } = &mut self.slots[index];
        if *paused {
            return character.take_events().for_each(drop);
        }
        let surroundings = Surroundings { level: &self.level, gravity: self.rules.gravity, seconds };
        let mut shift = character.step_among(surroundings, meet.then_some((&self.crowd, index)));
        if self.rules.kill_below_height.is_some_and(|height| character.state().position().y < height) {
            character.fall_out();
            shift = DVec3::ZERO;
        }
        if meet {
            self.crowd.update(index, character.as_member(*id, shift));
        }
    }
}

/// The lowest number missing from `count` rising ones.
fn lowest_free(count: usize, id_at: impl Fn(usize) -> u64) -> u64 {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = (low + high) / 2;
        if id_at(middle) == middle as u64 { low = middle + 1 } else { high = middle }
    }
    low as u64
}
