//! The built-in run and jump. Each rule is a file over the mover; [`Step::run`] is the order that they act in.

mod air_jump;
mod corner;
mod dash;
mod drop;
mod facing;
mod gravity;
mod jump;
mod launch;
mod timed_jump;
mod travel;
mod turn;
mod walk;
mod wall_jump;
mod wall_slide;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) use dash::Dash;
pub(crate) use facing::Facing;
pub use facing::wrap_angle;
pub(crate) use facing::{heading_of, yaw_of};
pub(crate) use jump::JumpState;
pub use jump::Refusal;
pub(crate) use launch::Launch;
pub(crate) use timed_jump::TimedJump;
pub(crate) use wall_jump::WallJump;

use crate::level::Motion;
use crate::mover::{Mover, at_height};
use crate::pose::PoseInputs;
use crate::{Event, Movement, StepInput, TIME_SLACK};

/// Above this share of its top speed, a character is running.
const RUNNING_SHARE: f64 = 0.1;
/// A game that moves a character slower than this, in m/s, is holding it still.
const MIN_WALK_SPEED: f64 = 0.05;

/// A stretch of time that counts down to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer(pub f64);

impl Timer {
    pub const CLOSED: Self = Self(0.0);

    #[inline]
    pub fn is_open(self) -> bool {
        self.0 > TIME_SLACK
    }

    pub fn seconds_left(self) -> f64 {
        self.0
    }

    #[inline]
    fn pass(&mut self, seconds: f64) {
        self.0 = if self.0 > seconds { self.0 - seconds } else { 0.0 };
    }
}

/// One of a character's own multipliers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Speed,
    Gravity,
    /// Of acceleration and deceleration on the floor.
    Traction,
}

/// In the order of [`Scale`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scales(pub [f64; 3]);

impl Default for Scales {
    fn default() -> Self {
        Self([1.0; 3])
    }
}

impl Scales {
    pub const LIMITS: std::ops::RangeInclusive<f64> = 0.0..=100.0;
}

/// What the zones that a character is in do to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ZoneEffect {
    pub scales: Scales,
    /// In m/s.
    pub flow: DVec3,
}

/// What a move asks of the built-in run and fall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    /// The capsule is no taller than this, in metres. It grows back as there is room.
    pub height: Option<f64>,
    /// It falls no faster than this, in m/s.
    pub fall_speed: Option<f64>,
    /// The stick neither speeds it up nor brakes it.
    pub coasts: bool,
}

/// The built-in run and jump's part of a character's state, in its frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Locomotion {
    /// Its own, which the stick and gravity change.
    pub velocity: DVec3,
    /// The horizontal velocity of the platform that it left, until it lands.
    pub inherited: DVec2,
    /// The velocity of the floor that it is on, or last left.
    pub floor_velocity: DVec3,
    pub facing: facing::Facing,
    pub air_time: f64,
    /// The normal, in x and z, of a wall that the last move ran into.
    pub wall: Option<DVec2>,
    pub on_ceiling: bool,
    pub jump: jump::JumpState,
    pub timed: Option<timed_jump::TimedJump>,
    pub wall_jump: wall_jump::WallJump,
    pub wall_sliding: bool,
    pub dash: dash::Dash,
    pub scales: Scales,
    pub launch: Launch,
    pub zone: ZoneEffect,
    pub limits: Limits,
}

impl Locomotion {
    /// Every number in it, for checking one that comes from outside.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let pairs = [self.inherited, self.wall.unwrap_or_default(), self.wall_jump.normal, self.dash.way];
        let (jump, wall_jump, dash, timed) = (self.jump, self.wall_jump, self.dash, self.timed.unwrap_or_default());
        let windows = [jump.coyote, jump.buffer, wall_jump.reach, wall_jump.lock, dash.left, dash.cooldown];
        ([self.velocity, self.floor_velocity, self.zone.flow].into_iter().flat_map(|vector| vector.to_array()))
            .chain(pairs.into_iter().flat_map(|pair| pair.to_array()))
            .chain(windows.map(Timer::seconds_left))
            .chain([self.facing.yaw, self.facing.goal, self.air_time, timed.elapsed, timed.lift])
            .chain([self.launch.lock.seconds_left(), self.launch.bounce.unwrap_or_default()])
    }

    #[inline]
    pub fn total_scale(&self, scale: Scale) -> f64 {
        self.scales.0[scale as usize] * self.zone.scales.0[scale as usize]
    }

    /// Drops all that leads off the side plane.
    pub fn lock_to_side(&mut self, movement: &Movement) {
        (self.velocity.z, self.inherited.y, self.floor_velocity.z) = (0.0, 0.0, 0.0);
        (self.dash.way.y, self.wall_jump, self.wall) = (0.0, Default::default(), None);
        self.facing.lock_to_side(movement);
    }

    /// Keeps the horizontal and upward velocity of what carried it.
    pub fn inherit_floor_velocity(&mut self) {
        match self.launch.is_kept {
            true => self.keep(self.floor_velocity.xz()),
            false => self.inherited = self.floor_velocity.xz(),
        }
        self.velocity.y += self.floor_velocity.y.max(0.0);
    }

    /// Ends whatever was setting the velocity, now that something else has.
    pub fn interrupt(&mut self) {
        self.timed = None;
        self.dash.left = Timer::CLOSED;
    }
}

/// One character in one step.
pub(crate) struct Step<'a> {
    pub mover: Mover<'a>,
    pub state: &'a mut Locomotion,
    pub movement: &'a Movement,
    pub input: StepInput,
    pub seconds: f64,
    pub gravity: f64,
    pub events: &'a mut Vec<Event>,
    pub refusal: &'a mut Option<Refusal>,
    pub pose_inputs: PoseInputs,
    /// What the floor has done to it in this step.
    pub carry: Motion,
    /// How far the zones' flow takes it in this move.
    pub drift: DVec3,
    /// Its moving floor has vanished, and is left at the velocity that it had.
    pub floor_has_gone: bool,
    /// The least and the most x that an open lane lets it go to.
    pub lane_ends: Option<[f64; 2]>,
}

impl Step<'_> {
    /// The built-in walk, jump and gravity.
    #[inline]
    pub fn run(&mut self) {
        let steer = self.state.steering(&self.input, self.mover.shape);
        self.note_speed(steer != DVec2::ZERO);
        self.take_off_if_launched();
        launch::consider(self);
        drop::consider(self);
        jump::consider(self);
        dash::consider(self, steer);
        self.pose_inputs.turned = facing::turn(self, steer);

        let rise = if dash::hold(self) {
            0.0
        } else {
            walk::accelerate(self, steer);
            wall_slide::consider(self, steer);
            if self.is_on_floor() {
                0.0
            } else {
                timed_jump::rise(self).unwrap_or_else(|| gravity::rise(self, self.seconds))
            }
        };
        self.travel(rise);
        self.pass_time();
    }

    /// A game's own velocity in place of the built-in moves.
    pub fn run_with(&mut self, velocity: DVec3) {
        self.state.interrupt();
        self.state.end_launch();
        self.state.velocity = self.mover.shape.flatten(velocity) - at_height(self.state.inherited, 0.0);
        self.take_off_if_launched();
        launch::give_way(self);
        if self.input.drop {
            drop::begin(self);
        }
        self.travel(self.state.velocity.y * self.seconds);
    }

    /// The rest of a step for a character that the game has already moved.
    pub fn follow_floor(&mut self, keeps_press: bool) {
        if keeps_press && self.input.jump {
            jump::buffer(self);
        }
        let steer = self.state.steering(&self.input, self.mover.shape);
        self.note_real_motion();
        self.pose_inputs.turned = facing::turn(self, steer);
        if self.is_on_floor() {
            self.mover.walk(self.carry.conveyed.xz());
            if !self.is_on_floor() {
                self.leave_floor();
            }
        } else if self.is_anchored() && self.carry.conveyed != DVec3::ZERO {
            self.mover.fly(self.carry.conveyed);
            if self.is_on_floor() {
                self.touch_down();
            }
        }
        self.pass_time();
    }

    /// Its top running speed.
    #[inline]
    fn speed(&self) -> f64 {
        (self.movement.speed * self.state.total_scale(Scale::Speed)).min(crate::MAX_SPEED)
    }

    #[inline]
    fn is_on_floor(&self) -> bool {
        self.mover.state.ground.is_some()
    }

    /// Whether a move has it [ride](crate::Character::ride) something.
    #[inline]
    fn is_anchored(&self) -> bool {
        self.mover.state.anchor.is_some()
    }

    #[inline]
    fn note_speed(&mut self, is_steered: bool) {
        let running = self.speed() * RUNNING_SHARE;
        self.pose_inputs.steered = is_steered;
        self.pose_inputs.running = self.state.velocity.xz().length_squared() > running * running;
    }

    /// Takes the pose from how the game has moved it, whatever the stick says.
    fn note_real_motion(&mut self) {
        self.note_speed(self.state.velocity.xz().length_squared() > MIN_WALK_SPEED * MIN_WALK_SPEED);
        let has_just_left = self.state.air_time == 0.0 || self.state.jump.coyote.is_open();
        let rises = self.state.velocity.y > self.state.floor_velocity.y.max(0.0);
        self.pose_inputs.jumped = !self.is_on_floor() && (rises && has_just_left || self.state.jump.jumping);
        self.pose_inputs.took_off = self.pose_inputs.jumped && self.state.air_time == 0.0;
    }

    #[inline]
    fn pass_time(&mut self) {
        self.pose_inputs.on_floor = self.is_on_floor();
        if !self.pose_inputs.on_floor {
            self.state.air_time += self.seconds;
        } else if self.floor_has_gone {
            self.state.floor_velocity = DVec3::ZERO;
        }
        launch::pass_time(self);
        drop::pass_time(self);
        jump::pass_time(self);
        wall_jump::pass_time(self);
        wall_slide::end_on_floor(self);
        dash::pass_time(self);
    }
}
