//! Runs a character at a box, jumps it onto the top, and walks it off the far side. No Godot is involved.
//!
//!     cargo run -p foothold-sim --example over_a_box

use foothold_sim::glam::{DAffine3, DVec2, DVec3};
use foothold_sim::level::{Body, BodyId, Shape};
use foothold_sim::{Character, StepInput, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::default();
    world.level.insert(BodyId(1), Body::new(Shape::half_space(DVec3::Y, 0.0)?, DAffine3::IDENTITY));
    let crate_pose = DAffine3::from_translation(DVec3::new(5.0, 0.5, 0.0));
    world.level.insert(BodyId(2), Body::new(Shape::cuboid(DVec3::new(2.0, 0.5, 2.0))?, crate_pose));
    let id = world.add(Character::at(DVec3::ZERO)?);

    for tick in 0..150 {
        let hero = world.character_mut(id).ok_or("the hero is gone")?;
        hero.input = StepInput { jump: tick == 15, ..StepInput::toward(DVec2::X) };
        world.step(1.0 / 60.0);

        let hero = world.character(id).ok_or("the hero is gone")?;
        for event in hero.events() {
            println!("tick {tick:3} at {:.2}: {event:.2?}", hero.state().position());
        }
    }
    println!("state hash {:016x}", world.state_hash());
    Ok(())
}
