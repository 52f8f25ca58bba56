//! Where a platform is in its motions, in terms that a change of speed leaves true.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use super::{Path, Travel};

/// Under this many m/s a platform stays where it is. A leg would last too long to count steps in.
const MIN_SPEED: f64 = 1e-6;

/// The part of a [`Travel`] that says how fast it goes, and not where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rates {
    speed: f64,
    pause_seconds: f64,
    bob_seconds: f64,
    spin_degrees: f64,
}

/// Where a platform is in each of its motions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Phase {
    /// Which stretch between waypoints it is on, and the share of that behind it, before easing.
    pub(crate) leg: u32,
    pub(crate) along: f64,
    /// The seconds that it has waited at the end of that stretch.
    pub(crate) waited: f64,
    /// The shares of a bob and of a turn.
    pub(crate) bob: f64,
    pub(crate) spin: f64,
}

impl Phase {
    /// Whether steps could have made it.
    pub(crate) fn is_plausible(&self) -> bool {
        [self.along, self.bob, self.spin].iter().all(|share| (0.0..=1.0).contains(share))
            && (0.0..=1e7).contains(&self.waited)
    }
}

impl Path {
    pub(super) fn rates(&self) -> Rates {
        let Travel { speed, pause_seconds, bob_seconds, spin_degrees, .. } = self.travel;
        Rates { speed, pause_seconds, bob_seconds, spin_degrees }
    }

    /// The same path at other rates.
    pub(super) fn at_rates(&self, rates: Rates) -> Self {
        let Rates { speed, pause_seconds, bob_seconds, spin_degrees } = rates;
        let travel = Travel { speed, pause_seconds, bob_seconds, spin_degrees, ..self.travel };
        Self { up: self.up, ..Self::through(self.home, self.stops.clone(), travel) }
    }

    /// Where `seconds` of travel lead.
    pub(super) fn phase_at(&self, seconds: f64) -> Phase {
        self.phase_after(Phase::default(), seconds + self.travel.head_start_seconds)
    }

    pub(super) fn phase_after(&self, mut phase: Phase, seconds: f64) -> Phase {
        if let Some(so_far) = self.seconds_into_cycle(&phase) {
            let (index, within) = self.leg_at(so_far + seconds);
            let lasts = self.legs[index].lasts;
            (phase.leg, phase.along, phase.waited) =
                (index as u32, (within / lasts).min(1.0), (within - lasts).max(0.0));
        }
        phase.bob = (phase.bob + seconds / self.travel.bob_seconds).rem_euclid(1.0);
        phase.spin = (phase.spin + seconds * self.travel.spin_degrees / 360.0).rem_euclid(1.0);
        phase
    }

    pub(super) fn pose_in(&self, phase: &Phase) -> DAffine3 {
        let leg = (phase.leg as usize).checked_rem(self.stops.len() - 1);
        let offset = leg.map_or(DVec3::ZERO, |leg| self.offset_on(leg, phase.along));
        self.pose_of(offset, TAU * phase.bob, (phase.spin != 0.0).then_some(TAU * phase.spin))
    }

    /// A time at which [`pose_at`](Self::pose_at) is as far into the slowest of its motions as `phase` is.
    pub(super) fn seconds_like(&self, phase: &Phase) -> f64 {
        let (bob, turn) = (self.travel.bob_seconds, 360.0 / self.travel.spin_degrees);
        let motions = [
            self.seconds_into_cycle(phase).map(|seconds| (self.cycle, seconds)),
            (self.travel.bob_height != 0.0).then_some((bob, phase.bob * bob)),
            turn.is_finite().then_some((turn.abs(), phase.spin * turn)),
        ];
        let slowest = motions.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0));
        slowest.map_or(0.0, |(period, seconds)| (seconds - self.travel.head_start_seconds).rem_euclid(period))
    }

    /// None if it is not travelling.
    fn seconds_into_cycle(&self, phase: &Phase) -> Option<f64> {
        let leg = &self.legs[(phase.leg as usize).checked_rem(self.legs.len())?];
        let seconds = leg.starts + leg.lasts * phase.along + phase.waited.min(self.travel.pause_seconds);
        (self.travel.speed >= MIN_SPEED && self.cycle > 0.0).then_some(seconds)
    }
}
