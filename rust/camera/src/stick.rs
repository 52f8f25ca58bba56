//! Which way a push of the stick runs in the world.

use glam::{DQuat, DVec2, DVec3};

use super::Track;
use super::horizon::TURN_OVER;

/// The cosine of the 30 degrees that a stick may turn before its heading is read again.
const SAME_PUSH: f64 = 0.866_025_403_784_438;
/// The cosine past which a camera sees a lane from behind, or a character upside down.
const REVERSED: f64 = -0.5;

/// What a stick is read against on one tick.
#[derive(Clone, Copy, Debug)]
pub struct Bearings {
    pub camera: DQuat,
    /// Whether the camera turns by itself, so that a push must keep the heading that it began with.
    pub latched: bool,
    /// The character's.
    pub up: DVec3,
    pub track: Track,
    /// Tells one lane from another. A lane that doubles back is still the same.
    pub lane: Option<u64>,
}

/// A push, as the character takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Steer {
    /// A global direction along its floor.
    Free(DVec3),
    /// Forward along its track, and toward its feet.
    Side(DVec2),
}

/// Where the stick's right and up run in the world.
#[derive(Clone, Copy, Debug)]
struct Axes {
    right: DVec3,
    forward: DVec3,
    /// On a track: 1 or -1 for each of the stick's axes.
    signs: DVec2,
}

impl Axes {
    fn of(&Bearings { camera, up, track, .. }: &Bearings) -> Self {
        let seen = camera.inverse() * up;
        // Where the floor faces the camera or stands on end in the picture, "away" is no guide, and "up" is.
        let forward =
            if seen.y.abs() > 0.5 { DVec3::NEG_Z } else { DVec3::Y * if seen.z < REVERSED { -1.0 } else { 1.0 } };
        let forward = (camera * forward).reject_from_normalized(up).normalize();
        let (right, screen_right) = (forward.cross(up), camera * DVec3::X);
        let sign = |cosine: f64| if cosine < REVERSED { -1.0 } else { 1.0 };
        let along = track.forward(up).map_or(1.0, |along| along.dot(screen_right));
        Self { right: right * sign(right.dot(screen_right)), forward, signs: DVec2::new(sign(along), sign(seen.y)) }
    }

    /// The same directions at the next tick's up. When gravity turns over, they stay as they are in the world.
    fn carried(mut self, from: &Bearings, to: &Bearings) -> Self {
        let turns_over = from.up.dot(to.up) < TURN_OVER;
        let is_reversed = from.track.forward(from.up).zip(to.track.forward(to.up)).is_some_and(|(a, b)| a.dot(b) < 0.0);
        // A lane may double back, but a plane's forward reverses only when it is named anew, as just after a lane.
        if is_reversed && (turns_over || matches!(to.track, Track::Plane(_))) {
            self.signs.x = -self.signs.x;
        }
        self.turned(DQuat::from_rotation_arc(if turns_over { -from.up } else { from.up }, to.up))
    }

    fn turned(self, turn: DQuat) -> Self {
        Self { right: (turn * self.right).normalize(), forward: (turn * self.forward).normalize(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hold {
    /// Read in the camera on every tick.
    Live,
    /// The floor or the lane has turned under it. It goes straight on, and turns only as the camera turns about up.
    Carried,
    /// It goes straight on, whatever the camera does.
    Latched,
}

#[derive(Clone, Copy, Debug)]
struct Push {
    direction: DVec2,
    hold: Hold,
    axes: Axes,
    bearings: Bearings,
}

impl Push {
    /// This push on the next tick, unless it is to be read afresh.
    fn continued(self, now: &Bearings) -> Option<Self> {
        let before = &self.bearings;
        let is_same_track =
            std::mem::discriminant(&before.track) == std::mem::discriminant(&now.track) && before.lane == now.lane;
        let has_turned = !before.up.abs_diff_eq(now.up, 1e-9) || before.track != now.track || !is_same_track;
        let hold = if self.hold == Hold::Live { has_turned.then_some(Hold::Carried)? } else { self.hold };
        let mut axes = self.axes.carried(before, now);
        let turn = now.camera * before.camera.inverse();
        let twist = DVec2::new(turn.w, turn.xyz().dot(now.up));
        // A camera that has just rolled over has no twist to tell, and one that turns to a new track does not steer.
        if hold == Hold::Carried && is_same_track && twist.length() > 0.5 {
            axes = axes.turned(DQuat::from_axis_angle(now.up, 2.0 * libm::atan2(twist.y, twist.x)));
        }
        if !is_same_track {
            // It joins or leaves a track in the direction that it was running in.
            let right = before.track.forward(before.up).map_or(axes.right, |old| old * self.axes.signs.x);
            if let Some(along) = now.track.forward(now.up) {
                axes.signs.x = if right.dot(along) < REVERSED { -1.0 } else { 1.0 };
            } else if let Some(forward) = now.up.cross(right).try_normalize() {
                (axes.right, axes.forward) = (forward.cross(now.up), forward);
            }
        }
        Some(Self { hold, axes, bearings: *now, ..self })
    }
}

/// Remembers where a push of the stick was heading when it began.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadingLatch {
    push: Option<Push>,
}

impl HeadingLatch {
    /// Reads `stick`, with x right and y down, on one tick.
    pub fn read(&mut self, stick: DVec2, bearings: &Bearings) -> Steer {
        self.push = stick.try_normalize().map(|direction| {
            let held = self.push.filter(|push| push.direction.dot(direction) >= SAME_PUSH);
            held.and_then(|push| push.continued(bearings)).unwrap_or_else(|| {
                let hold = if bearings.latched { Hold::Latched } else { Hold::Live };
                Push { direction, hold, axes: Axes::of(bearings), bearings: *bearings }
            })
        });
        let stick = stick.clamp_length_max(1.0);
        let axes = self.push.map(|push| push.axes);
        match bearings.track {
            Track::Free => Steer::Free(axes.map_or(DVec3::ZERO, |axes| axes.right * stick.x - axes.forward * stick.y)),
            _ => Steer::Side(axes.map_or(DVec2::ZERO, |axes| stick * axes.signs)),
        }
    }

    /// Keeps the present push's heading, whatever the camera does next.
    pub fn hold(&mut self) {
        if let Some(push) = &mut self.push {
            push.hold = Hold::Latched;
        }
    }
}
