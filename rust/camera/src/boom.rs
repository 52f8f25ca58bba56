//! How far the eye may be from the aim: short of any wall, but past a pole or whatever is only going by.
//!
//! An obstacle is measured by sweeping beside the boom on each side of it, so it need not be a collider of its own.

use glam::DVec3;

use super::damper::remainder;

/// Metres across. An obstacle as thin as this hides too little to move in for.
const THIN: f64 = 0.3;
/// One as narrow as this is moved in for only when it has been in the way for `PASSING_SECONDS`.
const NARROW: f64 = 1.5;
const PASSING_SECONDS: f64 = 0.6;
/// Metres between the sweeps beside the boom, and so the error in a width on each side.
const PROBE_STEP: f64 = 0.15;
const MAX_PROBES: usize = 16;
/// A hit within this many metres of the last frame's wall is that wall, and is not measured again.
const SAME_WALL: f64 = 0.3;

/// The free share of a sphere's way, given its start, its end and its radius.
pub type Sweep<'a> = &'a mut dyn FnMut(DVec3, DVec3, f64) -> f64;

/// The way of a sphere, from a place where it is clear.
pub(crate) struct Arm {
    pub from: DVec3,
    pub to: DVec3,
    pub radius: f64,
    pub up: DVec3,
}

/// A sweep beside the arm.
#[derive(Clone, Copy, Default)]
struct Probe {
    offset: DVec3,
    free: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Boom {
    /// The share of the arm that is in use.
    share: f64,
    /// How long a narrow obstacle has been in the way.
    hidden_seconds: f64,
    /// Metres to the wall that stopped it on the last frame.
    wall: Option<f64>,
}

impl Default for Boom {
    /// After a cut, nothing is taken to be going by.
    fn default() -> Self {
        Self { share: 1.0, hidden_seconds: PASSING_SECONDS, wall: None }
    }
}

impl Boom {
    /// The share of `arm` to use. It shortens at once, and grows back over `return_seconds`.
    pub fn reach(&mut self, arm: &Arm, return_seconds: f64, dt: f64, sweep: Sweep) -> f64 {
        let (free, length) = (sweep(arm.from, arm.to, arm.radius), arm.from.distance(arm.to));
        let is_same_wall = self.wall.is_some_and(|wall| (wall - free * length).abs() < SAME_WALL);
        let [thin, narrow] = if free < 1.0 && !is_same_wall { arm.ways_round(free, sweep) } else { Default::default() };
        self.hidden_seconds = if free < 1.0 && narrow.free > thin.free { self.hidden_seconds + dt } else { 0.0 };
        let way_round = if self.hidden_seconds < PASSING_SECONDS { narrow } else { thin };
        let goal = free.max(way_round.free);
        self.share = goal.min(goal + (self.share - goal) * remainder(return_seconds, dt));
        // Past the obstacle, a place is clear only if the sphere can come to it from the sweep beside it.
        while self.share > free {
            let end = arm.from.lerp(arm.to, self.share);
            if sweep(end + way_round.offset, end, arm.radius) >= 1.0 {
                break;
            }
            self.share = free.max(self.share - (PROBE_STEP / length).max(0.01));
        }
        self.wall = (free < 1.0 && goal == free).then_some(free * length);
        self.share
    }
}

impl Arm {
    /// How far sweeps get on both sides of what stops this arm at `free`, if that is thin, and if it is narrow.
    fn ways_round(&self, free: f64, sweep: Sweep) -> [Probe; 2] {
        let along = (self.to - self.from).normalize_or(DVec3::Z);
        let across = self.up.cross(along).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
        let steps = |width: f64| (((width + 2.0 * self.radius) / PROBE_STEP) as usize + 2).min(MAX_PROBES);
        let mut best = [Probe::default(); 2];
        for axis in [across, along.cross(across)] {
            if best[0].free >= 1.0 {
                break;
            }
            let one_side = self.probes(axis, steps(NARROW) - 1, sweep);
            if one_side.iter().all(|probe| probe.free <= free) {
                continue;
            }
            let other_side = self.probes(-axis, steps(NARROW) - 1, sweep);
            for (best, steps) in best.iter_mut().zip([steps(THIN), steps(NARROW)]) {
                for (index, one) in one_side.iter().enumerate() {
                    for other in other_side.iter().take(steps.saturating_sub(index + 1)) {
                        let free = one.free.min(other.free);
                        *best = if free > best.free { Probe { free, ..*one } } else { *best };
                    }
                }
            }
        }
        best
    }

    /// Sweeps ever farther toward `side`, until one is free all the way or there is no room to start it.
    fn probes(&self, side: DVec3, count: usize, sweep: Sweep) -> Vec<Probe> {
        let room = sweep(self.from, self.from + side * PROBE_STEP * count as f64, self.radius);
        let mut probes = Vec::<Probe>::new();
        while probes.len() < (room * count as f64) as usize && probes.last().is_none_or(|last| last.free < 1.0) {
            let offset = side * PROBE_STEP * (probes.len() + 1) as f64;
            probes.push(Probe { offset, free: sweep(self.from + offset, self.to + offset, self.radius) });
        }
        probes
    }
}
