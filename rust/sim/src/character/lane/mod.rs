//! Keeps a side-scrolling character on a curve.
//!
//! The side plane locks the z of a character's frame. A lane turns that frame before each move, so that its x is the
//! chord to where the move will end. The mover, and every rule above it, sees only a side plane.

mod follow;
mod merge;

use glam::DVec3;

pub(crate) use follow::LaneMove;

use crate::level::{LaneId, Level, Ribbon};
use crate::{Character, CharacterState};

/// A character that is put more than this many metres from where it was has to find its place on its lane again.
const MAX_NUDGE: f64 = 2.0;

/// Which lane a character has, and where it is on that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LaneState {
    pub id: LaneId,
    /// In the curve's own units. None until a step has found it.
    pub offset: Option<f64>,
    /// That of the curve which `offset` is on.
    pub checksum: u32,
    /// How far it has yet to come to the ribbon, in metres, and how fast it is going along its frame's z to do so.
    pub aside: f64,
    pub merge_speed: f64,
    /// How far over the curve it last stood, in metres.
    pub height: f64,
    /// The level had no such lane in the last step.
    pub is_missing: bool,
}

impl LaneState {
    fn new(id: LaneId) -> Self {
        Self { id, offset: None, checksum: 0, aside: 0.0, merge_speed: 0.0, height: 0.0, is_missing: false }
    }

    pub fn numbers(&self) -> [f64; 4] {
        [self.offset.unwrap_or_default(), self.aside, self.merge_speed, self.height]
    }
}

impl CharacterState {
    #[inline]
    pub fn lane(&self) -> Option<LaneId> {
        self.lane.map(|lane| lane.id)
    }

    /// Where it is on its lane, as an offset for a [`Ribbon`]. None until a step has put it on.
    pub fn curve_offset(&self) -> Option<f64> {
        self.lane?.offset
    }
}

impl Character {
    /// Has it keep to one of the level's lanes whenever its plane is [`Side`](crate::Plane::Side). One that has just been
    /// placed starts on the ribbon, and any other glides there. While the level lacks the lane, it has the plain side plane.
    pub fn set_lane(&mut self, lane: Option<LaneId>) {
        if self.state.lane() == lane {
            return;
        }
        self.lose_place_on_lane();
        // A game may set the plane first, and must not lose its speed by that.
        if let Some([before, after]) = self.before_lock.take().as_deref()
            && *after == self.state
        {
            self.state = *before;
        }
        self.state.lane = lane.map(LaneState::new);
        if lane.is_none() && self.shape.side_locked && self.frame().is_identity() {
            self.lock_to_side();
        }
    }

    /// Whether it has a lane, and the plane that keeps it to that.
    #[inline]
    pub fn is_on_lane(&self) -> bool {
        self.state.lane.is_some_and(|lane| !lane.is_missing) && self.shape.side_locked
    }

    /// The global direction that a steer along +x runs in, on the side plane or a lane.
    pub fn side_forward(&self) -> Option<DVec3> {
        self.shape.side_locked.then(|| self.frame().to_world(DVec3::X))
    }

    /// The ribbon of its lane, whether or not its plane keeps it there.
    pub fn ribbon<'a>(&self, level: &'a Level) -> Option<Ribbon<'a>> {
        level.ribbon(self.state.lane()?, self.state.up())
    }

    /// How many metres along its lane it is, or would be if it joined now.
    pub fn lane_offset(&self, level: &Level) -> Option<f64> {
        let ribbon = self.ribbon(level)?;
        Some(ribbon.metres(self.state.curve_offset().unwrap_or_else(|| ribbon.nearest(self.state.position()))))
    }

    /// Call when its plane has changed.
    pub(crate) fn change_plane(&mut self) {
        self.lose_place_on_lane();
        if self.shape.side_locked && !self.is_on_lane() {
            let before = self.state;
            self.lock_to_side();
            self.before_lock = Some(Box::new([before, self.state]));
        }
    }

    /// Call before its feet are put at `feet`, which is in its frame.
    #[inline]
    pub(crate) fn note_placing(&mut self, feet: DVec3) {
        if self.state.lane.is_some() && feet.distance(self.state.mover.feet) > MAX_NUDGE {
            self.lose_place_on_lane();
        }
    }

    /// Has its next step on a lane look for the nearest place. A glide toward the ribbon becomes its own velocity.
    pub(crate) fn lose_place_on_lane(&mut self) {
        if let Some(lane) = &mut self.state.lane {
            self.state.moves.velocity.z += lane.merge_speed;
            *lane = LaneState { is_missing: lane.is_missing, ..LaneState::new(lane.id) };
        }
    }

    fn lock_to_side(&mut self) {
        self.state.moves.lock_to_side(&self.movement);
    }
}
