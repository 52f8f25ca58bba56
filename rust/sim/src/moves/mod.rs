//! The movement rules. Each move is a file over the mover; [`Step::run`] is the order that they act in.

mod air_jump;
mod corner;
mod dash;
mod drop;
mod facing;
mod gravity;
mod jump;
mod timed_jump;
mod walk;
mod wall_jump;
mod wall_slide;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) use facing::{Facing, wrap_angle};
pub use jump::Refusal;

use crate::level::Motion;
use crate::mover::{Mover, at_height, clip_velocity};
use crate::pose::Cues;
use crate::{Event, MOST_SPEED, Movement, StepInput, TIME_SLACK};

/// Above this share of its top speed, a character is running.
const RUNNING_PACE: f64 = 0.1;

/// A stretch of time that counts down to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Window(f64);

impl Window {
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

/// The moves' part of a character's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MoveState {
    /// Its own, which the stick and gravity change.
    pub velocity: DVec3,
    /// The horizontal velocity of the platform that it left, until it lands.
    pub inherited: DVec2,
    /// The velocity of the floor that it is on, or last left.
    pub floor_velocity: DVec3,
    pub facing: facing::Facing,
    pub air_time: f64,
    /// The normal, in world x and z, of a wall that the last move ran into.
    pub wall: Option<DVec2>,
    pub on_ceiling: bool,
    pub jump: jump::JumpState,
    pub timed: Option<timed_jump::TimedJump>,
    pub wall_jump: wall_jump::WallJump,
    pub wall_sliding: bool,
    pub dash: dash::Dash,
}

impl MoveState {
    /// Every number in it, for checking one that comes from outside.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let pairs = [self.inherited, self.wall.unwrap_or_default(), self.wall_jump.normal, self.dash.way];
        let (jump, wall_jump, dash, timed) = (self.jump, self.wall_jump, self.dash, self.timed.unwrap_or_default());
        let windows = [jump.coyote, jump.buffer, wall_jump.reach, wall_jump.lock, dash.left, dash.cooldown];
        ([self.velocity, self.floor_velocity].into_iter().flat_map(|vector| vector.to_array()))
            .chain(pairs.into_iter().flat_map(|pair| pair.to_array()))
            .chain(windows.map(Window::seconds_left))
            .chain([self.facing.yaw, self.facing.goal, self.air_time, timed.elapsed, timed.lift])
    }

    /// Ends whatever was setting the velocity, now that something else has.
    pub fn interrupt(&mut self) {
        self.timed = None;
        self.dash.left = Window::CLOSED;
    }
}

/// One character in one step.
pub(crate) struct Step<'a> {
    pub mover: Mover<'a>,
    pub state: &'a mut MoveState,
    pub movement: &'a Movement,
    pub input: StepInput,
    pub seconds: f64,
    pub gravity: f64,
    pub events: &'a mut Vec<Event>,
    pub refusal: &'a mut Option<Refusal>,
    pub cues: Cues,
    /// What the floor has done to it in this step.
    pub carry: Motion,
    /// Its moving floor has vanished, and is left at the velocity that it had.
    pub floor_has_gone: bool,
}

impl Step<'_> {
    /// Is carried and pushed, and finds the floor if it has just been put somewhere.
    #[inline]
    pub fn ride(&mut self) {
        self.carry = self.mover.ride();
        if self.is_on_floor() && self.mover.is_in_step() {
            let velocity = (self.carry.even_shift + self.carry.conveyed) * (1.0 / self.seconds);
            let has_stopped = velocity == DVec3::ZERO && self.state.floor_velocity != DVec3::ZERO;
            self.floor_has_gone = has_stopped && self.mover.has_lost_ground();
            if !self.floor_has_gone {
                self.state.floor_velocity = velocity.clamp(DVec3::splat(-MOST_SPEED), DVec3::splat(MOST_SPEED));
            }
            facing::turn_with_floor(self);
        }
        if self.mover.touches.crushed {
            self.events.push(Event::Crushed);
        }
        if std::mem::take(&mut self.mover.footing.placed) && self.state.velocity.y <= 0.0 {
            self.mover.find_floor();
            if self.is_on_floor() {
                self.touch_down();
            }
        }
    }

    /// The built-in walk, jump and gravity.
    #[inline]
    pub fn run(&mut self) {
        let steer = walk::steering(self);
        self.note_pace(steer);
        self.take_off_if_launched();
        drop::consider(self);
        jump::consider(self);
        dash::consider(self, steer);
        self.cues.turned = facing::turn(self, steer);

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
        self.state.velocity = self.mover.stance.flatten(velocity) - at_height(self.state.inherited, 0.0);
        self.take_off_if_launched();
        if self.input.drop {
            drop::begin(self);
        }
        self.travel(self.state.velocity.y * self.seconds);
    }

    /// The rest of a step for a character that the game has already moved.
    pub fn follow_floor(&mut self) {
        let steer = walk::steering(self);
        self.note_pace(steer);
        self.cues.turned = facing::turn(self, steer);
        if self.is_on_floor() {
            self.mover.walk(self.carry.conveyed.xz());
            if !self.is_on_floor() {
                self.leave_floor();
            }
        }
        self.pass_time();
    }

    #[inline]
    fn is_on_floor(&self) -> bool {
        self.mover.footing.ground.is_some()
    }

    #[inline]
    fn note_pace(&mut self, steer: DVec2) {
        let pace = self.movement.speed * RUNNING_PACE;
        self.cues.steered = steer != DVec2::ZERO;
        self.cues.running = self.state.velocity.xz().length_squared() > pace * pace;
    }

    #[inline]
    fn take_off_if_launched(&mut self) {
        if self.is_on_floor() && self.state.velocity.y > 0.0 {
            self.leave_floor();
            self.state.jump.coyote = Window::CLOSED;
        }
    }

    /// Keeps the floor's horizontal and upward velocity.
    fn leave_floor(&mut self) {
        self.mover.footing.ground = None;
        self.state.inherited = self.state.floor_velocity.xz();
        self.state.velocity.y += self.state.floor_velocity.y.max(0.0);
    }

    fn touch_down(&mut self) {
        let state = &mut *self.state;
        (state.velocity.y, state.inherited, state.floor_velocity) = (0.0, DVec2::ZERO, DVec3::ZERO);
        state.air_time = 0.0;
        state.timed = None;
        state.dash.spent = false;
        state.jump.reset_on_floor();
        self.mover.footing.passing_above = None;
    }

    /// Moves by the horizontal velocity and by `rise`, then lets what it met change the velocity.
    #[inline]
    fn travel(&mut self, rise: f64) {
        let (was_on_floor, from) = (self.is_on_floor(), self.mover.footing.feet);
        let way = (self.state.velocity.xz() + self.state.inherited) * self.seconds;
        if was_on_floor {
            self.state.velocity.y = 0.0;
            self.mover.walk(way + self.carry.conveyed.xz());
        } else {
            // On the step that it takes off in, the floor has already carried it.
            let carried = self.carry.shift.with_y(self.carry.shift.y.max(0.0).min(rise.max(0.0)));
            let way = at_height(way + wall_jump::cling(self), rise) - carried;
            self.mover.fly(way);
            corner::correct(self, from, way);
        }
        self.meet_walls(from);
        self.meet_ceiling();
        match (was_on_floor, self.is_on_floor()) {
            (true, false) => self.leave_floor(),
            (false, true) => {
                let impact_speed = gravity::impact_speed(self, self.mover.footing.feet.y - (from.y + rise));
                self.cues.impact_speed = Some(impact_speed);
                self.events.push(Event::Landed { impact_speed });
                self.touch_down();
            }
            (false, false) => gravity::hold_back(self),
            (true, true) => {}
        }
    }

    #[inline]
    fn meet_walls(&mut self, from: DVec3) {
        let (state, touches) = (&mut *self.state, &self.mover.touches);
        state.wall = touches.walls.first().copied().or(touches.shove.map(|shove| shove.normal));
        if let Some(shove) = touches.shove {
            let speed = -shove.normal.dot(state.velocity.xz() + state.inherited);
            let most_impulse = self.movement.push_force * self.seconds;
            self.events.push(Event::Shoved { body: shove.body, way: -shove.normal, speed, most_impulse });
        }
        if !touches.walls.is_empty() {
            // Behind a wall that recedes it keeps the pace that it made, or it would stop and start.
            let made = ((self.mover.footing.feet - from) - self.carry.conveyed).xz() * (1.0 / self.seconds);
            let allowed = if touches.wall_may_recede { made } else { DVec2::ZERO };
            state.velocity = at_height(clip_velocity(state.velocity.xz(), &touches.walls, allowed), state.velocity.y);
            state.inherited = clip_velocity(state.inherited, &touches.walls, DVec2::ZERO);
        }
    }

    #[inline]
    fn meet_ceiling(&mut self) {
        self.state.on_ceiling = self.mover.touches.ceiling.is_some();
        if let Some(body) = self.mover.touches.ceiling {
            self.state.velocity.y = self.state.velocity.y.min(0.0);
            self.state.timed = None;
            self.events.push(Event::HitCeiling { body });
        }
    }

    #[inline]
    fn pass_time(&mut self) {
        self.cues.on_floor = self.is_on_floor();
        if !self.cues.on_floor {
            self.state.air_time += self.seconds;
        } else if self.floor_has_gone {
            self.state.floor_velocity = DVec3::ZERO;
        }
        drop::pass_time(self);
        jump::pass_time(self);
        wall_jump::pass_time(self);
        wall_slide::end_on_floor(self);
        dash::pass_time(self);
    }
}
