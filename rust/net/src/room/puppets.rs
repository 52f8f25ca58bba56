//! Draws the characters that a client does not step, between two of the server's updates.

use std::collections::{BTreeMap, VecDeque};

use glam::{DAffine3, DVec3};

use super::update::{MAX_EVENTS, Update};
use super::{Frame, UPDATE_TICKS};
use foothold_sim::{CharacterId, Event, PlatformId, World};

/// How many ticks behind the newest update they are drawn: enough to bridge two lost ones.
const DELAY: f64 = 3.0 * UPDATE_TICKS as f64;
/// The most that their time is hurried or held back to keep that delay, as a share of its speed.
const MAX_WARP: f64 = 0.1;
/// Further behind than this many ticks, their time skips.
const MAX_LAG: f64 = 45.0;
const MAX_UPDATES: usize = 32;
/// The seconds in which the gap left by stepping on or off a platform shrinks to about a third.
const SETTLE_SECONDS: f64 = 0.12;

#[derive(Clone, Copy, Debug)]
struct Puppet {
    teleports: u32,
    rides: Option<PlatformId>,
    gap: DVec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Puppets {
    /// Oldest first, from the one that is being drawn.
    updates: VecDeque<(Frame, Update)>,
    /// The frame being drawn.
    time: f64,
    shown: BTreeMap<CharacterId, Puppet>,
    events: VecDeque<(Frame, CharacterId, Event)>,
}

impl Puppets {
    pub fn newest(&self) -> Option<&(Frame, Update)> {
        self.updates.back()
    }

    /// `frame` is later than any before it.
    pub fn add(&mut self, frame: Frame, update: Update) {
        match self.newest() {
            Some(&(heard, _)) => self.events.extend(update.events.iter().filter(|event| event.0 > heard)),
            None => self.time = frame as f64 - DELAY,
        }
        self.events.drain(..self.events.len().saturating_sub(4 * MAX_EVENTS));
        if self.updates.len() == MAX_UPDATES {
            self.updates.pop_front();
        }
        self.updates.push_back((frame, update));
    }

    /// Moves everyone but `own` on by a tick, and returns what has happened to them in it.
    pub fn advance(&mut self, world: &mut World, own: CharacterId) -> Vec<(CharacterId, Event)> {
        let Some(&(newest, _)) = self.newest() else { return Vec::new() };
        let lag = newest as f64 - DELAY - self.time;
        let warp = if lag > MAX_LAG { lag } else { (lag * 0.02).clamp(-MAX_WARP, MAX_WARP) };
        self.time = (self.time + 1.0 + warp).min(newest as f64);
        while self.updates.get(1).is_some_and(|next| next.0 as f64 <= self.time) {
            self.updates.pop_front();
        }

        let others = world.characters().map(|(id, _)| id).filter(|&id| id != own).collect::<Vec<_>>();
        self.shown = others.into_iter().filter_map(|id| Some((id, self.place(world, id)?))).collect();
        let due = self.events.iter().take_while(|event| event.0 as f64 <= self.time).count();
        self.events.drain(..due).map(|(_, id, event)| (id, event)).filter(|(id, _)| *id != own).collect()
    }

    fn place(&self, world: &mut World, id: CharacterId) -> Option<Puppet> {
        let mut known = self.updates.iter().filter_map(|(frame, it)| Some((*frame as f64, it, it.character(id)?)));
        let before @ (from_time, from_update, (saved, hint)) = known.next()?;
        let after = known.next().filter(|(.., (_, next))| next.teleports == hint.teleports);
        let (to_time, to_update, (to, _)) = after.unwrap_or(before);
        let (from, to) = (&saved.state, &to.state);
        let share = ((self.time - from_time) / (to_time - from_time).max(1.0)).clamp(0.0, 1.0);

        // Platforms are at the client's own, later, time. A rider goes where its platform has gone since.
        let feet_on = |platform: Option<PlatformId>| {
            let carried = |update, feet| since(world, update, platform).transform_point3(feet);
            carried(from_update, from.position()).lerp(carried(to_update, to.position()), share)
        };
        let last = self.shown.get(&id).filter(|last| last.teleports == hint.teleports);
        let feet = feet_on(hint.rides);
        let fade = libm::exp(-from_update.step_seconds / SETTLE_SECONDS);
        let gap = last.map_or(DVec3::ZERO, |last| (last.gap + (feet_on(last.rides) - feet)) * fade);
        let gap = if gap.length_squared() > 1e-8 && gap.is_finite() { gap } else { DVec3::ZERO };

        let state = Some(from.between(to, share, feet + gap)).filter(|state| state.is_plausible());
        let character = world.character_mut(id)?;
        character.load(saved);
        character.restore(&state.unwrap_or(*from));
        if last.is_none() {
            character.cut();
        }
        Some(Puppet { teleports: hint.teleports, rides: hint.rides, gap })
    }
}

/// How a platform has moved from where `update` has it.
fn since(world: &World, update: &Update, platform: Option<PlatformId>) -> DAffine3 {
    let moved = platform.and_then(|id| {
        let then = world.saved_platform_pose(super::prediction::platform(&update.snapshot, id)?)?;
        Some(world.platform_pose(id)? * then.inverse())
    });
    moved.unwrap_or_default()
}
