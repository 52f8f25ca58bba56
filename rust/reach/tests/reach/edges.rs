//! Few false noes: the edge of what is reachable, against trying every timing of every press.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use foothold_sim::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use foothold_sim::{Character, Movement, Plane, StepInput, Surroundings};

use crate::site::{Site, at};

const TOLERANCE: f64 = 0.15;
const LENGTH: f64 = 6.0;

#[derive(Clone, Copy, Debug)]
struct Course {
    plane: Plane,
    movement: Movement,
    yaw: f64,
    gap: f64,
    rise: f64,
    /// The platforms are diamonds that point at each other.
    corners: bool,
}

impl Course {
    fn point(&self, along: f64, height: f64) -> DVec3 {
        at(0.23, height, 0.0) + DQuat::from_rotation_y(self.yaw) * DVec3::X * along
    }

    fn ends(&self) -> [DVec3; 2] {
        [self.point(-LENGTH * 0.5, 0.0), self.point(self.gap + LENGTH * 0.5, self.rise)]
    }

    fn site(&self) -> Site {
        let mut site = Site::new(self.plane, self.movement);
        let side = LENGTH * FRAC_1_SQRT_2;
        let (size, turn) = if self.corners { (at(side, 8.0, side), FRAC_PI_4) } else { (at(LENGTH, 8.0, 3.0), 0.0) };
        for top in self.ends() {
            site.slab(top, size, DQuat::from_rotation_y(self.yaw + turn), false);
        }
        site
    }

    fn by_bake(&self) -> bool {
        let [from, to] = self.ends();
        self.site().connects(from, to)
    }

    /// Runs flat out from several distances, and jumps and then boosts on each step in turn.
    fn by_brute_force(&self) -> bool {
        let site = self.site();
        let surroundings = Surroundings { level: &site.world.level, gravity: 9.8, seconds: site.seconds };
        let way: DVec2 = (self.point(1.0, 0.0) - self.point(0.0, 0.0)).xz();
        let run = StepInput { jump_held: true, ..StepInput::toward(way) };
        let step = |character: &mut Character, input| {
            character.input = input;
            character.step(surroundings);
            let state = character.state();
            let is_over = (state.position() - self.point(self.gap * 0.5, 0.0)).xz().dot(way) > 0.0;
            match state.is_on_floor() {
                true => (is_over && (state.position().y - self.rise).abs() < 0.2).then_some(true),
                false => (state.position().y < self.rise.min(0.0) - 3.0).then_some(false),
            }
        };
        // Whether pressing `presses`, each on some later step, can end on the far side.
        fn tries(
            mut character: Character,
            presses: &[StepInput],
            run: StepInput,
            step: &dyn Fn(&mut Character, StepInput) -> Option<bool>,
        ) -> bool {
            for _ in 0..200 {
                if let Some((&press, rest)) = presses.split_first() {
                    let mut fork = character.clone();
                    if step(&mut fork, press).unwrap_or_else(|| tries(fork, rest, run, step)) {
                        return true;
                    }
                }
                if let Some(landed) = step(&mut character, run) {
                    return landed;
                }
            }
            false
        }
        let mut presses = vec![StepInput { jump: true, ..run }; 1 + self.movement.air_jumps as usize];
        presses.extend((self.movement.dash_speed > 0.0).then_some(StepInput { dash: true, ..run }));
        (0..4).any(|phase| {
            let mut character = site.character.clone();
            character
                .teleport(self.point(-2.0 - f64::from(phase) * self.movement.speed * site.seconds / 4.0, 0.0))
                .unwrap();
            tries(character, &presses, run, &step)
        })
    }
}

/// The most for which `holds` does, to a centimetre.
fn edge(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    assert!(holds(low) && !holds(high), "the edge is not between {low} and {high}");
    while high - low > 0.01 {
        let middle = (low + high) * 0.5;
        *(if holds(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}

/// The bake must say yes just inside the edge that brute force finds, and no just outside it.
fn compare(course: &dyn Fn(f64) -> Course, low: f64, high: f64) {
    let forced = edge(low, high, |value| course(value).by_brute_force());
    for (plane, yaw) in [(Plane::Side, 0.0), (Plane::Free, 0.0), (Plane::Free, 0.6), (Plane::Free, 2.3)] {
        let [inside, outside] = [-TOLERANCE, TOLERANCE].map(|off| Course { plane, yaw, ..course(forced + off) });
        assert!(inside.by_bake(), "a false no: {inside:?}");
        assert!(!outside.by_bake(), "brute force has missed a way: {outside:?}");
    }
}

fn level_course(movement: Movement) -> Course {
    Course { plane: Plane::Side, movement, yaw: 0.0, gap: 0.0, rise: 0.0, corners: false }
}

fn sweep(movement: Movement, rises: &[f64], gaps: &[f64]) {
    for &rise in rises {
        compare(&|gap| Course { gap, rise, ..level_course(movement) }, 1.0, 20.0);
    }
    for &gap in gaps {
        compare(&|rise| Course { gap, rise, ..level_course(movement) }, -1.0, 6.0);
    }
}

#[test]
fn jumps_from_corner_to_corner() {
    compare(&|gap| Course { gap, corners: true, ..level_course(Movement::default()) }, 1.0, 20.0);
}

#[test]
fn plain_jumps() {
    sweep(Movement::default(), &[-4.0, -1.5, 0.0, 0.5, 1.0], &[0.0, 1.0, 2.5, 4.0, 5.5]);
}

#[test]
fn shaped_jumps() {
    let snappy = Movement {
        speed: 7.0,
        jump_height: 2.0,
        fall_gravity_scale: 1.8,
        apex_gravity_scale: 0.6,
        ..Movement::default()
    };
    sweep(Movement { corner_correction: 0.2, ..snappy }, &[-2.0, 1.5], &[0.0, 3.0]);
    sweep(
        Movement { coyote_seconds: 0.0, air_control: 0.2, acceleration: 12.0, ..Movement::default() },
        &[0.0],
        &[2.0],
    );
    sweep(Movement { jump_style: foothold_sim::JumpStyle::Timed, ..Movement::default() }, &[-2.0, 0.7], &[1.0]);
}

#[test]
fn air_jumps() {
    sweep(Movement { air_jumps: 1, ..Movement::default() }, &[-1.0, 1.5], &[2.0]);
}

#[test]
fn dashes() {
    sweep(Movement { dash_speed: 14.0, ..Movement::default() }, &[-1.0, 0.6], &[]);
}
