//! Platforms whose pose follows from how far they have travelled, so that they rewind.

mod journey;
mod phase;

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};

pub use journey::Journey;
pub use phase::Phase;

use crate::limits;
use crate::{BadVector, MAX_DISTANCE, MAX_SPEED, check_vector};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    /// To the last waypoint, and back the same way.
    #[default]
    ThereAndBack,
    /// From the last waypoint straight to the start.
    Loop,
}

/// How a platform travels. Units are metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Travel {
    /// The mean speed between waypoints. Zero stays put.
    pub speed: f64,
    pub route: Route,
    /// The wait on reaching each waypoint, and the start.
    pub pause_seconds: f64,
    /// From 0, an even speed, to 1, a stop at each waypoint that it slows into.
    pub easing: f64,
    /// How far it bobs above and below its path.
    pub bob_height: f64,
    pub bob_seconds: f64,
    /// Degrees a second about its own Y axis.
    pub spin_degrees: f64,
    /// How far into its cycle it starts.
    pub head_start_seconds: f64,
}

impl Default for Travel {
    fn default() -> Self {
        Self {
            speed: 2.0,
            route: Route::ThereAndBack,
            pause_seconds: 0.0,
            easing: 0.0,
            bob_height: 0.0,
            bob_seconds: 2.0,
            spin_degrees: 0.0,
            head_start_seconds: 0.0,
        }
    }
}

limits!(Travel {
    speed: 0.0..=MAX_SPEED,
    pause_seconds: 0.0..=1e6,
    easing: 0.0..=1.0,
    bob_height: 0.0..=1e4,
    bob_seconds: 0.01..=1e6,
    spin_degrees: -1e5..=1e5,
    head_start_seconds: 0.0..=1e6,
});

/// When one stretch between waypoints is travelled.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Leg {
    starts: f64,
    lasts: f64,
}

/// A platform's whole motion.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    home: DAffine3,
    /// The unit vector that it bobs along.
    up: DVec3,
    travel: Travel,
    /// The offsets that it stops at, from zero round to zero.
    stops: Vec<DVec3>,
    /// One for each pair of stops, unless its speed is zero.
    legs: Vec<Leg>,
    cycle: f64,
}

impl Path {
    /// A path from `home` through `waypoints`, which are offsets from it along the world's axes.
    /// Bad numbers in `travel` are clamped or replaced by their defaults.
    pub fn new(home: DAffine3, waypoints: &[DVec3], mut travel: Travel) -> Result<Self, BadVector> {
        let _clamped = crate::Limited::limit(&mut travel, &Travel::default());
        let mut stops = vec![DVec3::ZERO];
        for &waypoint in waypoints {
            stops.push(check_vector("waypoints", waypoint, MAX_DISTANCE)?);
        }
        if travel.route == Route::ThereAndBack {
            stops.extend(waypoints.iter().rev().skip(1));
        }
        stops.push(DVec3::ZERO);
        stops.dedup();
        Ok(Self::through(home, stops, travel))
    }

    fn through(home: DAffine3, stops: Vec<DVec3>, travel: Travel) -> Self {
        let (mut legs, mut cycle) = (Vec::new(), 0.0);
        for pair in stops.windows(2).filter(|_| travel.speed > 0.0) {
            let lasts = pair[0].distance(pair[1]) / travel.speed;
            legs.push(Leg { starts: cycle, lasts });
            cycle += lasts + travel.pause_seconds;
        }
        Self { home, up: DVec3::Y, travel, stops, legs, cycle }
    }

    /// The same path, bobbing along `up` and not along +Y.
    pub fn with_up(self, up: DVec3) -> Self {
        Self { up: up.normalize_or(DVec3::Y), ..self }
    }

    /// A path that goes nowhere.
    pub fn still(home: DAffine3) -> Self {
        Self::through(home, vec![DVec3::ZERO], Travel::default())
    }

    pub fn travel(&self) -> &Travel {
        &self.travel
    }

    /// How long one trip through the waypoints and home again takes; zero if there is none.
    pub fn cycle_seconds(&self) -> f64 {
        self.cycle
    }

    /// The pose after `seconds` of travel.
    pub fn pose_at(&self, seconds: f64) -> DAffine3 {
        let (travel, seconds) = (&self.travel, seconds + self.travel.head_start_seconds);
        let offset = (self.cycle > 0.0).then(|| self.leg_at(seconds));
        let offset = offset.map(|(leg, within)| self.offset_on(leg, (within / self.legs[leg].lasts).min(1.0)));
        let spin = (travel.spin_degrees != 0.0).then(|| (travel.spin_degrees * seconds).to_radians());
        self.pose_of(offset.unwrap_or_default(), TAU * seconds / travel.bob_seconds, spin)
    }

    /// `bob` and `spin` are in radians.
    fn pose_of(&self, offset: DVec3, bob: f64, spin: Option<f64>) -> DAffine3 {
        let mut pose = self.home;
        pose.translation += offset;
        if self.travel.bob_height != 0.0 {
            pose.translation += self.up * (self.travel.bob_height * libm::sin(bob));
        }
        if let Some(spin) = spin {
            pose.matrix3 = DMat3::from_axis_angle(pose.matrix3.y_axis.normalize_or(DVec3::Y), spin) * pose.matrix3;
        }
        pose
    }

    /// The leg that it is on after `seconds`, and the seconds since that began. There must be a cycle.
    fn leg_at(&self, seconds: f64) -> (usize, f64) {
        let within = seconds.rem_euclid(self.cycle);
        let leg = self.legs.partition_point(|leg| leg.starts <= within).saturating_sub(1);
        (leg, within - self.legs[leg].starts)
    }

    /// `even` is the share of the leg's time that has passed.
    fn offset_on(&self, leg: usize, even: f64) -> DVec3 {
        let eased = even * even * (3.0 - 2.0 * even);
        self.stops[leg].lerp(self.stops[leg + 1], even + (eased - even) * self.travel.easing)
    }
}
