//! All that a step changes of one character.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::Pose;
use crate::mover::{Ground, GroundKind, MoverState, at_height};
use crate::moves::MoveState;
use crate::pose::PoseState;

/// No number in a state that steps have made is larger than this.
const MAX_MAGNITUDE: f64 = 1e12;

/// All that a step changes of one character. With the same settings, level and inputs, equal states stay equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterState {
    pub(crate) mover: MoverState,
    pub(crate) moves: MoveState,
    pub(crate) pose: PoseState,
    pub(crate) respawn: DVec3,
}

impl CharacterState {
    pub(super) fn at(feet: DVec3) -> Self {
        Self { mover: MoverState::at(feet), moves: MoveState::default(), pose: PoseState::default(), respawn: feet }
    }

    /// Where its feet are.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.mover.feet
    }

    /// On a floor, relative to that floor and level. In the air it includes what it kept from a platform.
    #[inline]
    pub fn velocity(&self) -> DVec3 {
        self.moves.velocity + at_height(self.moves.inherited, 0.0)
    }

    /// The velocity of the floor that it is on, or last left.
    #[inline]
    pub fn floor_velocity(&self) -> DVec3 {
        self.moves.floor_velocity
    }

    /// Its yaw in radians; zero faces -Z.
    #[inline]
    pub fn facing(&self) -> f64 {
        self.moves.facing.yaw
    }

    #[inline]
    pub fn ground(&self) -> Option<&Ground> {
        self.mover.ground.as_ref()
    }

    #[inline]
    pub fn is_on_floor(&self) -> bool {
        self.mover.ground.is_some()
    }

    pub fn is_on_one_way(&self) -> bool {
        self.ground().is_some_and(|ground| ground.kind == GroundKind::OneWay)
    }

    /// The level normal of a wall that the last move ran into.
    pub fn wall_normal(&self) -> Option<DVec3> {
        self.moves.wall.map(|normal| at_height(normal, 0.0))
    }

    pub fn is_on_ceiling(&self) -> bool {
        self.moves.on_ceiling
    }

    pub fn is_wall_sliding(&self) -> bool {
        self.moves.wall_sliding
    }

    pub fn is_dashing(&self) -> bool {
        self.moves.dash.left.is_open()
    }

    /// Seconds since it left the floor.
    pub fn air_time(&self) -> f64 {
        self.moves.air_time
    }

    /// The seconds left in which a press still jumps from the floor that it has left.
    pub fn coyote_left(&self) -> f64 {
        if self.is_on_floor() { 0.0 } else { self.moves.jump.coyote.seconds_left() }
    }

    /// The seconds left in which an early press waits for a floor.
    pub fn buffer_left(&self) -> f64 {
        self.moves.jump.buffer.seconds_left()
    }

    pub fn air_jumps_used(&self) -> u32 {
        self.moves.jump.air_jumps_used
    }

    pub fn pose(&self) -> Pose {
        self.pose.pose
    }

    pub fn respawn_position(&self) -> DVec3 {
        self.respawn
    }

    /// The sum of its instant height changes on steps. A camera smooths stairs by easing the changes in this.
    pub fn stair_height(&self) -> f64 {
        self.mover.stair_height
    }

    /// Whether steps could have made it. Check a state that came from outside before restoring it.
    pub fn is_plausible(&self) -> bool {
        let mover = &self.mover;
        let (point, normal) = self.ground().map_or((DVec3::ZERO, DVec3::Y), |ground| (ground.point, ground.normal));
        let vectors = [mover.feet, point, normal, self.respawn];
        let numbers = (vectors.into_iter().flat_map(|vector| vector.to_array()))
            .chain([mover.stair_height, mover.passing_above.unwrap_or(0.0), self.pose.landed_for])
            .chain(self.moves.numbers());
        // With no early way out, the comparisons compile to straight-line code.
        let are_small = numbers.fold(true, |so_far, number| so_far & (number.abs() <= MAX_MAGNITUDE));
        are_small && normal.y > 1e-3 && normal.is_normalized()
    }
}
