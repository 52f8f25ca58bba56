//! A sudden change of up acts at once. The body that is drawn swings round after it.

use glam::{DQuat, DVec3};

use super::{Character, CharacterState};
use crate::Frame;
use crate::level::Level;

/// How fast the drawn body turns, in rad/s: half a turn in 0.4 s.
pub(super) const SWING_SPEED: f64 = std::f64::consts::PI / 0.4;

/// How the drawn body differs from the capsule, in the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swing {
    /// An axis, times the radians about it.
    pub turn: DVec3,
    /// How far above the feet it turns about, in metres.
    pub pivot: f64,
    pub offset: DVec3,
}

impl Swing {
    /// From the capsule's feet to the drawn ones, and the turn.
    fn change(&self, up: DVec3) -> (DVec3, DQuat) {
        let (rotation, arm) = (DQuat::from_scaled_axis(self.turn), up * self.pivot);
        (self.offset + arm - rotation * arm, rotation)
    }

    /// What is left after a turn by `angle`.
    fn after(self, angle: f64) -> Option<Self> {
        let share = 1.0 - angle / self.turn.length();
        (share > 0.0).then(|| Self { turn: self.turn * share, offset: self.offset * share, ..self })
    }

    pub fn is_plausible(&self) -> bool {
        self.turn.length() < 4.0 && (0.0..=1e3).contains(&self.pivot) && self.offset.length() < 1e5
    }
}

impl CharacterState {
    /// Whether it is [`drawn`](Self::drawn) anywhere but where its capsule is.
    #[inline]
    pub fn is_swinging(&self) -> bool {
        self.up.swing.is_some()
    }

    /// Where to draw its feet, and how its body is turned. For up to 0.4 s after a sudden change of up these are on
    /// their way to its [`position`](Self::position) and [`rotation`](Self::rotation).
    pub fn drawn(&self) -> (DVec3, DQuat) {
        let Some(swing) = self.up.swing else { return (self.position(), self.rotation()) };
        let (offset, turn) = swing.change(self.up());
        (self.position() + offset, turn * self.rotation())
    }
}

impl Character {
    /// Has the body drawn at `feet` and `rotation` for now, and swing from there about a point `pivot` metres up.
    pub(super) fn swing_from(&mut self, (feet, rotation): (DVec3, DQuat), pivot: f64) {
        let turn = rotation * self.state.rotation().conjugate();
        let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
        let swing = Swing { turn, pivot, offset: DVec3::ZERO };
        let offset = feet - self.state.position() - swing.change(self.state.up()).0;
        self.state.up.swing = Some(Swing { offset, ..swing });
    }

    /// Turns the drawn body on. It is eased off solids, and skips any part of its way that has no room.
    #[cold]
    pub(super) fn advance_swing(&mut self, level: &Level, seconds: f64) {
        let (feet, up) = (self.state.position(), self.state.up());
        let center = feet + up * (self.shape.height * 0.5);
        let mut next = self.state.up.swing.and_then(|swing| swing.after(SWING_SPEED * seconds));
        while let Some(swing) = &mut next {
            let (offset, turn) = swing.change(up);
            let frame = Frame::new(turn * self.frame().rotation());
            let place = self.try_frame(level, &frame, frame.to_local(feet + offset), Some(0.0), DVec3::ZERO, |mover| {
                mover.room_after_turn(frame.to_local(center), mover.shape.height * 0.25, true)
            });
            if let Some(place) = place {
                swing.offset += frame.to_world(place) - (feet + offset);
                break;
            }
            next = swing.after(SWING_SPEED * seconds.max(1.0 / 60.0));
        }
        self.state.up.swing = next;
        self.nearby.leave_frame();
    }
}
