//! What a bake finds, and its saved form.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::Options;
use super::approach::Approach;
use super::floors::column;
use super::format::v1;
use super::graph::Graph;
use super::layout::{Layout, Link, Place};
use super::link_driver::Maneuver;
use super::range::Range;
use foothold_sim::format::{DecodeError, Envelope};
use foothold_sim::{Aabb, Frame, Limited, MAX_DISTANCE};

pub(crate) const MAP: Envelope = Envelope { name: "reach bake", tag: *b"FHRB", max_bytes: 256 << 20 };

/// Somewhere to stand or float, which speaks for a square of floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub place: Place,
    pub normal: Vec3,
    /// The middle of its square, in world x and z from the spot.
    pub square: Vec2,
    /// Half of the square's side. Squares are larger on open ground.
    pub half: f32,
}

impl Spot {
    pub fn center(&self) -> DVec2 {
        DVec2::new(self.place.at.x, self.place.at.z) + self.square.as_dvec2()
    }

    /// The box round its square of floor.
    pub fn bounds(&self) -> Aabb {
        let (half, height) = (f64::from(self.half), self.place.at.y);
        let tilt = f64::from((self.normal.x.abs() + self.normal.z.abs()) / self.normal.y.max(0.1)) * half;
        column(self.center(), DVec2::splat(half), [height - tilt, height + tilt])
    }
}

/// A link that is more than a walk: a jump, a fall, a drop, a way on or off a platform, or one of the game's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Leap {
    pub from: u32,
    pub to: u32,
    pub maneuver: Maneuver,
    /// How many seconds the press that starts it may fall in, up to [`AMPLE_ROOM`](super::AMPLE_ROOM).
    pub room: f64,
    /// What it costs a route, in metres of walking.
    pub(super) cost: f64,
    /// Where the feet went.
    pub trail: Vec<Vec3>,
    /// For a [`Link`](super::Link), where to wait for the game to take the character.
    pub link: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MapData {
    pub fingerprint: u64,
    pub options: Options,
    pub plane: Option<f64>,
    pub layout: Layout,
    pub range: Range,
    pub spots: Vec<Spot>,
    pub walks: Vec<[u32; 2]>,
    pub leaps: Vec<Leap>,
    /// Kept for what can be touched from a spring or a ladder.
    pub approaches: Vec<Approach>,
}

impl MapData {
    /// Whether a bake could have made it.
    fn is_plausible(&self) -> bool {
        let near = |point: DVec3| point.abs().cmple(DVec3::splat(MAX_DISTANCE * 2.0)).all();
        let exists = |spot: &u32| (*spot as usize) < self.spots.len();
        let has_platform = |place: Place| place.platform.is_none_or(|it| (it as usize) < self.layout.platforms.len());
        let spot_fits = |spot: &Spot| {
            near(spot.bounds().min) && near(spot.bounds().max) && spot.half > 0.0 && has_platform(spot.place)
        };
        let leap_fits = |leap: &Leap| {
            [leap.from, leap.to].iter().all(exists)
                && (0.0..1e12).contains(&leap.cost)
                && leap.maneuver.is_plausible()
                && leap.link.is_none_or(|place| near(place.at) && has_platform(place))
                && leap.trail.iter().all(|point| near(point.as_dvec3()))
        };
        { self.options }.limit(&Options::default()).is_ok()
            && self.layout.frame.is_plausible()
            && self.range.is_plausible()
            && self.layout.platforms.iter().all(|platform| (0.0..1e4).contains(&platform.period))
            && self.spots.iter().all(spot_fits)
            && self.walks.as_flattened().iter().all(exists)
            && self.walks.is_sorted()
            && self.leaps.iter().all(leap_fits)
            && self.approaches.iter().all(|it| exists(&it.spot) && it.maneuver.is_plausible())
    }
}

/// Where one character can get to in one level.
#[derive(Debug)]
pub struct Map {
    pub(super) data: MapData,
    pub(super) graph: Graph,
    id: u64,
}

impl Map {
    pub(super) fn new(data: MapData, graph: Graph) -> Self {
        Self { id: v1::map_id(&data), data, graph }
    }

    pub(super) fn with_leaps(mut self, leaps: Vec<Leap>) -> Self {
        if leaps.is_empty() {
            return self;
        }
        let known = self.data.leaps.len();
        self.data.leaps.extend(leaps);
        self.graph.add_leaps(&self.data.spots, &self.data.leaps, known);
        Self::new(self.data, self.graph)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        MAP.seal(&self.data, self.data.spots.len() * 100)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let data = MAP.open(bytes)?.decode_or_upgrade::<v1::Chart, MapData>()?;
        let data = Some(data).filter(MapData::is_plausible).ok_or(DecodeError::Damaged)?;
        let mut graph = Graph::new(&data.spots, &data.walks, data.options.cell_size);
        graph.add_leaps(&data.spots, &data.leaps, 0);
        Ok(Self::new(data, graph))
    }

    /// Equal for equal maps.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The [`Survey::fingerprint`](super::Survey::fingerprint) that it was baked from.
    pub fn fingerprint(&self) -> u64 {
        self.data.fingerprint
    }

    /// What its spots and leaps are in: the world's axes, turned so that its character's up is +Y.
    pub fn frame(&self) -> &Frame {
        &self.data.layout.frame
    }

    /// The z of the plain side plane that it was baked on, if it was.
    pub fn plane(&self) -> Option<f64> {
        self.data.plane
    }

    pub fn spots(&self) -> &[Spot] {
        &self.data.spots
    }

    pub fn leaps(&self) -> &[Leap] {
        &self.data.leaps
    }

    /// Whether the bake joined `link` to a floor at both of its ends.
    pub fn has_link(&self, link: &Link) -> bool {
        self.leaps().iter().any(|leap| {
            leap.link.is_some() && leap.trail == [link.start, link.end].map(|it| self.frame().to_local(it).as_vec3())
        })
    }

    pub(super) fn place(&self, spot: u32) -> Place {
        self.data.spots[spot as usize].place
    }

    /// The leap from one spot to another, unless it is a walk.
    pub(super) fn leap(&self, from: u32, to: u32) -> Option<&Leap> {
        Some(&self.data.leaps[self.graph.link(from, to)?.leap? as usize])
    }
}
