//! All that a step changes of one character.

use glam::{DVec2, DVec3};

use super::LaneState;
use super::Up;
use crate::Pose;
use crate::format::Blank;
use crate::locomotion::{Locomotion, Scales};
use crate::mover::{Ground, GroundKind, MoverState};
use crate::moves::ActiveMove;
use crate::pose::PoseState;

/// No number in a state that steps have made is larger than this.
const MAX_MAGNITUDE: f64 = 1e12;

/// All that a step changes of one character. With the same settings, level and inputs, equal states stay equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterState {
    pub(crate) mover: MoverState,
    pub(crate) moves: Locomotion,
    pub(crate) pose: PoseState,
    pub(crate) respawn: DVec3,
    /// How far the game has moved it since the last step.
    pub(crate) moved_by_game: Option<DVec3>,
    /// The speed of a landing in that move, which the step has yet to choose a pose for.
    pub(crate) landed_in_game: Option<f64>,
    pub(crate) active_move: Option<ActiveMove>,
    pub(crate) lane: Option<LaneState>,
    /// It holds the frame that `mover`, `moves` and `moved_by_game` are in.
    pub(crate) up: Up,
}

impl CharacterState {
    pub(super) fn at(feet: DVec3) -> Self {
        Self { mover: MoverState::at(feet), respawn: feet, ..Blank::blank() }
    }

    /// Where its feet are.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.up.frame.to_world(self.mover.feet)
    }

    /// On a floor, horizontal and relative to that floor. In the air it includes what it kept from a platform.
    #[inline]
    pub fn velocity(&self) -> DVec3 {
        self.up.frame.to_world(self.local().velocity())
    }

    /// The part of its velocity that the stick and gravity change.
    #[inline]
    pub fn own_velocity(&self) -> DVec3 {
        self.up.frame.to_world(self.moves.velocity)
    }

    /// The rest, along the x and z of its frame: what it keeps from a moving platform or a launch until it lands.
    #[inline]
    pub fn kept_velocity(&self) -> DVec2 {
        self.moves.inherited
    }

    /// Whether it has not dashed since it left the floor.
    pub fn has_dash(&self) -> bool {
        !self.moves.dash.spent
    }

    /// The velocity of the floor that it is on, or last left.
    #[inline]
    pub fn floor_velocity(&self) -> DVec3 {
        self.up.frame.to_world(self.moves.floor_velocity)
    }

    /// Its yaw in its frame, in radians; zero faces -Z.
    #[inline]
    pub fn facing(&self) -> f64 {
        self.moves.facing.yaw
    }

    #[inline]
    pub fn ground(&self) -> Option<Ground> {
        self.mover.ground.map(|ground| ground.to_world(&self.up.frame))
    }

    #[inline]
    pub fn is_on_floor(&self) -> bool {
        self.mover.ground.is_some()
    }

    /// Whether it has been put somewhere, and not stepped since.
    pub fn is_just_placed(&self) -> bool {
        self.mover.is_just_placed()
    }

    pub fn is_on_one_way(&self) -> bool {
        self.mover.ground.is_some_and(|ground| ground.kind == GroundKind::OneWay)
    }

    /// The horizontal normal of a wall that the last move ran into.
    pub fn wall_normal(&self) -> Option<DVec3> {
        self.local().wall_normal().map(|normal| self.up.frame.to_world(normal))
    }

    pub fn is_on_ceiling(&self) -> bool {
        self.moves.on_ceiling
    }

    pub fn is_wall_sliding(&self) -> bool {
        self.moves.wall_sliding
    }

    /// Whether a launch, or an impulse off the floor, has yet to end on a floor.
    pub fn is_launched(&self) -> bool {
        self.moves.launch.is_kept
    }

    /// Whether a move has it [ride](crate::Character::ride) something.
    pub fn is_riding(&self) -> bool {
        self.mover.anchor.is_some()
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

    /// The basic pose that it is in, or would be in but for a move.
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
        let (point, normal) = mover.ground.map_or((DVec3::ZERO, DVec3::Y), |ground| (ground.point, ground.normal));
        let vectors = [mover.feet, point, normal, self.respawn, self.moved_by_game.unwrap_or_default()];
        let (active, anchor) = (self.active_move, mover.anchor.map(|anchor| anchor.point));
        let before = active.into_iter().flat_map(|it| it.scales_before).flatten();
        let mut scales = self.moves.scales.0.into_iter().chain(self.moves.zone.scales.0).chain(before);
        let numbers = (vectors.into_iter().flat_map(|vector| vector.to_array()))
            .chain([mover.stair_height, mover.passing_above.unwrap_or(0.0), self.pose.landed_for])
            .chain([self.landed_in_game, active.map(|it| it.seconds)].map(Option::unwrap_or_default))
            .chain(anchor.unwrap_or_default().to_array())
            .chain(self.lane.map(|lane| lane.numbers()).unwrap_or_default())
            .chain(self.moves.numbers());
        // With no early way out, the comparisons compile to straight-line code.
        let are_small = numbers.fold(true, |so_far, number| so_far & (number.abs() <= MAX_MAGNITUDE));
        are_small
            && self.lane.is_none_or(|lane| lane.aside >= 0.0 && lane.merge_speed.abs() <= crate::MAX_SPEED * 4.0)
            && self.up.is_plausible()
            && normal.y > 1e-3
            && normal.is_normalized()
            && scales.all(|scale| Scales::LIMITS.contains(&scale))
            && [self.moves.limits.height, self.moves.limits.fall_speed].into_iter().flatten().all(|it| !it.is_nan())
            && self.moves.launch.bounce.is_none_or(|height| (0.0..=1000.0).contains(&height))
    }
}
