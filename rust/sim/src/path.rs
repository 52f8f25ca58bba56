//! Platforms whose pose is a function of the time, so that they rewind.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};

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
    /// From 0, an even pace, to 1, a stop at each waypoint that it slows into.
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

/// One stretch between waypoints.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Leg {
    from: DVec3,
    to: DVec3,
    starts: f64,
    lasts: f64,
}

/// A platform's whole motion.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    home: DAffine3,
    travel: Travel,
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
        let (mut legs, mut cycle) = (Vec::new(), 0.0);
        for pair in stops.windows(2).filter(|_| travel.speed > 0.0) {
            let lasts = pair[0].distance(pair[1]) / travel.speed;
            legs.push(Leg { from: pair[0], to: pair[1], starts: cycle, lasts });
            cycle += lasts + travel.pause_seconds;
        }
        Ok(Self { home, travel, legs, cycle })
    }

    /// A path that goes nowhere.
    pub fn still(home: DAffine3) -> Self {
        Self { home, travel: Travel::default(), legs: Vec::new(), cycle: 0.0 }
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
        let mut pose = self.home;
        pose.translation += self.offset_at(seconds);
        if travel.bob_height != 0.0 {
            pose.translation.y += travel.bob_height * libm::sin(TAU * seconds / travel.bob_seconds);
        }
        if travel.spin_degrees != 0.0 {
            let axis = pose.matrix3.y_axis.normalize_or(DVec3::Y);
            pose.matrix3 = DMat3::from_axis_angle(axis, (travel.spin_degrees * seconds).to_radians()) * pose.matrix3;
        }
        pose
    }

    fn offset_at(&self, seconds: f64) -> DVec3 {
        if self.cycle <= 0.0 {
            return DVec3::ZERO;
        }
        let within = seconds.rem_euclid(self.cycle);
        let leg = &self.legs[self.legs.partition_point(|leg| leg.starts <= within).saturating_sub(1)];
        let even = ((within - leg.starts) / leg.lasts).min(1.0);
        let eased = even * even * (3.0 - 2.0 * even);
        leg.from.lerp(leg.to, even + (eased - even) * self.travel.easing)
    }
}
