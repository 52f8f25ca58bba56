//! A client's checksums of what it has predicted. It runs ahead, so they reach the server in time for the same frame.

use std::collections::BTreeMap;

use foothold_sim::format::hash;
use foothold_sim::level::order::sort_by;
use foothold_sim::{CharacterId, World};
use serde::{Deserialize, Serialize};

use super::catalog::REST_TICKS;
use super::message::is_frame;
use super::replica::Replica;
use super::state::{Key, State};
use super::update::Number;
use super::{Frame, Setup, UPDATE_TICKS};

const MAX_CHECKS: usize = 96;
pub(super) const MAX_DOUBTS: usize = 16;
/// A thing at rest is checked once in this many ticks. The server sends one that wakes without being asked.
const RESTING_INTERVAL: Frame = 180;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Report {
    pub frame: Frame,
    /// Each thing's number as the gap from the one before, and its checksum.
    checks: Vec<(Number, [u8; 2])>,
    /// Spawns and despawns that the server has not spoken of.
    pub doubts: Vec<Key>,
}

impl Report {
    pub fn checks(&self) -> impl Iterator<Item = (Number, [u8; 2])> {
        self.checks.iter().scan(0, |number: &mut Number, &(gap, check)| {
            *number = number.wrapping_add(gap);
            Some((*number, check))
        })
    }

    pub fn is_plausible(&self) -> bool {
        is_frame(self.frame)
            && self.frame % UPDATE_TICKS == 0
            && self.checks.len() <= MAX_CHECKS
            && self.doubts.len() <= MAX_DOUBTS
            && self.doubts.iter().all(|key| key.is_roster())
    }
}

/// It depends on the frame, so two digests that have the same one now will not have next time.
pub(super) fn checksum(digest: Option<u64>, frame: Frame) -> [u8; 2] {
    (hash(&(digest, frame)) as u16).to_le_bytes()
}

#[derive(Clone, Copy, Debug)]
struct Watch {
    reported: Frame,
    digest: Option<u64>,
    changed: Frame,
}

/// Chooses what to report: what is near and changing every time, and the rest in turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Reporter(BTreeMap<Key, Watch>);

impl Reporter {
    /// `world` is in `state`, at `frame`.
    pub fn report(
        &mut self,
        (state, world, frame): (&State, &World, Frame),
        replica: &Replica,
        own: CharacterId,
        setup: &Setup,
    ) -> Report {
        let centre = state.character(own).map(|own| own.state.position());
        let is_doubted = |&key: &Key| key.is_roster() && replica.number(key).is_none() && !state.is_for_good(key);
        let doubted = state.keys().into_iter().filter(is_doubted);
        let known = replica.keys().filter(|key| !matches!(key, Key::Puppet(_)));
        let (mut watches, mut due) = (Vec::new(), Vec::new());
        for key in known.chain(doubted.filter(|_| replica.is_whole)).filter(|&key| !replica.unnamed.doubts(key)) {
            let mut interval = setup.interval(centre, state.place(key, world));
            // Things that are new together are spread out in time.
            let first =
                || Watch { reported: frame - 1 - (watches.len() as Frame % interval), digest: None, changed: frame };
            let mut watch = self.0.get(&key).copied().unwrap_or_else(first);
            if frame - watch.reported + UPDATE_TICKS > interval {
                let digest = state.digest(key);
                if std::mem::replace(&mut watch.digest, digest) != digest {
                    watch.changed = frame;
                }
                let is_vital = key == Key::Clock || key == Key::character(own);
                if frame - watch.changed > 2 * REST_TICKS && !is_vital {
                    interval = interval.max(RESTING_INTERVAL);
                }
                let lateness = (frame - watch.reported + UPDATE_TICKS - 1) as f64 / interval as f64;
                // There is no use in being sent a node that this machine does not have.
                if lateness >= 1.0 && (digest.is_some() || key.is_roster()) {
                    due.push((if is_vital { f64::INFINITY } else { lateness }, watches.len()));
                }
            }
            watches.push((key, watch));
        }

        sort_by(&mut due, |a, b| b.0.total_cmp(&a.0));
        let (mut checks, mut doubts) = (BTreeMap::new(), Vec::new());
        for (_, index) in due {
            let (key, watch) = &mut watches[index];
            match replica.number(*key) {
                Some(number) if checks.len() < MAX_CHECKS => drop(checks.insert(number, checksum(watch.digest, frame))),
                None if doubts.len() < MAX_DOUBTS => doubts.push(*key),
                _ => continue,
            }
            watch.reported = frame;
        }
        self.0 = watches.into_iter().collect();
        let mut last = 0;
        let checks = checks.into_iter().map(|(number, check)| (number - std::mem::replace(&mut last, number), check));
        Report { frame, checks: checks.collect(), doubts }
    }
}
