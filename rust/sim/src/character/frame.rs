//! The frame that a character moves in, and how its state is carried into another.

use glam::{DQuat, DVec3};

use super::{Character, CharacterState};
use crate::level::MIN_UPWARD;
use crate::locomotion::yaw_of;
use crate::{Frame, GroundKind, StepInput};

impl CharacterState {
    /// The axes that it moves in. On a planet they are carried along with it, so they never spin at a pole.
    #[inline(always)]
    pub fn frame(&self) -> &Frame {
        &self.up.frame
    }

    /// The up that its capsule, floors and jumps go by now.
    #[inline]
    pub fn up(&self) -> DVec3 {
        self.up.frame.up()
    }

    /// How its capsule is turned in the world, with -Z the way that it faces.
    pub fn rotation(&self) -> DQuat {
        self.up.frame.rotation() * DQuat::from_rotation_y(self.facing())
    }

    /// Whether its position and [`facing`](Self::facing), as a yaw about +Y, are all that it takes to draw it.
    #[inline(always)]
    pub fn is_upright(&self) -> bool {
        self.up.frame.is_identity() && self.up.swing.is_none()
    }
}

impl Character {
    #[inline(always)]
    pub fn frame(&self) -> &Frame {
        &self.state.up.frame
    }

    /// The global centres of its capsule's foot and head.
    pub fn capsule_ends(&self) -> [DVec3; 2] {
        [self.segment().bottom, self.segment().top()].map(|end| self.frame().to_world(end))
    }

    /// Its input, with the steering in its frame. On a lane it is given so, with x along the lane.
    #[inline]
    pub(crate) fn local_input(&self) -> StepInput {
        if self.is_on_lane() { self.input } else { self.input.in_frame(self.frame()) }
    }

    /// Moves in `frame` from now on, with its feet at `feet` in that. Its velocity and facing stay as they are in the
    /// frame, so they turn with it. What it stands on or rides stays where it is in the world. Nothing checks for room.
    pub(crate) fn reframe(&mut self, frame: Frame, feet: DVec3) {
        let (old, state) = (std::mem::replace(&mut self.state.up.frame, frame), &mut self.state);
        let convert = |vector: DVec3| frame.to_local(old.to_world(vector));
        let (from, mover) = (state.mover.feet, &mut state.mover);
        mover.passing_above = mover.passing_above.map(|height| convert(from.with_y(height)).y);
        mover.ground = mover.ground.and_then(|mut ground| {
            ground.point = convert(ground.point);
            if ground.kind != GroundKind::Wedge {
                ground.normal = convert(ground.normal).normalize();
            }
            (ground.normal.y > MIN_UPWARD).then_some(ground)
        });
        mover.feet = feet;
        mover.anchor.iter_mut().for_each(|anchor| anchor.point = convert(anchor.point));
        state.moved_by_game = state.moved_by_game.map(convert);
        if state.moves.zone.flow != DVec3::ZERO {
            state.moves.zone.flow = self.shape.flatten(convert(state.moves.zone.flow));
        }
    }

    /// Moves in `frame`, which has the same up, from now on. Nothing about it changes in the world.
    pub(crate) fn twist_to(&mut self, frame: Frame) {
        let angle = yaw_of(frame.to_local(self.frame().to_world(DVec3::NEG_Z)));
        self.reframe(frame, frame.to_local(self.state.position()));
        self.state.moves.twist(angle);
        self.nearby.leave_frame();
    }
}
