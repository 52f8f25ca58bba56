//! A saved character, split for a machine that only draws it.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{CharacterState, SavedCharacter, SavedInput};
use crate::format::Blank;
use crate::locomotion::{Facing, Locomotion, Timer, wrap_angle};
use crate::mover::{Ground, GroundKind, MoverState};
use crate::{Frame, Pose, StepInput};

/// A frame's rotation is multiplied by this, since a degree of it shows more than a degree of a floor does.
const TURN_SCALE: f64 = 4.0;

/// What changes from tick to tick in a character that is only drawn. Its numbers may be rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub feet: DVec3,
    pub velocity: DVec3,
    pub yaw: f64,
    /// Its basic pose in the lowest three bits, and then the flags that change most often first.
    pub flags: u16,
    /// Numbers that are usually zero, or at least change seldom.
    pub details: [f64; Self::DETAILS],
}

impl Outline {
    pub const DETAILS: usize = 13;
}

impl SavedCharacter {
    /// Leaves only what seldom changes. Timers and the like, which nothing draws, are lost. `input` is the whole of
    /// the character's, and `now` is any clock.
    pub fn take_outline(&mut self, input: StepInput, now: f64) -> Outline {
        let state = self.state.between(&self.state, 0.0, self.state.position());
        let (moves, ground) = (state.moves, state.mover.ground);
        let flags = [
            ground.is_some(),
            input.jump_held,
            moves.jump.jumping && moves.jump.from_air,
            moves.wall_sliding,
            state.is_dashing(),
            moves.on_ceiling,
            state.is_on_one_way(),
        ];
        let flags =
            flags.into_iter().zip(3..).fold(state.pose() as u16, |all, (flag, bit)| all | u16::from(flag) << bit);
        let turn = (state.frame().rotation() - DQuat::IDENTITY) * TURN_SCALE;
        let details = [
            &ground.map_or(DVec2::ZERO, |ground| ground.normal.xz()).to_array()[..],
            &moves.wall.unwrap_or_default().to_array(),
            &moves.floor_velocity.to_array(),
            &turn.to_array(),
            &[state.mover.stair_height, state.active_move.map_or(0.0, |active| now - active.seconds)],
        ];

        let (scales, limits) = (moves.scales, moves.limits);
        self.state = CharacterState {
            mover: MoverState { cramped: state.mover.cramped, ..Blank::blank() },
            moves: Locomotion { scales, limits, ..Blank::blank() },
            respawn: state.respawn,
            active_move: state.active_move.map(|active| crate::moves::ActiveMove { seconds: 0.0, ..active }),
            ..Blank::blank()
        };
        self.state.up.uses_areas = state.up.uses_areas;
        let StepInput { actions, down, buttons, .. } = input.without_presses();
        (self.input, self.saved_input) =
            (StepInput { actions, down, buttons, ..StepInput::default() }, SavedInput::All);
        (self.controller, self.side_contacts, self.proxy) = Default::default();
        let details = details.concat().try_into().expect("as many as DETAILS");
        Outline { feet: state.position(), velocity: state.velocity(), yaw: state.facing(), flags, details }
    }

    /// The way back. The result may be implausible.
    pub fn put_outline(&mut self, outline: &Outline, now: f64) {
        let [normal_x, normal_z, wall_x, wall_z, floor_x, floor_y, floor_z, x, y, z, w, stair_height, started] =
            outline.details;
        let [on_floor, jump_held, air_jumping, wall_sliding, dashing, on_ceiling, on_one_way] =
            std::array::from_fn(|index| outline.flags >> (3 + index) & 1 == 1);
        let (state, frame) = (&mut self.state, Frame::new(DQuat::from_xyzw(x, y, z, w) / TURN_SCALE + DQuat::IDENTITY));
        (state.up.frame, state.up.own) =
            (frame, Some(frame.up().normalize()).filter(|up| up.xz() != DVec2::ZERO || up.y < 0.0));

        let feet = frame.to_local(outline.feet);
        let normal_y = (1.0 - normal_x * normal_x - normal_z * normal_z).max(1e-4).sqrt();
        let (normal, kind) = (DVec3::new(normal_x, normal_y, normal_z).normalize(), GroundKind::Solid);
        let ground = Ground { point: feet, normal, kind: if on_one_way { GroundKind::OneWay } else { kind } };
        state.mover = MoverState { feet, ground: on_floor.then_some(ground), stair_height, ..state.mover };

        let moves = &mut state.moves;
        (moves.velocity, moves.facing) = (frame.to_local(outline.velocity), Facing::at(wrap_angle(outline.yaw)));
        (moves.wall, moves.on_ceiling) = (DVec2::new(wall_x, wall_z).try_normalize(), on_ceiling);
        (moves.jump.jumping, moves.jump.from_air, moves.wall_sliding) = (air_jumping, air_jumping, wall_sliding);
        (moves.floor_velocity, moves.dash.left) = (DVec3::new(floor_x, floor_y, floor_z), Timer(dashing.into()));
        state.pose.pose = Pose::ALL[usize::from(outline.flags & 7)];
        state.active_move.iter_mut().for_each(|active| active.seconds = (now - started).max(0.0));
        self.input.jump_held = jump_held;
    }
}
