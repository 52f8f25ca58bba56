//! The step with no Godot, beside Rapier's stock character controller on the same levels.

use std::hint::black_box;
use std::time::Instant;

use foothold_sim::glam::{DAffine3, DVec2, DVec3, Vec3};
use foothold_sim::level::{Body, BodyId, Shape};
use foothold_sim::{CapsuleSettings, Character, StepInput, World};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, QueryFilter};

const COUNT: usize = 200;
const SECONDS: f64 = 1.0 / 60.0;
const SIDE: i32 = 160;

/// A level's boxes, as middles and half sizes, and its triangles.
#[derive(Default)]
struct Layout {
    boxes: Vec<(Vec3, Vec3)>,
    triangles: Vec<[Vec3; 3]>,
}

fn grid(step: usize) -> impl Iterator<Item = (f32, f32)> {
    let line = move || (-SIDE / 2..SIDE / 2).step_by(step).map(|at| at as f32);
    line().flat_map(move |x| line().map(move |z| (x, z)))
}

fn boxes() -> Layout {
    let mut random = fastrand::Rng::with_seed(1);
    let blocks =
        grid(4).map(|(x, z)| (Vec3::new(x + 2.0, 0.0, z + 2.0), Vec3::new(1.0, 0.2 + random.f32() * 1.8, 1.0)));
    Layout { boxes: blocks.chain([(Vec3::NEG_Y, Vec3::new(100.0, 1.0, 100.0))]).collect(), ..Layout::default() }
}

fn terrain() -> Layout {
    let hill =
        |x: f32, z: f32| Vec3::new(x, (x * 0.19).sin() * (z * 0.23).sin() * 1.6 + (x * 0.8 - z * 0.5).cos() * 0.25, z);
    let cell = |(x, z)| {
        [[hill(x, z), hill(x, z + 1.0), hill(x + 1.0, z)], [hill(x + 1.0, z), hill(x, z + 1.0), hill(x + 1.0, z + 1.0)]]
    };
    Layout { triangles: grid(1).flat_map(cell).collect(), ..Layout::default() }
}

fn home(index: usize) -> DVec3 {
    DVec3::new((index % 15) as f64 * 4.0 - 28.0, 2.5, (index / 15) as f64 * 4.0 - 28.0)
}

/// Each character's input at each tick, worked out ahead so that it is not timed.
fn script() -> Vec<Vec<StepInput>> {
    let input = |tick: usize, index: usize| StepInput {
        jump: tick % 200 == index,
        ..StepInput::toward(DVec2::from_angle((index + (tick + index) / 75 * 3) as f64 * 2.4))
    };
    (0..600).map(|tick| (0..COUNT).map(|index| input(tick, index)).collect()).collect()
}

/// The median microseconds for one character in one call, over the script.
fn time(mut tick: impl FnMut(&[StepInput])) -> f64 {
    let timed = |inputs: &Vec<StepInput>| {
        let start = Instant::now();
        tick(inputs);
        start.elapsed().as_secs_f64() * 1e6 / COUNT as f64
    };
    let mut times: Vec<_> = script().iter().map(timed).skip(90).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn world_of(layout: &Layout) -> World {
    let mut world = World::default();
    let cuboid = |(middle, half): &(Vec3, Vec3)| {
        Body::new(Shape::cuboid(half.as_dvec3()).unwrap(), DAffine3::from_translation(middle.as_dvec3()))
    };
    let mesh = Shape::mesh(layout.triangles.clone(), false).map(|mesh| Body::new(mesh, DAffine3::IDENTITY));
    for (id, body) in layout.boxes.iter().map(cuboid).chain(mesh).enumerate() {
        world.level.insert(BodyId(id as u64 + 1), body);
    }
    for index in 0..COUNT {
        let mut character = Character::at(home(index)).unwrap();
        character.set_capsule(CapsuleSettings { layers: 2, ..CapsuleSettings::default() }).unwrap();
        world.add(character);
    }
    world
}

fn time_steps(world: &mut World) -> f64 {
    time(|inputs| {
        world.characters_mut().zip(inputs).for_each(|((_, character), input)| character.input = *input);
        world.step(SECONDS);
    })
}

fn time_rapier(layout: &Layout) -> f64 {
    let mut physics = PhysicsWorld::new();
    for (middle, half) in &layout.boxes {
        physics.colliders.insert(ColliderBuilder::cuboid(half.x, half.y, half.z).translation(*middle));
    }
    let faces = (0..layout.triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| face * 3 + corner));
    if let Ok(mesh) = ColliderBuilder::trimesh(layout.triangles.concat(), faces.collect()) {
        physics.colliders.insert(mesh);
    }
    physics.step();
    let queries = physics.query_pipeline_with_filter(QueryFilter::default());
    let (max_height, min_width) = (CharacterLength::Absolute(0.6), CharacterLength::Absolute(0.1));
    let autostep = Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: false });
    let (controller, capsule) =
        (KinematicCharacterController { autostep, ..Default::default() }, Capsule::new_y(0.55, 0.35));
    let mut runners: Vec<_> = (0..COUNT).map(|index| (home(index).as_vec3() + Vec3::Y * 0.9, 0.0, false)).collect();
    let seconds = SECONDS as f32;
    time(|inputs| {
        for ((place, rise, grounded), input) in runners.iter_mut().zip(inputs) {
            *rise = if *grounded { 4.85 * f32::from(input.jump) } else { *rise } - 9.8 * seconds;
            let run = input.steering().as_vec2() * 5.0;
            let (pose, way) = (Pose::from_translation(*place), Vec3::new(run.x, *rise, run.y) * seconds);
            let moved = controller.move_shape(seconds, &queries, &capsule, &pose, way, |_| {});
            (*place, *grounded) = (*place + moved.translation, moved.grounded && *rise <= 0.0);
        }
    })
}

fn against_rapier(layout: &Layout) -> (f64, f64, &'static str) {
    (time_steps(&mut world_of(layout)), time_rapier(layout), "Rapier's KinematicCharacterController")
}

fn rewind() -> (f64, f64, &'static str) {
    let mut world = world_of(&boxes());
    let stepping = time_steps(&mut world) * 2.0;
    let rewinding = time(|_| {
        let state = black_box(world.save_state());
        world.load_state(&state).unwrap();
    });
    (rewinding, stepping, "two steps")
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let rows: [(_, fn() -> _); 3] = [
        ("rust_boxes", || against_rapier(&boxes())),
        ("rust_terrain", || against_rapier(&terrain())),
        ("rust_rewind", rewind),
    ];
    for (row, measure) in rows {
        if wanted.is_empty() || wanted.iter().any(|word| row.contains(word)) {
            let (own, peers, peer) = measure();
            println!("{row:22} {own:12.3} {peers:12.3} {:6.2}x  {peer}", peers / own);
        }
    }
}
