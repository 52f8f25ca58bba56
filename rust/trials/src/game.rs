//! The game: its cast, its own rules, and the script that plays it.

use foothold_sim::glam::{DAffine3, DVec2, DVec3};
use foothold_sim::level::{BodyId, Shape};
use foothold_sim::{
    Action, CapsuleSettings, Character, CharacterId, DropInput, JumpStyle, Movement, Outcome, Plane, ScriptedJumpId,
    ScriptedJumpState, StepInput, StepOptions, Stepper, World, ready,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::course::{self, STATIONS};
use crate::wall_grab::{GRAB, WallGrab};

/// The length of a step, in seconds.
pub const STEP: f64 = 1.0 / 60.0;
/// How long a character stays at a station.
pub const VISIT_TICKS: u64 = 200;
/// The button for a rocket, which the game works between steps.
const ROCKET: u16 = 1;
/// The character that the game moves with its own velocity while that button is down.
const DRONE: CharacterId = CharacterId(5);

#[derive(Clone, Debug)]
pub struct Game {
    pub world: World,
    seed: u64,
}

fn cast() -> [(CapsuleSettings, Movement); 6] {
    let (capsule, plain) = (CapsuleSettings::default(), Movement::default());
    let acrobat = Movement {
        air_jumps: 1,
        release_gravity_scale: 2.5,
        fall_gravity_scale: 1.4,
        apex_gravity_scale: 0.6,
        max_fall_speed: 12.0,
        corner_correction: 0.25,
        wall_slide_speed: 1.5,
        wall_jump_speed: 5.0,
        dash_speed: 14.0,
        ..plain
    };
    [
        (capsule, plain),
        (capsule, acrobat),
        (
            CapsuleSettings { plane: Plane::Side, ..capsule },
            Movement { drop_through_input: DropInput::Down, ..acrobat },
        ),
        (capsule, Movement { jump_style: JumpStyle::Timed, ..plain }),
        (CapsuleSettings { radius: 0.6, height: 1.2, ..capsule }, Movement { speed: 3.0, air_control: 0.3, ..plain }),
        (capsule, plain),
    ]
}

impl Game {
    /// `seed` picks the script.
    pub fn new(seed: u64) -> Self {
        Self::on(course::build(|_| {}), seed)
    }

    /// Puts the cast on a course.
    pub fn on(mut world: World, seed: u64) -> Self {
        for ((capsule, movement), index) in cast().into_iter().zip(0..) {
            let mut character = Character::at(DVec3::new(f64::from(index) * 1.5 - 4.0, 0.0, 0.0)).expect("a place");
            character.set_capsule(capsule).and(character.set_movement(movement)).expect("settings");
            character.body = BodyId(1000 + index as u64);
            character.set_uses_gravity_areas(!matches!(index, 0 | 3));
            character.moves.add("grab", WallGrab { seconds: 0.5 }).expect("room for it");
            for kind in ready::KINDS.iter().filter(|_| index % 2 == 0) {
                kind.add_to(&mut character.moves).expect("room for it");
            }
            world.add(character);
        }
        crate::heap::add_to(&mut world);
        world.add_scripted_jump(None, ScriptedJumpState::default());
        Self { world, seed }
    }

    /// What the script gives each character for the next step. It depends on the seed and the tick alone.
    pub fn inputs(&self) -> Vec<(CharacterId, StepInput)> {
        let tick = self.world.tick();
        let input = |id: CharacterId| {
            let roll = |ticks: u64, sides: u64| self.roll([id.0, tick / ticks, ticks]) % sides;
            let steer = DVec2::new(roll(23, 9) as f64 - 4.0, roll(31, 9) as f64 - 4.0) / 3.0;
            let lively = roll(70, 4) != 0;
            let mut input = StepInput {
                jump: lively && roll(1, 30) == 0,
                jump_held: roll(17, 3) != 0,
                down: roll(29, 5) == 0,
                dash: lively && roll(1, 90) == 1,
                drop: roll(1, 150) == 2,
                buttons: if lively && roll(5, 40) == 0 { ROCKET } else { 0 },
                ..StepInput::toward(if lively { steer } else { DVec2::ZERO })
            };
            for (action, ticks) in [(GRAB, 41), (Action::named("crouch"), 37), (Action::named("sprint"), 43)] {
                input.set_held(action, roll(ticks, 3) == 0).expect("room for it");
                if tick.is_multiple_of(ticks) && input.is_held(action) {
                    input.press(action).expect("room for it");
                }
            }
            input
        };
        self.world.characters().map(|(id, _)| (id, input(id))).collect()
    }

    /// Starts the scripted jump, if the script does before the next step.
    pub fn hop(&mut self) {
        if self.world.tick() % 60 == 30 {
            self.world.scripted_jump_mut(ScriptedJumpId(0)).expect("it was added").start(0.5);
        }
    }

    /// Takes one step of the script.
    pub fn play(&mut self) -> Outcome {
        self.hop();
        self.step_as(&StepOptions::new(STEP, &self.inputs()))
    }

    fn roll(&self, keys: [u64; 3]) -> u64 {
        xxh3_64([self.seed, keys[0], keys[1], keys[2]].map(u64::to_le_bytes).as_flattened())
    }

    /// Sends characters round the stations, in pairs so that they meet, and works the rocket.
    pub fn begin_step(&mut self, seconds: f64) {
        crate::heap::refresh(&mut self.world);
        let tick = self.world.tick();
        for id in self.world.characters().map(|(id, _)| id).collect::<Vec<_>>() {
            let station = STATIONS[(self.roll([id.0 / 2, tick / VISIT_TICKS, 0]) % STATIONS.len() as u64) as usize];
            let Some(character) = self.world.character_mut(id) else { continue };
            let (input, yaw) = (character.input, character.state().facing());
            if tick % VISIT_TICKS == VISIT_TICKS - 1 {
                character.teleport(station + DVec3::Y * (id.0 % 2) as f64 * 2.0).expect("a station");
            } else if tick.is_multiple_of(97) {
                character.face(yaw + if id.0 % 2 == 0 { 2.0 } else { -2.0 }).ok();
            } else if input.buttons & ROCKET != 0 && id == DRONE {
                self.world.move_character(id, DVec3::new(3.0, 2.0, -1.0), input.down, seconds).expect("a velocity");
            } else if input.buttons & ROCKET != 0 {
                character.apply_impulse(DVec3::Y * 1.5).expect("an impulse");
            }
        }
    }

    /// Counts, in the game's own bytes, the ticks that anyone has spent in each station's ring.
    fn end_step(&mut self) {
        let ring = Shape::sphere(0.8).expect("a sphere");
        self.world.game_bytes.resize(STATIONS.len(), 0);
        for (index, station) in STATIONS.into_iter().enumerate() {
            let pose = DAffine3::from_translation(station + DVec3::Y);
            let inside = self.world.characters().filter(|(_, character)| character.overlaps(&ring, &pose)).count();
            self.world.game_bytes[index] = self.world.game_bytes[index].wrapping_add(inside as u8);
        }
    }
}

impl Stepper for Game {
    fn with_world<Answer>(&mut self, change: impl FnOnce(&mut World) -> Answer) -> Answer {
        change(&mut self.world)
    }

    fn step_as(&mut self, options: &StepOptions) -> Outcome {
        options.hand_out_inputs(&mut self.world);
        self.begin_step(options.seconds);
        let outcome = self.world.step_as(&StepOptions { inputs: &[], take_offs: None, wants_hash: None, ..*options });
        self.end_step();
        Outcome { hash: options.wants_hash.map(|version| self.world.state_hash_in(version)), ..outcome }
    }
}
