use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::{EntityId, MAX_SPAWNED, Prefab, Spawn, SpawnError, World};

#[test]
fn a_state_with_too_many_spawns_is_refused_before_any_is_made() {
    let mut world = World::default();
    world.prefabs.push(Prefab::new(0, |world, _| world.game_bytes.push(1)));
    let mut state = world.snapshot();
    let spawn =
        |it: u64| Spawn { id: EntityId::ROOT.child(it.to_string()), scene: 0, position: DVec3::ZERO, basis: None };
    state.roster.spawned = (0..=MAX_SPAWNED as u64).map(spawn).collect();
    assert!(world.load_state(&state.to_bytes()).is_err() && world.restore(&state).is_err());
    assert!(world.game_bytes.is_empty() && world.roster.spawned.is_empty());

    state.roster.spawned.pop();
    world.load_state(&state.to_bytes()).unwrap();
    assert_eq!(world.roster.spawned.len(), MAX_SPAWNED);
    assert_eq!(world.spawn(0, DAffine3::IDENTITY, None), Err(SpawnError::TooMany));
}
