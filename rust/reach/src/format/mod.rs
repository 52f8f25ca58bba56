//! The stored form of bakes, and of routes under way. See [`foothold_sim::format`].

pub mod v1;

use foothold_sim::format::{self, DecodeError, VERSION, decode, encode};
use foothold_sim::{blank, sections};

use crate::approach::Approach;
use crate::follower::Follower;
use crate::layout::{Hazard, Layout, Place, Platform};
use crate::link_driver::{Boosts, Gait, LinkDriver, Maneuver, Phase, Start, Walls};
use crate::map::{Leap, MapData, Spot};
use crate::range::Range;
use crate::{MAX_SPOTS, Options};

/// Above what any bake holds.
const MAX_LEAPS: usize = 2_000_000;
const MAX_APPROACHES: usize = 200_000;

sections! {
    MapData { 1 fingerprint, 2 options, 3 plane, 4 layout, 5 range, 6 spots[MAX_SPOTS * 2], 7 walks, 8 leaps[MAX_LEAPS], 9 approaches[MAX_APPROACHES] }
    Approach { 1 spot, 2 maneuver, 3 room }
    Options { 1 cell_size, 2 bounds }
    Layout { 1 platforms[foothold_sim::MAX_OBJECTS], 2 hazards[1_000_000], 3 frame }
    Platform { 1 marks, 2 period, 3 sweep, 4 bounds }
    Hazard { 1 pose, 2 half }
    Spot { 1 place, 2 normal, 3 square, 4 half }
    Place { 1 at, 2 platform }
    Leap { 1 from, 2 to, 3 maneuver, 4 room, 5 cost, 6 trail, 7 link }
    Maneuver { 1 start, 2 speed_share, 3 via, 4 boosts, 5 walls, 6 gait, 7 glides, 8 waypoints }
    Follower { 1 map, 2 goal, 3 spots, 4 stop, 5 driver, 6 aside, 7 banned, 8 stuck, 9 steps, 10 last, 11 stranded }
    LinkDriver { 1 target, 2 phase, 3 maneuver, 4 base, 5 peak, 6 kicked, 7 nearest, 8 stalled, 9 air_start, 10 on_ladder, 11 last_velocity, 12 skids, 13 mantle_tries }
}

blank! {
    Range = Range(Vec::new()),
    Start = Start::Walk,
    Boosts = Boosts::None,
    Gait = Gait::Run,
    Walls = Walls::None,
    Phase = Phase::RunUp,
}

impl Follower {
    /// The format version in one byte, and then the body.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(&(VERSION as u8, self))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (&version, body) = bytes.split_first().ok_or(DecodeError::Damaged)?;
        let follower = match version {
            1 => decode::<format::v1::Follower>(body)?.into(),
            _ => format::Opened { version: version.into(), body }.decode()?,
        };
        Some(follower).filter(Self::is_plausible).ok_or(DecodeError::Damaged)
    }
}
