//! Draws the characters that a client does not step, between two of the server's samples of each.

use std::collections::{BTreeMap, VecDeque};

use foothold_sim::{CharacterId, EntityId, EntityKind, Event, World};
use glam::DVec3;

use super::cues::Cue;
use super::outline::Sample;
use super::{Frame, UPDATE_TICKS};

/// How many ticks behind the newest update they are drawn: enough to bridge two lost ones.
const DELAY: f64 = 3.0 * UPDATE_TICKS as f64;
/// The most that their time is hurried or held back to keep that delay, as a share of its speed.
const MAX_WARP: f64 = 0.1;
/// The same for one puppet, as it comes to be sent more or less often.
const MAX_OWN_WARP: f64 = 0.5;
/// Further behind than this many ticks, time skips.
const MAX_LAG: f64 = 45.0;
/// The most samples and cues that wait for one puppet.
const MAX_WAITING: usize = 64;
/// The seconds in which the gap left by stepping on or off a platform shrinks to about a third.
const SETTLE_SECONDS: f64 = 0.12;

#[derive(Clone, Debug)]
struct Puppet {
    /// Oldest first, from the one that is being drawn. It is never empty.
    samples: VecDeque<(Frame, Sample)>,
    cues: VecDeque<(Frame, Cue)>,
    /// The frame being drawn, and how far that should be behind the others' for its samples to last.
    time: f64,
    delay: f64,
    shown: Option<Shown>,
}

#[derive(Clone, Copy, Debug)]
struct Shown {
    teleports: u32,
    rides: Option<(EntityKind, EntityId)>,
    /// Where it would be next if it went on as it is, in the space of that, and how far from its samples it is drawn.
    onward: DVec3,
    gap: DVec3,
}

#[derive(Clone, Debug)]
pub(super) struct Puppets {
    /// The frame being drawn.
    time: f64,
    all: BTreeMap<CharacterId, Puppet>,
}

impl Puppets {
    pub fn new(frame: Frame) -> Self {
        Self { time: frame as f64 - DELAY, all: BTreeMap::new() }
    }

    pub fn has(&self, id: CharacterId) -> bool {
        self.all.contains_key(&id)
    }

    pub fn add(&mut self, frame: Frame, sample: Sample) {
        let (samples, cues) = Default::default();
        let new = Puppet { samples, cues, time: self.time, delay: 0.0, shown: None };
        let puppet = self.all.entry(sample.saved.id).or_insert(new);
        match puppet.samples.back() {
            Some((last, _)) if *last >= frame => return,
            // It has only just set off, unless the gap is no more than lost updates leave.
            Some((last, still)) if still.is_still && frame - last > DELAY as Frame => {
                puppet.samples.push_back((frame - UPDATE_TICKS, still.clone()));
            }
            Some((last, _)) => puppet.delay = (((frame - last) as f64 - DELAY) * 1.5).max(puppet.delay * 0.7),
            None => {}
        }
        puppet.samples.push_back((frame, sample));
        puppet.samples.drain(..puppet.samples.len().saturating_sub(MAX_WAITING));
    }

    pub fn cue(&mut self, id: CharacterId, frame: Frame, cue: Cue) {
        if let Some(puppet) = self.all.get_mut(&id).filter(|puppet| puppet.cues.len() < MAX_WAITING) {
            puppet.cues.push_back((frame, cue));
        }
    }

    pub fn remove(&mut self, id: CharacterId) {
        self.all.remove(&id);
    }

    /// Moves them on by a tick of `seconds`, and returns what has happened to them in it.
    pub fn advance(&mut self, world: &mut World, newest: Frame, seconds: f64) -> Vec<(CharacterId, Event)> {
        let lag = newest as f64 - DELAY - self.time;
        let warp = if lag > MAX_LAG { lag } else { (lag * 0.02).clamp(-MAX_WARP, MAX_WARP) };
        let passed = (1.0 + warp).min(newest as f64 - self.time);
        self.time += passed;
        let mut due = Vec::new();
        for (&id, puppet) in &mut self.all {
            puppet.pass(passed, self.time);
            puppet.shown = puppet.place(world, id, seconds);
            let count = puppet.cues.iter().take_while(|cue| cue.0 as f64 <= puppet.time).count();
            for (_, cue) in puppet.cues.drain(..count) {
                match cue {
                    Cue::Event(event) => due.push((id, event)),
                    // It lasts until the next tick puts the puppet in its place.
                    Cue::Pressed(action) => _ = world.character_mut(id).map(|it| it.input.press(action)),
                }
            }
        }
        due
    }
}

impl Puppet {
    /// `now` is the others' time.
    fn pass(&mut self, ticks: f64, now: f64) {
        let lag = now - self.delay - self.time - ticks;
        let warp = if lag > MAX_LAG { lag } else { (lag * 0.1).clamp(-MAX_OWN_WARP, MAX_OWN_WARP) * ticks };
        let end = self.samples.back().filter(|last| !last.1.is_still).map_or(f64::MAX, |last| last.0 as f64);
        self.time = (self.time + ticks + warp).min(end);
        while self.samples.get(1).is_some_and(|next| next.0 as f64 <= self.time) {
            self.samples.pop_front();
        }
    }

    fn place(&self, world: &mut World, id: CharacterId, seconds: f64) -> Option<Shown> {
        let before @ (from_time, from) = self.samples.front()?;
        let (to_time, to) = self.samples.get(1).filter(|next| next.1.teleports == from.teleports).unwrap_or(before);
        let span = (to_time - from_time) as f64;
        let share = ((self.time - *from_time as f64) / span.max(1.0)).clamp(0.0, 1.0);

        // Platforms are at the client's own, later, time. A rider goes where its platform has gone since.
        let pose_of =
            |rides: Option<(_, _)>| rides.and_then(|(kind, id)| world.entity_pose(kind, id)).unwrap_or_default();
        let pose = pose_of(from.rides);
        let stride = pose.matrix3.inverse() * from.saved.state.velocity() * seconds;
        let local = from.feet.lerp(if to.rides == from.rides { to.feet } else { from.feet + stride * span }, share);
        let feet = pose.transform_point3(local);
        let last = self.shown.filter(|last| last.teleports == from.teleports);
        let gap = last.map_or(DVec3::ZERO, |last| match last.rides == from.rides {
            true => last.gap,
            false => last.gap + pose_of(last.rides).transform_point3(last.onward) - feet,
        });
        let gap = gap * libm::exp(-seconds / SETTLE_SECONDS);
        let gap = if gap.length_squared() > 1e-8 && gap.is_finite() { gap } else { DVec3::ZERO };

        let state = Some(from.saved.state.between(&to.saved.state, share, feet + gap)).filter(|it| it.is_plausible());
        let character = world.character_mut(id)?;
        character.load(&from.saved);
        character.restore(&state.unwrap_or(from.saved.state));
        if last.is_none() {
            character.cut();
        }
        Some(Shown { teleports: from.teleports, rides: from.rides, onward: local + stride, gap })
    }
}
