//! A link's inputs, as a small program for a [`LinkDriver`](super::LinkDriver).

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use foothold_sim::{Aabb, MAX_DISTANCE};

/// The most waypoints in one maneuver.
pub const MAX_WAYPOINTS: usize = 6;

/// How a maneuver leaves the floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Start {
    /// It does not.
    Walk,
    /// It runs, and falls if the floor ends.
    Run,
    /// Through the one-way platform that it stands on.
    Drop,
    /// It presses jump on coming `within` this many metres of its aim, which may be past the edge, in coyote time.
    Jump { within: f64 },
}

/// When air jumps and then the dash are spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Boosts {
    None,
    /// As late as still ends at the target's height, which goes farthest.
    Far,
    /// At each apex.
    High,
}

/// Where it heads after a wall jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Walls {
    /// It makes none.
    None,
    Back,
    Across,
}

/// Which move's action is held until it lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gait {
    /// None.
    Run,
    Crawl,
    Sprint,
}

/// What takes a character on from a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lift {
    /// It goes on once it is launched.
    Spring,
    /// It keeps over the waypoint until it has risen to its height, in an updraft or from a spring.
    Rise,
    /// It climbs to the waypoint's height and jumps off, unless the ladder ends first. `up` is the stick that climbs.
    Ladder { up: DVec2, from_top: bool },
}

/// A place that a maneuver goes by before its target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    pub at: DVec3,
    pub lift: Lift,
    /// The global height that the lift takes the feet to.
    pub height: f64,
}

/// The inputs of one link, as rules that hold from any start near its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Maneuver {
    pub start: Start,
    /// The share of its speed that it takes off at.
    pub speed_share: f64,
    /// It aims this far beside the target until it is past the ledge that is in the way.
    pub via: Option<DVec2>,
    pub boosts: Boosts,
    pub walls: Walls,
    pub gait: Gait,
    /// It glides once it has no boost left, until it is over its aim.
    pub glides: bool,
    /// In order, and none after the first none.
    pub waypoints: [Option<Waypoint>; MAX_WAYPOINTS],
}

impl Maneuver {
    pub const WALK: Self = Self {
        start: Start::Walk,
        speed_share: 1.0,
        via: None,
        boosts: Boosts::None,
        walls: Walls::None,
        gait: Gait::Run,
        glides: false,
        waypoints: [None; MAX_WAYPOINTS],
    };
    pub const CRAWL: Self = Self { gait: Gait::Crawl, ..Self::WALK };

    pub(crate) fn starting(self, start: Start) -> Self {
        Self { start, ..self }
    }

    /// Whether it sprints or glides.
    pub(crate) fn goes_far(&self) -> bool {
        self.glides || self.gait == Gait::Sprint
    }

    /// The same with one more waypoint, if there is room.
    pub(crate) fn then(mut self, waypoint: Waypoint) -> Option<Self> {
        *self.waypoints.iter_mut().find(|slot| slot.is_none())? = Some(waypoint);
        Some(self)
    }

    pub(crate) fn last_waypoint(&self) -> Option<Waypoint> {
        self.waypoints.iter().flatten().last().copied()
    }

    /// The box round `ends` and everywhere that its waypoints take the feet.
    pub(crate) fn bounds(&self, ends: [DVec3; 2]) -> Aabb {
        Aabb::around(self.waypoints.iter().flatten().flat_map(|it| [it.at, it.at.with_y(it.height)]).chain(ends))
    }

    pub(crate) fn is_plausible(&self) -> bool {
        self.waypoints
            .iter()
            .flatten()
            .flat_map(|it| it.at.extend(it.height).to_array())
            .all(|it| it.abs() <= MAX_DISTANCE)
    }
}
