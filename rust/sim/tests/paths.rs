//! Path platforms whose settings change under way.

use foothold_sim::glam::{DAffine3, DVec3, dvec3};
use foothold_sim::level::BodyId;
use foothold_sim::path::{Path, Route, Travel};
use foothold_sim::{PlatformId, Snapshot, World};

const TICK: f64 = 1.0 / 60.0;
const WAYPOINTS: [DVec3; 2] = [dvec3(2.0, 0.0, 0.0), dvec3(2.0, 1.0, 1.0)];

fn path(travel: Travel) -> Path {
    Path::new(DAffine3::IDENTITY, &WAYPOINTS, travel).unwrap()
}

fn world_with(travel: Travel) -> (World, PlatformId) {
    let mut world = World::default();
    let id = world.add_platform(BodyId(1), path(travel));
    (world, id)
}

/// The settings for each of 300 ticks. They change now and then, often to zero.
fn schedule(random: &mut fastrand::Rng) -> Vec<Travel> {
    let route = if random.bool() { Route::Loop } else { Route::ThereAndBack };
    let (easing, head_start_seconds) = (random.f64(), random.f64() * 9.0);
    let mut travel = Travel { route, easing, head_start_seconds, bob_height: 0.5, ..Travel::default() };
    let mut next = |_| {
        let share = [0.0, 1e-200, random.f64(), random.f64()][random.usize(..4)];
        match random.u32(..80) {
            0 => travel.speed = share * 6.0,
            1 => travel.pause_seconds = share,
            2 => travel.bob_seconds = 0.5 + share * 3.0,
            3 => travel.spin_degrees = share * if random.bool() { 400.0 } else { -400.0 },
            _ => {}
        }
        travel
    };
    (0..300).map(&mut next).collect()
}

fn step(world: &mut World, id: PlatformId, travel: Travel) -> DAffine3 {
    world.set_platform_path(id, path(travel));
    world.step(TICK);
    world.platform_pose(id).unwrap()
}

#[test]
fn a_change_of_speed_pause_bob_or_spin_never_makes_it_jump() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let schedule = schedule(&mut random);
        let (mut world, id) = world_with(schedule[0]);
        let mut before = world.platform_pose(id).unwrap();
        for travel in schedule {
            let now = step(&mut world, id, travel);
            let fastest = travel.speed * 1.5 + travel.bob_height * std::f64::consts::TAU / travel.bob_seconds;
            assert!(now.translation.distance(before.translation) <= fastest * TICK + 1e-9, "{travel:?}");
            let turn = before.matrix3.x_axis.cross(now.matrix3.x_axis).y.asin().to_degrees();
            assert!((turn - travel.spin_degrees * TICK).abs() < 1e-6, "{turn} with {travel:?}");
            before = now;
        }
    }
}

#[test]
fn it_goes_on_at_the_new_speed_from_where_it_stopped_and_still_waits() {
    let travel = |speed| Travel { speed, pause_seconds: 0.5, ..Travel::default() };
    let (mut world, id) = world_with(travel(2.0));
    for (speed, ticks, place) in
        [(2.0, 30, DVec3::X), (0.0, 100, DVec3::X), (4.0, 15, WAYPOINTS[0]), (1.0, 30, WAYPOINTS[0])]
    {
        let pose = (0..ticks).map(|_| step(&mut world, id, travel(speed))).last().unwrap();
        assert!(pose.translation.abs_diff_eq(place, 1e-9), "{pose} at {speed} m/s");
    }
    // Reach foretells it by this time.
    let foretold = path(travel(1.0)).pose_at(world.platform_seconds(id).unwrap() + 1.0);
    let pose = (0..60).map(|_| step(&mut world, id, travel(1.0))).last().unwrap();
    assert!(pose.abs_diff_eq(foretold, 1e-9) && (pose.translation.distance(WAYPOINTS[0]) - 1.0).abs() < 1e-9);
}

#[test]
fn it_rewinds_across_changes_bit_for_bit() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let schedule = schedule(&mut random);
        let (mut world, id) = world_with(schedule[0]);
        let mut past = vec![(world.snapshot().to_bytes(), world.platform_pose(id).unwrap())];
        for &travel in &schedule {
            let pose = step(&mut world, id, travel);
            past.push((world.snapshot().to_bytes(), pose));
        }
        for from in (0..30).map(|_| random.usize(..schedule.len())) {
            world.restore(&Snapshot::from_bytes(&past[from].0).unwrap()).unwrap();
            assert_eq!(world.platform_pose(id), Some(past[from].1));
            for (tick, &travel) in schedule.iter().enumerate().skip(from).take(40) {
                let pose = step(&mut world, id, travel);
                assert_eq!((world.snapshot().to_bytes(), pose), past[tick + 1]);
            }
        }
    }
}

#[test]
fn a_platform_that_keeps_its_speed_stores_only_its_time() {
    let (mut world, id) = world_with(Travel { speed: 9.0, ..Travel::default() });
    for _ in 0..50 {
        let pose = step(&mut world, id, Travel::default());
        assert_eq!(pose, path(Travel::default()).pose_at(world.seconds()));
    }
    assert_eq!(world.snapshot().platforms[0].phase, None);
}

#[test]
fn a_damaged_phase_is_refused_or_leads_to_a_place_on_the_path() {
    let (mut random, fast) =
        (fastrand::Rng::with_seed(3), Travel { speed: 5.0, spin_degrees: 50.0, ..Travel::default() });
    let (mut world, id) = world_with(Travel::default());
    let _poses = [Travel::default(), fast].map(|travel| step(&mut world, id, travel));
    let (sound, mut loaded) = (world.snapshot(), 0);
    let bytes = foothold_sim::format::encode(&sound.platforms[0].phase);
    for _ in 0..3000 {
        let (mut damaged, mut state) = (bytes.clone(), sound.clone());
        damaged[random.usize(..bytes.len())] = random.u8(..);
        let Ok(phase) = foothold_sim::format::decode(&damaged) else { continue };
        state.platforms[0].phase = phase;
        if state.is_plausible() && world.restore(&state).is_ok() {
            loaded += 1;
            assert!(step(&mut world, id, fast).translation.length() < 2.5);
        }
    }
    assert!((100..2900).contains(&loaded), "{loaded}");
}
