//! How far a platform has come along a path whose speed may change.

use glam::DAffine3;

use super::phase::Rates;
use super::{Path, Phase};

/// Until its rates change, the time alone says where a platform is. From then on a [`Phase`] does.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    /// How long it has travelled.
    pub(crate) seconds: f64,
    pub(crate) phase: Option<Phase>,
    /// What it set off with, which a state that has no phase was made with.
    first_rates: Rates,
}

impl Journey {
    /// One that has followed `path` for `seconds`.
    pub(crate) fn along(path: &Path, seconds: f64) -> Self {
        Self { seconds, phase: None, first_rates: path.rates() }
    }

    pub(crate) fn after(mut self, path: &Path, seconds: f64) -> Self {
        self.phase = self.phase_on(path).map(|phase| path.phase_after(phase, seconds));
        self.seconds += seconds;
        self
    }

    pub(crate) fn pose(&self, path: &Path) -> DAffine3 {
        match self.phase {
            Some(phase) => path.pose_in(&phase),
            None if path.rates() == self.first_rates => path.pose_at(self.seconds),
            // To the bit where it was, since riders are carried by the difference.
            None => path.at_rates(self.first_rates).pose_at(self.seconds),
        }
    }

    /// The time from which [`Path::pose_at`] foretells it.
    pub(crate) fn clock(&self, path: &Path) -> f64 {
        self.phase_on(path).map_or(self.seconds, |phase| path.seconds_like(&phase))
    }

    /// The same journey at another point that it has been at.
    pub(crate) fn at(self, seconds: f64, phase: Option<Phase>) -> Self {
        Self { seconds, phase, ..self }
    }

    fn phase_on(&self, path: &Path) -> Option<Phase> {
        self.phase.or_else(|| {
            (path.rates() != self.first_rates).then(|| path.at_rates(self.first_rates).phase_at(self.seconds))
        })
    }
}
