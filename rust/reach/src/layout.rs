//! What a map knows of its level besides the floors: the platforms that move, and the places that kill.

use glam::{DAffine3, DVec3};

use foothold_sim::level::{Body, BodyId, Ribbon};
use foothold_sim::path::Path;
use foothold_sim::{Aabb, Frame, World};

/// The longest part of a platform's motion that is looked at, in seconds.
const LONGEST_PERIOD: f64 = 300.0;
/// How many boxes cover a platform's motion.
const SWEEP_BOXES: u32 = 48;
/// How near, in metres, a platform must keep to a platform's marks to be that platform.
const SAME_PATH: f64 = 0.01;

/// A point that is fixed, or rides on a path platform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// On a platform, where it is before the platform has travelled.
    pub at: DVec3,
    pub platform: Option<u32>,
}

impl From<DVec3> for Place {
    fn from(at: DVec3) -> Self {
        Self { at, platform: None }
    }
}

/// A box that a character must keep out of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hazard {
    pub pose: DAffine3,
    pub half: DVec3,
}

impl Hazard {
    pub(super) fn bounds(&self) -> Aabb {
        Aabb::new(-self.half, self.half).transformed(&self.pose)
    }
}

/// A way that the game vouches for, such as a teleporter: from the floor under `start` to the floor under `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub start: DVec3,
    pub end: DVec3,
}

/// A path platform that moves. It is known by its motion, since ids change from run to run.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Platform {
    pub marks: [DVec3; 3],
    /// The longest of its trip, its bob and its turn, in seconds.
    pub period: f64,
    pub sweep: Vec<Aabb>,
    pub bounds: Aabb,
}

fn marks(path: &Path) -> [DVec3; 3] {
    [0.0, 0.7, 7.3].map(|seconds| path.pose_at(seconds).transform_point3(DVec3::ONE))
}

impl Platform {
    /// None if it never moves.
    pub fn new(path: &Path, body: &Body, frame: &Frame) -> Option<Self> {
        let travel = path.travel();
        let bob = if travel.bob_height == 0.0 { 0.0 } else { travel.bob_seconds };
        let turn = if travel.spin_degrees == 0.0 { 0.0 } else { 360.0 / travel.spin_degrees.abs() };
        let period = path.cycle_seconds().max(bob).max(turn).min(LONGEST_PERIOD);
        let own = (body.colliders.iter()).fold(Aabb::EMPTY, |all, it| all.union(&it.shape.bounds_at(&it.offset)));
        let during = |part: u32| {
            let times = (0..=4).map(|i| period * f64::from(part * 4 + i) / f64::from(SWEEP_BOXES * 4));
            let pose_at = |seconds: f64| frame.pose_to_local(&path.pose_at(seconds));
            let bounds = times.fold(Aabb::EMPTY, |all, seconds| all.union(&own.transformed(&pose_at(seconds))));
            // A bob or a turn is at another phase on each trip.
            let turning = if turn > 0.0 { own.size().with_y(0.0).length() * 0.5 } else { 0.0 };
            let bob = frame.to_local(DVec3::Y * travel.bob_height * 2.0).abs();
            let slack =
                bob + if frame.is_identity() { DVec3::new(turning, 0.0, turning) } else { DVec3::splat(turning) };
            Aabb::new(bounds.min - slack, bounds.max + slack)
        };
        let sweep: Vec<_> = (0..SWEEP_BOXES).map(during).collect();
        let bounds = sweep.iter().fold(Aabb::EMPTY, |all, part| all.union(part));
        (period > 0.0 && bounds.size().is_finite()).then(|| Self { marks: marks(path), period, sweep, bounds })
    }

    pub fn crosses(&self, region: &Aabb) -> bool {
        self.bounds.intersects(region) && self.sweep.iter().any(|part| part.intersects(region))
    }

    /// The world's platforms that move as this platform does, each with how long it has travelled.
    pub fn platforms<'a>(&self, world: &'a World) -> impl Iterator<Item = (BodyId, &'a Path, f64)> {
        let same = |path: &Path| marks(path).iter().zip(self.marks).all(|(a, b)| a.distance(b) < SAME_PATH);
        (world.platforms().filter(move |(_, _, path, _)| same(path)))
            .filter_map(|(id, body, path, _)| Some((body, path, world.platform_seconds(id)?)))
    }
}

/// Where a place is, and how fast it went in the last step.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlaceMotion<'a> {
    pub at: DVec3,
    pub velocity: DVec3,
    /// The lane that leads there, for a character that keeps to one.
    pub lane: Option<&'a Ribbon<'a>>,
}

/// What `seconds` of travel do to the points that ride on a platform.
pub(super) fn displacement(frame: &Frame, path: &Path, seconds: f64) -> DAffine3 {
    frame.pose_to_local(&path.pose_at(seconds)) * frame.pose_to_local(&path.pose_at(0.0)).inverse()
}

impl Place {
    /// `ride` is its platform's path, and how long that has travelled.
    #[inline]
    pub(super) fn motion(&self, frame: &Frame, ride: Option<(&Path, f64)>, step_seconds: f64) -> PlaceMotion<'static> {
        let Some((path, seconds)) = ride else { return PlaceMotion { at: self.at, velocity: DVec3::ZERO, lane: None } };
        let local = path.pose_at(0.0).inverse().transform_point3(frame.to_world(self.at));
        let [before, at] =
            [seconds - step_seconds, seconds].map(|time| frame.to_local(path.pose_at(time).transform_point3(local)));
        PlaceMotion { at, velocity: (at - before) / step_seconds, lane: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Layout {
    pub platforms: Vec<Platform>,
    pub hazards: Vec<Hazard>,
    /// What the map is in.
    pub frame: Frame,
}

impl Layout {
    pub fn ride<'a>(&self, world: &'a World, platform: Option<u32>) -> Option<(&'a Path, f64)> {
        let (_, path, seconds) = self.platforms.get(platform? as usize)?.platforms(world).next()?;
        Some((path, seconds))
    }

    /// What carries the places on `platform` to where they are `delay` seconds from now.
    pub fn displacement(&self, world: &World, platform: Option<u32>, delay: f64) -> DAffine3 {
        self.ride(world, platform)
            .map_or(DAffine3::IDENTITY, |(path, seconds)| displacement(&self.frame, path, seconds + delay))
    }

    pub fn position(&self, world: &World, place: Place) -> DVec3 {
        self.displacement(world, place.platform, 0.0).transform_point3(place.at)
    }

    /// The platform that `body` is, if it is one.
    pub fn platform_of(&self, world: &World, body: BodyId) -> Option<u32> {
        world.platforms().find(|platform| platform.1 == body)?;
        let index =
            self.platforms.iter().position(|platform| platform.platforms(world).any(|platform| platform.0 == body))?;
        Some(index as u32)
    }

    /// The place on `platform` that is now at `point`.
    pub fn place(&self, world: &World, platform: Option<u32>, point: DVec3) -> Place {
        Place { at: self.displacement(world, platform, 0.0).inverse().transform_point3(point), platform }
    }

    /// Moments that cover how two platforms, or a platform and the ground, can lie from each other.
    pub fn moments(&self, platforms: [Option<u32>; 2]) -> impl Iterator<Item = f64> + use<> {
        let [a, b] =
            platforms.map(|platform| platform.map_or(0.0, |platform| self.platforms[platform as usize].period));
        let span = a.max(b) * if a.min(b) > 0.0 && a != b { 3.0 } else { 1.0 };
        let count = if platforms[0] == platforms[1] { 1.0 } else { (span * 5.0).ceil().clamp(8.0, 400.0) };
        (0..count as u32).map(move |index| span * f64::from(index) / count)
    }
}
