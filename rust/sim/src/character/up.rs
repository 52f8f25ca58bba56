//! Which way is up for a character, and how it turns when that changes.
//!
//! A gentle turn, as on a planet, is about the feet and carries the velocity along, so a run stays a run. A sudden one
//! is about the capsule's centre and keeps the velocity in the world, so a fall stays a fall. Neither is made without
//! room for it.

use glam::{DVec3, Vec3Swizzles};

use super::Character;
use super::swing::{SWING_SPEED, Swing};
use crate::level::{Filter, Level};
use crate::locomotion::heading_of;
use crate::mover::{Mover, MoverState, Obstacles};
use crate::{Frame, MoveContext, StepInput, Surroundings};

/// Two ups this near are the same, so that one who stands still comes to rest.
const SAME_UP: f64 = 1e-9;
/// Up may turn as it does on a run round a ball of this radius, in metres, and still be a gentle turn.
const TIGHTEST_CURVE: f64 = 0.5;
/// No turn of more than this many radians in a step is gentle, at any speed.
const MAX_GENTLE_TURN: f64 = 0.6;
/// While it swings from one sudden turn, areas start another only if capsules of these many radii both feel that.
const EDGE_RADII: [f64; 2] = [0.01, 2.0];
/// Gravity under this, in m/s², is none, and has no direction. Areas that cancel out leave rounding.
const MIN_PULL: f64 = 1e-4;
/// The most gravity that areas give, in m/s², as for a world's own.
const MAX_PULL: f64 = 1e4;

/// An `up_direction` that was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("up_direction must be finite and not zero, not {0}; it was ignored")]
pub struct BadUp(pub DVec3);

/// The gravity of the areas that a character is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pull {
    pub up: DVec3,
    /// In m/s².
    pub strength: f64,
}

/// The part of a character's state that is all blank while up is +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Up {
    pub frame: Frame,
    /// The up that the game has given it, if that is not +Y.
    pub own: Option<DVec3>,
    pub uses_areas: bool,
    pub pull: Option<Pull>,
    pub swing: Option<Swing>,
}

impl Up {
    /// Whether a step has nothing to do about up.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.frame.is_identity() & self.own.is_none() & !self.uses_areas & self.swing.is_none()
    }

    pub fn is_plausible(&self) -> bool {
        let is_unit = |up: DVec3| (up.length_squared() - 1.0).abs() < 1e-12;
        self.frame.is_plausible()
            && self.own.is_none_or(is_unit)
            && self.pull.is_none_or(|it| self.uses_areas && is_unit(it.up) && (0.0..=MAX_PULL).contains(&it.strength))
            && self.swing.is_none_or(|swing| swing.is_plausible())
    }
}

fn is_same(first: DVec3, second: DVec3) -> bool {
    first.distance_squared(second) < SAME_UP * SAME_UP
}

impl Character {
    /// The up that it has, or will turn to as soon as there is room: that of the gravity areas it is in, or else its own.
    pub fn up_direction(&self) -> DVec3 {
        self.state.up.pull.map_or(self.own_up(), |pull| pull.up)
    }

    /// The up that it has outside gravity areas.
    pub fn own_up(&self) -> DVec3 {
        self.state.up.own.unwrap_or(DVec3::Y)
    }

    /// Sets its own up, of any length. It turns in its next step, or in [`MoveContext::turn_to_up`].
    pub fn set_up_direction(&mut self, up: DVec3) -> Result<(), BadUp> {
        let up = up.try_normalize().ok_or(BadUp(up))?;
        self.state.up.own = (!is_same(up, DVec3::Y)).then_some(up);
        Ok(())
    }

    #[inline]
    pub fn uses_gravity_areas(&self) -> bool {
        self.state.up.uses_areas
    }

    /// Whether its up and its gravity follow the level's [areas](crate::level::GravityField).
    pub fn set_uses_gravity_areas(&mut self, uses: bool) {
        (self.state.up.uses_areas, self.state.up.pull) = (uses, self.state.up.pull.filter(|_| uses));
    }

    /// Says that one which has just been placed was put there with its head toward the unit vector `up`. That holds if
    /// it is its own up, or if gravity areas will decide. Otherwise its next step turns it as there is room.
    pub fn place_along(&mut self, up: DVec3) {
        if !self.state.mover.is_just_placed() || !up.is_normalized() {
            return;
        }
        let is_own = up.dot(self.own_up()) > 0.999;
        let up = self.usable_up(if is_own { self.own_up() } else { up.normalize() });
        // A node that shows it as it is has only been moved.
        let is_shown = up.distance(self.state.up()) < 1e-5;
        if (is_own || self.uses_gravity_areas()) && !is_shown {
            self.turn_where_placed(up, up.distance(self.state.up()) < self.gentle_turn(1.0 / 60.0));
        }
    }

    /// A frame whose up is its own up, and whose z is that of the plain side plane if it has that.
    pub fn own_frame(&self) -> Frame {
        self.fixed_frame(self.own_up()).unwrap_or_else(|| Frame::with_up(self.own_up()))
    }

    /// Becomes what it would be in a world whose axes were those of `frame`, and which had no gravity areas.
    pub fn turn_world_to(&mut self, frame: &Frame) {
        let _is_a_direction = self.set_up_direction(frame.to_local(self.own_up()));
        self.set_uses_gravity_areas(false);
        self.state.up.frame = Frame::new(frame.rotation().conjugate() * self.frame().rotation());
        (self.state.up.swing, self.state.respawn) = (None, frame.to_local(self.state.respawn));
        self.nearby.leave_frame();
        if is_same(self.state.up(), DVec3::Y) {
            self.take_fixed_frame();
        }
    }

    /// How far past its sweep, in metres, the next step may look for room to turn.
    pub(super) fn room_to_turn(&self, seconds: f64) -> f64 {
        let is_placed_in_field = self.uses_gravity_areas() && self.state.mover.placed;
        let share = match self.is_turning() || is_placed_in_field {
            true => 1.0,
            false if self.uses_gravity_areas() => self.gentle_turn(seconds),
            false => 0.0,
        };
        self.shape.height * share
    }

    fn is_turning(&self) -> bool {
        self.state.up.swing.is_some() || !is_same(self.wanted_up(), self.state.up())
    }

    /// Turns it as its step begins, and returns its input in the frame that the step is taken in.
    pub(super) fn turn_for_step(&mut self, surroundings: Surroundings) -> StepInput {
        // A gentle turn carries the steering along too: it was aimed along the floor as that was.
        let input = self.local_input();
        // The level is known far enough round it for a sudden turn only if its sweep has seen that coming.
        let has_room = !self.uses_gravity_areas() || self.state.mover.placed || self.is_turning();
        if self.uses_gravity_areas() {
            self.feel_areas(surroundings);
        }
        if self.turn_to_up(surroundings, has_room) { self.local_input() } else { input }
    }

    /// The gravity outside every area.
    pub(super) fn default_pull(&self, surroundings: Surroundings) -> DVec3 {
        self.own_up() * -surroundings.gravity
    }

    fn feel_areas(&mut self, surroundings: Surroundings) {
        let (field, default, current) = (&surroundings.level.gravity, self.default_pull(surroundings), self.state.up());
        let pull_on = |frame: &Frame, feet: DVec3, radii: f64| {
            let (segment, radius) = (self.shape.segment(feet), self.shape.radius * radii);
            let pull = field.on_capsule(frame, &segment, radius, self.capsule.layers, default)?;
            let (down, strength) = pull.normalize_and_length();
            Some(match strength > MIN_PULL {
                true => Pull { up: -down, strength: strength.min(MAX_PULL) },
                false => Pull { up: current, strength: 0.0 },
            })
        };
        let up_of = |pull: Option<Pull>| self.usable_up(pull.map_or(self.own_up(), |pull| pull.up));
        let pull = pull_on(self.frame(), self.state.mover.feet, 1.0);
        let up = up_of(pull);
        if up.distance(current) > self.gentle_turn(surroundings.seconds) && !self.state.mover.placed {
            // At an area's edge the turn itself may take the capsule out of it. It would turn to and fro for good.
            let frame = self.frame_for(up);
            let holds = |other: Option<Pull>| up_of(other).dot(current) > up_of(other).dot(up) + SAME_UP;
            let turns_back = holds(pull_on(&frame, self.feet_in(&frame, self.shape.height * 0.5), 1.0));
            // So would one between two areas that pull it into each other, if it did not have to go well across.
            let is_at_edge =
                || EDGE_RADII.into_iter().any(|radii| holds(pull_on(self.frame(), self.state.mover.feet, radii)));
            if turns_back || self.state.is_swinging() && is_at_edge() {
                return;
            }
        }
        self.state.up.pull = pull;
    }

    fn wanted_up(&self) -> DVec3 {
        self.usable_up(self.up_direction())
    }

    /// `up`, without the part that leads off its plane.
    fn usable_up(&self, up: DVec3) -> DVec3 {
        let Some(normal) = self.plane_normal() else { return up };
        let in_plane = |up: DVec3| Some(up.reject_from_normalized(normal)).filter(|it| it.length() > 1e-3);
        in_plane(up).or_else(|| in_plane(self.state.up())).map_or(self.own_up(), DVec3::normalize)
    }

    /// That of the side plane, which holds its own up and is otherwise as square to Z as can be. A lane has none.
    fn plane_normal(&self) -> Option<DVec3> {
        let normal = || Some(DVec3::Z.reject_from_normalized(self.own_up())).filter(|it| it.length() > 1e-3);
        (self.shape.side_locked && !self.is_on_lane())
            .then(|| normal().map_or(DVec3::NEG_Y * self.own_up().z.signum(), DVec3::normalize))
    }

    /// Its frame, carried round to `up`. A flip is a roll, which leaves it facing and running the same way.
    fn carried_to(&self, up: DVec3) -> Frame {
        let is_flip = self.state.up().dot(up) < 0.0 && !self.shape.side_locked;
        self.frame().turned_to(up, if is_flip { heading_of(self.state.facing()) } else { DVec3::X })
    }

    /// The frame to move in under `up`.
    fn frame_for(&self, up: DVec3) -> Frame {
        self.fixed_frame(up).unwrap_or_else(|| self.carried_to(up))
    }

    /// The frame under `up`, where that does not depend on the way that it came. At +Y it is the identity, which
    /// costs nothing, unless a move holds on to something by directions in the frame that it has.
    fn fixed_frame(&self, up: DVec3) -> Option<Frame> {
        match self.plane_normal() {
            Some(normal) => Some(Frame::from_axes(up, normal)),
            None if self.is_on_lane() => None,
            None => (is_same(up, DVec3::Y) && !self.state.is_riding()).then_some(Frame::IDENTITY),
        }
    }

    /// The most, in radians, that up may turn in a step of `seconds` and be a gentle turn.
    fn gentle_turn(&self, seconds: f64) -> f64 {
        let curve = self.expected_move(seconds).xz().length() / TIGHTEST_CURVE;
        curve.max(SWING_SPEED * seconds).min(MAX_GENTLE_TURN)
    }

    /// Where its feet are in `frame` after a turn about a point `pivot` metres above them.
    fn feet_in(&self, frame: &Frame, pivot: f64) -> DVec3 {
        frame.to_local(self.frame().to_world(self.state.mover.feet + DVec3::Y * pivot)) - DVec3::Y * pivot
    }

    /// Returns whether what was horizontal to it has changed by more than a gentle turn.
    fn turn_to_up(&mut self, surroundings: Surroundings, may_be_sudden: bool) -> bool {
        let (up, current, level) = (self.wanted_up(), self.state.up(), surroundings.level);
        if is_same(up, current) {
            return self.take_fixed_frame();
        }
        let is_gentle = up.distance(current) <= self.gentle_turn(surroundings.seconds);
        if self.state.mover.is_just_placed() && self.stands_on_feet_toward(up, level) {
            // A game that nudges it in every step places it in every step, and its jump goes on.
            self.turn_where_placed(up, is_gentle);
            return true;
        }
        if !is_gentle && !may_be_sudden {
            return false;
        }
        let keeps_floor =
            || self.state.ground().is_some_and(|it| self.shape.is_walkable(self.frame_for(up).to_local(it.normal)));
        if is_gentle || keeps_floor() {
            let drawn = (!is_gentle).then(|| self.state.drawn());
            if let Some(has_twisted) = self.try_turn(up, 0.0, surroundings) {
                drawn.into_iter().for_each(|drawn| self.swing_from(drawn, 0.0));
                return has_twisted || !is_gentle;
            }
        }
        // Upside down it fills the same room, so there is always room for that much of a turn.
        let mut ups = [up].into_iter().chain((up.dot(current) < -1e-3).then(|| self.usable_up(-current)));
        !is_gentle && ups.any(|up| self.try_turn(up, self.shape.height * 0.5, surroundings).is_some())
    }

    /// Turns about a point `pivot` metres above the feet, if there is room. Any but the feet make it a sudden turn.
    /// Returns whether its frame was twisted too.
    fn try_turn(&mut self, up: DVec3, pivot: f64, surroundings: Surroundings) -> Option<bool> {
        let (carried, fixed, height) = (self.carried_to(up), self.fixed_frame(up), self.shape.height);
        let frame = fixed.unwrap_or(carried);
        let (feet, center) =
            (self.feet_in(&frame, pivot), self.feet_in(&frame, height * 0.5) + DVec3::Y * (height * 0.5));
        let (swept, expected) =
            (up.distance(self.state.up()) * (height - pivot), self.expected_move(surroundings.seconds));
        let place = self.try_frame(surroundings.level, &frame, feet, None, expected, |it| {
            it.room_after_turn(center, swept, pivot == 0.0)
        });
        let Some(place) = place else {
            self.nearby.leave_frame();
            return None;
        };
        let drawn = (pivot > 0.0).then(|| (self.state.drawn(), self.tumble_into(&carried)).0);
        let has_twisted = self.enter_frame(carried, frame, place);
        drawn.into_iter().for_each(|drawn| self.swing_from(drawn, pivot));
        Some(has_twisted)
    }

    /// Whether one that has just been placed turns about its feet, which are where it was put. It does unless that would
    /// take it from a clear place into a solid.
    fn stands_on_feet_toward(&mut self, up: DVec3, level: &Level) -> bool {
        let center = self.frame().to_world(self.state.mover.feet + DVec3::Y * (self.shape.height * 0.5));
        let [is_clear, will_be_clear] = [*self.frame(), self.frame_for(up)].map(|frame| {
            self.try_frame(level, &frame, self.feet_in(&frame, 0.0), None, DVec3::ZERO, |it| {
                it.is_clear_from(frame.to_local(center))
            })
        });
        will_be_clear || !is_clear
    }

    /// Turns about the feet with no swing and no check: its next step gets it out of anything that it was put in.
    fn turn_where_placed(&mut self, up: DVec3, is_gentle: bool) {
        let (carried, frame) = (self.carried_to(up), self.frame_for(up));
        if !is_gentle {
            self.tumble_into(&carried);
        }
        self.enter_frame(carried, frame, self.feet_in(&frame, 0.0));
        self.nearby.leave_frame();
    }

    /// Lets go of its floor and of anything that it rides, and keeps its velocity in the world for when it is in `frame`.
    fn tumble_into(&mut self, frame: &Frame) {
        if let Some(active) = self.state.active_move.as_mut().filter(|_| self.state.mover.anchor.is_some()) {
            active.must_stop = true;
        }
        self.ride(None);
        if self.state.mover.ground.take().is_some() {
            self.state.moves.inherit_floor_velocity();
        }
        let old = *self.frame();
        self.state.moves.tumble(|vector| frame.to_local_rounded(old.to_world(vector), DVec3::ZERO));
        (self.state.mover.passing_above, self.floor_body) = (None, None);
    }

    /// Moves in `frame`, with its feet at `feet` in that, and its velocity and facing as they would be in `carried`.
    /// Returns whether those two differ.
    fn enter_frame(&mut self, carried: Frame, frame: Frame, feet: DVec3) -> bool {
        let is_twisted = carried != frame && !is_same(carried.to_world(DVec3::X), frame.to_world(DVec3::X));
        if is_twisted {
            self.reframe(carried, carried.to_local(frame.to_world(feet)));
            self.twist_to(frame);
            if self.shape.side_locked {
                self.state.moves.lock_to_side(&self.movement);
            }
        } else {
            self.reframe(frame, feet);
        }
        is_twisted
    }

    /// Takes the [`fixed_frame`](Self::fixed_frame) of the up that it has. Returns whether that twisted it.
    pub(super) fn take_fixed_frame(&mut self) -> bool {
        let (old, fixed) = (*self.frame(), self.fixed_frame(self.state.up()));
        let differs = |new: &Frame| match new.is_identity() {
            true => !old.is_identity(),
            false => !is_same(new.to_world(DVec3::X), old.to_world(DVec3::X)),
        };
        let Some(frame) = fixed.filter(differs) else { return false };
        self.nearby.leave_frame();
        self.enter_frame(old, frame, self.feet_in(&frame, 0.0))
    }

    /// Lends a mover with its feet at `feet` in `frame`, which leaves the pieces of that frame in `nearby`.
    pub(super) fn try_frame<Answer>(
        &mut self,
        level: &Level,
        frame: &Frame,
        feet: DVec3,
        seconds: Option<f64>,
        expected: DVec3,
        ask: impl FnOnce(&mut Mover) -> Answer,
    ) -> Answer {
        let filter = Filter { mask: self.capsule.mask, exceptions: &self.exceptions };
        let obstacles = Obstacles { level: level.view(frame), filter, crowd: None, seconds };
        let mut state = MoverState { placed: self.state.mover.placed, ..MoverState::at(feet) };
        self.nearby.leave_frame();
        ask(&mut Mover::new(obstacles, &self.shape, &mut self.nearby, &mut state, expected))
    }
}

impl MoveContext<'_> {
    /// Turns it to its [`up_direction`](Character::up_direction) now, as far as there is room. That changes its frame.
    pub fn turn_to_up(&mut self) {
        let surroundings = self.surroundings;
        if !self.state.up.is_plain() {
            Character::turn_to_up(self, surroundings, true);
        }
    }
}
