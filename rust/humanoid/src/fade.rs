//! Blends one animated value between the pose and an action's clip, with no jump however it is interrupted.

use glam::{DQuat, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A position, a scale or a weight.
    Vector(DVec3),
    Rotation(DQuat),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Side {
    #[default]
    Pose,
    Clip,
    /// What was showing when a blend was interrupted.
    Held(Value),
}

/// The default shows the pose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fade {
    from: Side,
    to: Side,
    /// The share of the blend that is still to come.
    remaining: f64,
    shown: Option<Value>,
    /// The rotation between the two sides on the last frame.
    arc: DQuat,
}

impl Fade {
    /// Starts toward a new clip, from whatever is showing.
    pub fn enter(&mut self) {
        self.head_for(Side::Clip, self.is_over());
    }

    /// Starts back toward the pose.
    pub fn leave(&mut self) {
        if self.to != Side::Pose {
            self.head_for(Side::Pose, self.remaining == 0.0);
        }
    }

    /// Whether it shows the pose alone.
    pub fn is_over(&self) -> bool {
        self.to == Side::Pose && self.remaining == 0.0
    }

    fn head_for(&mut self, to: Side, from_live_side: bool) {
        let from = if from_live_side { self.to } else { self.shown.map_or(Side::Pose, Side::Held) };
        *self = Self { from, to, remaining: 1.0, shown: self.shown, arc: DQuat::IDENTITY };
    }

    /// Moves on by `share` of a whole blend, and returns what to show.
    pub fn advance(&mut self, share: f64, pose: Value, clip: Value) -> Value {
        self.remaining = (self.remaining - share).max(0.0);
        let [from, to] = [self.from, self.to].map(|side| match side {
            Side::Pose => pose,
            Side::Clip => clip,
            Side::Held(value) => value,
        });
        let progress = 1.0 - self.remaining;
        let value = match (from, to) {
            _ if self.remaining == 0.0 => to,
            (Value::Vector(from), Value::Vector(to)) => Value::Vector(from.lerp(to, progress)),
            (Value::Rotation(from), Value::Rotation(to)) => {
                // The shortest way changes side when the two pass half a turn apart, so keep to the way it began on.
                let arc = from.inverse() * to;
                self.arc = if arc.dot(self.arc) < 0.0 { -arc } else { arc };
                Value::Rotation((from * DQuat::from_scaled_axis(self.arc.to_scaled_axis() * progress)).normalize())
            }
            _ => to,
        };
        *self.shown.insert(value)
    }
}
