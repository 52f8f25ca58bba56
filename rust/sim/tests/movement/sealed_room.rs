//! Random play in a sealed room, at every size: nobody leaves, hangs, shakes or is thrown.

use foothold_sim::Aabb;

use crate::room::Room;
use crate::scene::*;

/// The fastest that a machine moves, in m/s.
const MACHINE_SPEED: f64 = 3.0;
/// How fast overlaps are eased apart, in m/s.
const RECOVERY_SPEED: f64 = 4.0;
/// A shake is going round and round one small place for this many ticks, with no change of input.
const SHAKE_TICKS: usize = 24;

/// How long a solid that has appeared may take to put characters out.
const EJECTION_TICKS: usize = 12;

#[derive(Clone, Copy, Default)]
struct Trials {
    crowd: bool,
    machines: bool,
    blocks: bool,
    resizing: bool,
}

struct Player {
    id: CharacterId,
    /// Where it has been since its input last changed.
    trail: Vec<DVec3>,
    airborne: usize,
}

struct Play {
    room: Room,
    trials: Trials,
    players: Vec<Player>,
    /// Ticks for which a block that has appeared may still be putting characters out.
    ejecting: usize,
}

impl Play {
    fn new(seed: u64, trials: Trials) -> Self {
        let mut room = Room::new(seed);
        let count = if trials.crowd { room.random.usize(2..9) } else { 1 };
        let speed = [5.0, 5.0, 1.5, 25.0][room.random.usize(0..4)];
        let movement =
            Movement { speed, acceleration: speed * 10.0, deceleration: speed * 12.0, ..Movement::default() };
        let movement = match room.random.u8(0..4) {
            0 => Movement {
                corner_correction: room.radius * 0.5,
                wall_slide_speed: 1.5,
                wall_jump_speed: 5.0,
                ..movement
            },
            _ => movement,
        };
        let ids = (0..count).filter_map(|_| room.spawn(movement));
        let players = ids.map(|id| Player { id, trail: Vec::new(), airborne: 0 }).collect();
        // The first step puts out those who were spawned in each other.
        room.scene.world.step(room.scene.seconds);
        if trials.machines {
            room.add_machines(MACHINE_SPEED);
        }
        Self { room, trials, players, ejecting: EJECTION_TICKS }
    }

    fn stir(&mut self) {
        let room = &mut self.room;
        room.run_machines();
        for player in &mut self.players {
            let (capsule, steer) = (room.capsule(), heading(room.between(0.0, 360.0)));
            let (random, character) = (&mut room.random, room.scene.world.character_mut(player.id).unwrap());
            if random.u8(0..40) == 0 {
                character.input.set_steering(steer * [1.0, 1.0, 0.3, 0.0][random.usize(0..4)]);
                player.trail.clear();
            }
            character.input.jump = random.u8(0..70) == 0;
            if self.trials.resizing && random.u8(0..60) == 0 {
                character.set_capsule(capsule).unwrap();
            }
            let feet = character.state().position();
            if self.trials.blocks && random.u16(0..300) == 0 {
                room.drop_block(feet);
                // A step takes it 2 to 4 m along the way out, and that way grows with the block.
                self.ejecting = EJECTION_TICKS.max((room.radius * 6.0) as usize);
            }
        }
    }

    /// Takes a step, and returns the longest move in it.
    fn step(&mut self) -> Result<f64, String> {
        let seconds = self.room.scene.seconds;
        let before = Vec::from_iter(self.room.scene.world.characters().map(|(_, it)| *it.state()));
        self.room.scene.world.step(seconds);
        self.ejecting = self.ejecting.saturating_sub(1);
        let Trials { crowd, machines, blocks, resizing } = self.trials;
        // A narrow wedge may treble a push.
        let pushed = f64::from(machines) * MACHINE_SPEED * 4.0
            + RECOVERY_SPEED * (f64::from(crowd || machines || blocks) * 2.0 + f64::from(resizing));
        let mut longest = 0.0_f64;
        for (player, before) in self.players.iter_mut().zip(before) {
            let character = self.room.scene.world.character(player.id).unwrap();
            let (state, radius) = (character.state(), character.current_radius());
            let moved = state.position() - before.position();
            let fault = |what: &str| {
                Err(format!(
                    "{what}: {:?} of {radius:.3} by {:.3} moved {moved:.4}",
                    player.id,
                    character.current_height()
                ))
            };
            if let Some(place) = self.room.trespass(character, 2e-4) {
                return fault(&format!("it is {place}"));
            }
            let own = before.velocity().length().max(state.velocity().length()) + character.movement().speed * 0.2;
            let carried = before.floor_velocity().length().max(state.floor_velocity().length());
            let most = (own * 1.1 + carried + pushed + 0.2) * seconds;
            // Each stride may take a step.
            let steps = (most / radius * 2.0).ceil() * character.capsule().step_height + 0.002;
            let stepped = if before.is_on_floor() || state.is_on_floor() { steps } else { 0.0 };
            let boost = |event: &Event| match event {
                Event::Jumped { .. } => 0.1,
                Event::CornerCorrected { offset } => offset.length(),
                _ => 0.0,
            };
            let jumped: f64 = character.events().iter().map(boost).sum();
            let is_thrown = moved.xz().length() > most + jumped || moved.y > most + stepped + jumped;
            if self.ejecting == 0 && is_thrown {
                return fault("it is thrown");
            }
            if jumped > 0.0 || self.ejecting > 0 {
                player.trail.clear();
            }
            player.trail.push(state.position());
            player.airborne = if state.is_on_floor() || moved.y.abs() > 1e-4 { 0 } else { player.airborne + 1 };
            if player.trail.last_chunk::<SHAKE_TICKS>().is_some_and(|trail| shakes(trail)) {
                return fault("it shakes");
            }
            if player.airborne > 20 {
                return fault("it hangs");
            }
            longest = longest.max(moved.length());
        }
        Ok(longest)
    }

    fn run(&mut self) -> Result<(), String> {
        for _ in 0..2 {
            for _ in 0..400 {
                self.stir();
                self.step()?;
            }
            self.room.scene.world.characters_mut().for_each(|(_, it)| it.input = StepInput::default());
            let mut still = 0;
            for _ in 0..1500 {
                let all_stand = self.room.scene.world.characters().all(|(_, it)| it.state().is_on_floor());
                still = if self.step()? < 1e-3 && all_stand { still + 1 } else { 0 };
                if still == 20 {
                    break;
                }
            }
            if still < 20 {
                return Err("they never come to rest".into());
            }
        }
        Ok(())
    }
}

fn shakes(trail: &[DVec3]) -> bool {
    let travelled: f64 = trail.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    travelled > 0.02 && travelled > Aabb::around(trail.iter().copied()).size().length() * 6.0
}

fn play(trials: Trials) {
    let faults = Vec::from_iter(seeds().filter_map(|seed| {
        let mut play = Play::new(seed, trials);
        let fault = play.run().err()?;
        Some(format!("seed {seed}, tick {}: {fault}", play.room.scene.world.tick()))
    }));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn alone_among_steps_and_slabs() {
    play(Trials::default());
}

#[test]
fn in_a_crowd() {
    play(Trials { crowd: true, ..Trials::default() });
}

#[test]
fn among_machines() {
    play(Trials { machines: true, ..Trials::default() });
}

#[test]
fn resized_among_blocks_that_appear() {
    play(Trials { blocks: true, resizing: true, ..Trials::default() });
}

#[test]
fn with_everything_at_once() {
    play(Trials { crowd: true, machines: true, blocks: true, resizing: true });
}

/// Squeezes that are too rare for the default seeds, and take too many pieces to build by hand.
#[test]
fn in_rare_squeezes() {
    let everything = Trials { crowd: true, machines: true, blocks: true, resizing: true };
    for (seed, trials, what) in [
        (1205, Trials { crowd: true, ..Trials::default() }, "corner correction with a rider under a slab"),
        (1849, Trials { machines: true, ..Trials::default() }, "eased into a gap that closes"),
        (3596, Trials { machines: true, ..Trials::default() }, "up a moving tilted box under a ceiling"),
        (1908, everything, "falling between a rigid slope and the ceiling"),
        (1915, everything, "standing sunk in a rigid body"),
    ] {
        assert_eq!(Play::new(seed, trials).run(), Ok(()), "{what}");
    }
}
