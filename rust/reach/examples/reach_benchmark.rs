//! Times bakes and route queries on a level like the example's meadow, and on four of them, which span 128 m.
//!
//!     cargo run --release -p foothold-reach --example reach_benchmark

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use foothold_reach::{BakeCache, Live, Options, Progress, Survey};
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::{Body, BodyId, Shape};
use foothold_sim::path::{Path, Travel};
use foothold_sim::ready::KINDS;
use foothold_sim::{Action, Character, Movement, Rules, World};

/// The side of one meadow, in metres.
const SIDE: usize = 64;
const THREADS: usize = 2;
const QUERIES: usize = 1000;
const STEP: f64 = 1.0 / 60.0;

fn ground(x: f64, z: f64) -> DVec3 {
    let wave = std::f64::consts::TAU / SIDE as f64;
    DVec3::new(x, (x * wave * 2.0).sin() * 1.5 + (z * wave * 3.0).cos(), z)
}

/// Hills with trees, six rows of floating platforms, and two ferries. Returns some places on it.
fn add_meadow(world: &mut World, middle: DVec3) -> Vec<DVec3> {
    let (mut rng, half) = (Rng::with_seed(1), SIDE as f64 * 0.5);
    let first = world.level.bodies().count() as u64;
    let mut ids = (first + 1..).map(BodyId);
    let mut add = |world: &mut World, shape, yaw, at: DVec3| {
        let (id, pose) =
            (ids.next().expect("endless"), DAffine3::from_rotation_translation(DQuat::from_rotation_y(yaw), at));
        world.level.insert(id, Body::new(Result::<Shape, _>::expect(shape, "it has a size"), pose));
        (id, pose)
    };
    let heights = (0..=SIDE).flat_map(|z| (0..=SIDE).map(move |x| ground(x as f64 - half, z as f64 - half).y as f32));
    add(world, Shape::height_map(SIDE + 1, SIDE + 1, heights.collect()), 0.0, middle);
    let mut anywhere = || middle + ground((rng.f64() - 0.5) * half * 1.6, (rng.f64() - 0.5) * half * 1.6);
    let mut places: Vec<_> = (0..30).map(|_| anywhere()).collect();
    for _ in 0..40 {
        add(world, Shape::cylinder(0.4, 8.0), 0.0, anywhere());
    }
    for flight in 0..6 {
        let (foot, turn) = (anywhere(), f64::from(flight));
        for stair in (1..=5).map(f64::from) {
            let top = foot + DQuat::from_rotation_y(turn + stair * 0.9) * DVec3::X * 5.0 + DVec3::Y * stair * 1.6;
            let (id, pose) = add(world, Shape::cuboid(DVec3::new(1.5, 0.3, 1.5)), stair, top - DVec3::Y * 0.3);
            if flight < 2 && stair == 5.0 {
                world.add_platform(id, Path::new(pose, &[DVec3::Z * 8.0], Travel::default()).expect("it is near"));
            } else {
                places.push(top);
            }
        }
    }
    places
}

fn measure(columns: u32, rows: u32, has_moves: bool) {
    let (mut world, mut character) = (World::default(), Character::default());
    world.set_rules(Rules { gravity: 26.0, ..Rules::default() }).expect("in range");
    character
        .set_movement(Movement { speed: 6.5, jump_height: 2.1, air_jumps: 1, ..Movement::default() })
        .expect("in range");
    for kind in KINDS.iter().filter(|_| has_moves) {
        (kind.install)(character.moves.add_hosted(kind.name).expect("there is room"), Action::named(kind.action), &[]);
    }
    let middles = (0..columns * rows).map(|index| DVec3::new((index % columns).into(), 0.0, (index / columns).into()));
    let places: Vec<_> = middles.flat_map(|middle| add_meadow(&mut world, middle * SIDE as f64)).collect();

    let cache = BakeCache::default();
    let bake = |world: &World| {
        let (start, survey) = (Instant::now(), Survey::new(world, &character, STEP, Options::default(), Vec::new()));
        let map = survey.bake_with(THREADS, &Progress::default(), &cache).expect("it has floors");
        (Arc::new(map), start.elapsed().as_secs_f64())
    };
    let (map, baking) = bake(&world);
    let (mut edited, platform) = (world.clone(), BodyId(43));
    let pose = edited.level.body(platform).expect("it is the second of the first row").pose;
    edited.level.place(platform, DAffine3::from_translation(DVec3::new(0.5, 0.2, 0.0)) * pose);
    let again = bake(&edited).1;

    let (mut rng, mut found) = (Rng::with_seed(2), 0);
    let live = &mut Live { world: &mut world, seconds: STEP, refresh: &mut |_, _| {} };
    let query = |_| {
        let ([from, to], start) = ([(); 2].map(|()| places[rng.usize(..places.len())]), Instant::now());
        found += usize::from(map.route(live, &character, from, to).is_some());
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..QUERIES).map(query).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "{columns} x {rows} meadows{}: {} spots and {} leaps ({} KiB) baked in {baking:.2} s on {THREADS} threads, \
         and again in {again:.2} s with a platform moved; \
         {found} of {QUERIES} routes found, in {:.3} ms at the median and {:.3} ms at the 99th percentile",
        if has_moves { ", with every ready move" } else { "" },
        map.spots().len(),
        map.leaps().len(),
        map.to_bytes().len() / 1024,
        times[QUERIES / 2],
        times[QUERIES * 99 / 100],
    );
}

fn main() {
    for (columns, rows, has_moves) in [(1, 1, false), (2, 2, false), (1, 1, true)] {
        measure(columns, rows, has_moves);
    }
}
