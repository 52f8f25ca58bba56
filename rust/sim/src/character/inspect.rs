//! What tools show of a character. Nothing here changes a simulation.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use crate::level::{Body, BodyId, Filter, Level, Shape, Zone};
use crate::{Aabb, CapsuleSettings, Character, CharacterState, Event, Movement, Surroundings};

/// A surface this near to the capsule, in metres, is touching it.
const TOUCHING: f64 = 0.02;
/// A flight that has not landed after this many steps is cut short.
const MAX_FLIGHT_STEPS: usize = 2000;

/// Where a capsule touches a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub point: DVec3,
    /// From the solid toward the capsule.
    pub normal: DVec3,
}

impl Character {
    /// Where it touches the solids of `level` that block it. A one-way floor is only in its state's `ground`.
    pub fn touches(&self, level: &Level) -> Vec<Touch> {
        let (segment, within) = (self.segment(), self.current_radius() + TOUCHING);
        let filter = Filter { mask: self.capsule().mask, exceptions: self.exceptions() };
        let mut touches = Vec::new();
        let global = |local| self.frame().to_world(local);
        level.view(self.frame()).pieces(
            &Aabb::around([segment.bottom, segment.top()]).grown(within),
            filter,
            &mut |piece, _| {
                let gap = piece.primitive.distance_to(&segment, within).filter(|_| piece.one_way.is_none());
                touches.extend(gap.map(|gap| Touch { point: global(gap.point), normal: global(gap.normal) }));
            },
        );
        touches
    }

    /// Whether the game has moved it since the last step, so that the next one will ignore a press.
    pub fn is_moved_by_game(&self) -> bool {
        self.state.moved_by_game.is_some()
    }
}

impl CharacterState {
    /// Whether it is in the air because it jumped.
    pub fn is_jumping(&self) -> bool {
        self.moves.jump.jumping
    }
}

/// How the button is played in a [`JumpPreview`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Held,
    /// Let go after one step.
    Tapped,
    /// Held, and pressed again at each apex.
    Repeated,
}

/// A jump at full speed from flat ground at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpPreview {
    pub capsule: CapsuleSettings,
    pub movement: Movement,
    pub gravity: f64,
    pub step_seconds: f64,
    /// The way that it faces. A side-locked character takes the nearer of left and right.
    pub forward: DVec3,
}

impl JumpPreview {
    /// The horizontal direction that it runs in.
    pub fn heading(&self) -> DVec3 {
        crate::locomotion::heading_of(self.runner().state().facing())
    }

    /// The feet at the take-off and after each step up to the landing. Empty if it cannot jump.
    pub fn path(&self, press: Press) -> Vec<DVec3> {
        let mut level = Level::default();
        let ground = Shape::half_space(DVec3::Y, 0.0).expect("it has a normal");
        level.insert(BodyId(1), Body::new(ground, DAffine3::IDENTITY));
        let surroundings = Surroundings { level: &level, gravity: self.gravity, seconds: self.step_seconds };

        let (mut runner, heading) = (self.runner(), self.heading());
        let _in_range = runner.set_velocity(heading * runner.movement().speed);
        runner.input.set_steering(heading.xz());
        (runner.input.jump, runner.input.jump_held) = (true, true);
        let mut path = vec![DVec3::ZERO];
        for _ in 0..MAX_FLIGHT_STEPS {
            runner.step(surroundings);
            if runner.refusal().is_some() && path.len() == 1 {
                return Vec::new();
            }
            path.push(runner.state().position());
            if runner.state().is_on_floor() {
                break;
            }
            let spare = runner.state().air_jumps_used() < runner.movement().air_jumps;
            runner.input.jump = press == Press::Repeated && spare && runner.events().contains(&Event::ReachedApex);
            runner.input.jump_held = press != Press::Tapped;
        }
        path
    }

    /// The feet after each step of a launch from the origin by `spring`, with the stick let go, until they are as low
    /// again. A flat launch is followed further down. Empty if that is no spring.
    pub fn spring_path(&self, spring: &Zone) -> Vec<DVec3> {
        let (mut runner, level) = (self.runner(), Level::default());
        let gravity = runner.own_gravity(self.gravity);
        let Some(velocity) = spring.launch_velocity(gravity) else { return Vec::new() };
        let _in_range = runner.launch(velocity, 0.0);
        let (mut path, mut apex) = (vec![DVec3::ZERO], 0.0_f64);
        let least_fall = velocity.length_squared() / gravity * 0.25;
        while path.len() < MAX_FLIGHT_STEPS && apex - runner.state().position().y < apex.max(least_fall) {
            runner.step(Surroundings { level: &level, gravity: self.gravity, seconds: self.step_seconds });
            path.push(runner.state().position());
            apex = apex.max(runner.state().position().y);
        }
        path
    }

    fn runner(&self) -> Character {
        let mut runner = Character::default();
        let _clamped = (
            runner.set_capsule(CapsuleSettings { mask: 1, ..self.capsule }),
            runner.set_movement(self.movement),
            runner.face_along(self.forward),
        );
        runner
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Plane;

    fn flight(movement: Movement) -> JumpPreview {
        JumpPreview {
            capsule: CapsuleSettings::default(),
            movement,
            gravity: 9.8,
            step_seconds: 1.0 / 60.0,
            forward: DVec3::NEG_Z,
        }
    }

    fn apex(path: &[DVec3]) -> f64 {
        Aabb::around(path.iter().copied()).max.y
    }

    #[test]
    fn each_press_flies_its_own_height() {
        let flight = flight(Movement { release_gravity_scale: 3.0, air_jumps: 1, ..Movement::default() });
        let held = flight.path(Press::Held);
        assert!((apex(&held) - 1.2).abs() < 0.005);
        assert!(held.last().unwrap().distance(DVec3::NEG_Z * 4.95) < 0.1);
        assert!((0.4..0.5).contains(&apex(&flight.path(Press::Tapped))));
        assert!((apex(&flight.path(Press::Repeated)) - 2.4).abs() < 0.01);
    }

    #[test]
    fn a_side_locked_flight_runs_along_x() {
        let capsule = CapsuleSettings { plane: Plane::Side, mask: 0, ..CapsuleSettings::default() };
        let path = JumpPreview { capsule, ..flight(Movement::default()) }.path(Press::Held);
        assert!(path.last().unwrap().distance(DVec3::X * 4.95) < 0.1);
    }

    #[test]
    fn no_jump_is_no_path_and_an_endless_one_is_cut() {
        assert!(flight(Movement { jump_height: 0.0, ..Movement::default() }).path(Press::Held).is_empty());
        let endless = JumpPreview { gravity: 1e-4, ..flight(Movement::default()) };
        assert_eq!(endless.path(Press::Held).len(), MAX_FLIGHT_STEPS + 1);
    }

    #[test]
    fn touches_leave_out_what_is_far_or_excepted() {
        let mut level = Level::default();
        for (id, normal, offset) in [(1, DVec3::Y, 0.0), (2, DVec3::X, -0.35), (3, DVec3::Z, -0.5)] {
            level.insert(BodyId(id), Body::new(Shape::half_space(normal, offset).unwrap(), DAffine3::IDENTITY));
        }
        let mut character = Character::default();
        assert_eq!(character.touches(&level).len(), 2);
        character.set_exceptions(&[BodyId(2)]);
        assert_eq!(character.touches(&level), [Touch { point: DVec3::ZERO, normal: DVec3::Y }]);
    }
}
