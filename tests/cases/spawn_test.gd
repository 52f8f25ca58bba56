extends "../support/case.gd"
## Spawning and despawning, through rewinds and replays.

const Enemy := preload("../net/enemy.tscn")
const Bullet := preload("../net/bullet.tscn")


func test_a_despawned_node_is_freed_with_its_level():
	var level = add("Node3D")
	var world = add("PlatformerWorld", {}, level)
	var coin = add("Area3D", {name = "Coin"}, level)
	world.despawn(coin)
	await ticks(2)
	check(not coin.is_inside_tree())
	level.free()
	check(not is_instance_valid(coin))


func test_rewinding_at_every_tick_through_a_thousand_spawns_and_deaths_leaks_nothing_and_repeats_no_signal():
	const EACH_TICK := 4
	const BIRTH_TICKS := 250
	const LIFE_TICKS := 12
	var world := _world()
	var landings := {}
	# An enemy is known by its name, since a repeated tick may make another node for it.
	var count := func(_speed, title): landings[title] = landings.get(title, 0) + 1
	world.spawned.connect(func(node): node.landed.connect(count.bind(node.name)))
	world.step_ended.connect(func(_delta): _breed(world, EACH_TICK if world.tick <= BIRTH_TICKS else 0, LIFE_TICKS))
	await ticks(2)
	var nodes := Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
	var states := [world.save_state()]
	for tick in BIRTH_TICKS + LIFE_TICKS + 130:
		world.step()
		var seen := [world.state_hash(), _describe(world)]
		# Every tenth rewind goes back over whole lives.
		var depth := mini(states.size(), LIFE_TICKS + 3 if tick % 10 == 0 else 1)
		world.load_state(states[-depth])
		for again in depth:
			world.step()
		if not check_eq([world.state_hash(), _describe(world)], seen, "tick %d" % tick):
			return
		states.append(world.save_state())
		await ticks(1)
	await frames(2)
	check_eq(landings.size(), EACH_TICK * BIRTH_TICKS)
	check_eq(landings.values().max(), 1)
	check_eq(Performance.get_monitor(Performance.OBJECT_NODE_COUNT), nodes)


func test_a_rewind_brings_back_the_same_placed_node_in_its_place():
	var world := _world()
	var enemies := ["A", "B", "C"].map(func(title): return add(Enemy.instantiate(), {name = title}))
	await ticks(2)
	var before := [world.save_state(), get_children()]
	world.despawn(enemies[1])
	world.step()
	check(not enemies[1].is_inside_tree())
	var after := world.save_state()
	world.load_state(before[0])
	check_eq(get_children(), before[1])
	world.load_state(after)
	check(not enemies[1].is_inside_tree())


func test_a_replay_repeats_spawns_and_hits_from_inside_and_outside_the_step():
	var world := _world()
	var hunter = add(preload("../net/hunter.tscn").instantiate(), {position = Vector3(1.5, 0, 3)})
	var recorder = add("ReplayRecorder", {character = hunter})
	world.auto_step = true
	await ticks(2)
	recorder.start()
	await ticks(2)
	world.spawn(Enemy, Transform3D.IDENTITY)
	for tick in 60:
		hunter.set_action("fire", tick % 4 == 0)
		await ticks(1)
	var ending := [world.state_hash(), _describe(world)]
	check_gt(world.get_child(0).shots, 0)
	var player = add("ReplayPlayer", {replay = recorder.stop(), check_rollback = true})
	world.auto_step = false
	player.play()
	check_eq(world.get_child_count(), 0)
	await until(func(): return not player.is_playing())
	check_eq(player.first_difference, -1)
	check_eq([world.state_hash(), _describe(world)], ending)


func test_after_a_replay_a_mind_goes_on_as_it_was_and_a_player_with_one_lets_go():
	var world := _world()
	var enemy = add(Enemy.instantiate(), {position = Vector3(0, 0, 5)})
	var hero = player()
	hero.step_started.connect(func(_delta): pass)
	var recorder = add("ReplayRecorder")
	world.auto_step = true
	await ticks(2)
	recorder.start()
	input.key(KEY_D)
	await ticks(20)
	var replay_player = add("ReplayPlayer", {replay = recorder.stop()})
	check_gt(hero.velocity.length(), 4.0)
	input.release_all()
	await ticks(2)
	replay_player.play()
	await until(func(): return not replay_player.is_playing())
	await ticks(30)
	check_near(enemy.velocity.x, 3.0)
	check_eq(hero.velocity, Vector3.ZERO)


func test_mistakes_are_named():
	var world := _world()
	expect_error("not in spawnable_scenes")
	check_eq(world.spawn(preload("../net/player.tscn"), Transform3D.IDENTITY), null)
	expect_error("not finite")
	check_eq(world.spawn(Enemy, Transform3D(Basis.IDENTITY, Vector3(NAN, 0, 0))), null)
	expect_error("null")
	world.despawn(null)
	expect_error("holds the PlatformerWorld")
	world.despawn(self)
	check_eq(world.get_child_count(), 0)


func _world() -> PlatformerWorld:
	ground(0.0, 200.0)
	var world: PlatformerWorld = add("PlatformerWorld", {auto_step = false})
	world.spawnable_scenes = [Enemy, Bullet]
	return world


## Drops `count` enemies, and takes out those that have lived for `life_ticks`. Their `shots` count that.
func _breed(world: PlatformerWorld, count: int, life_ticks: int) -> void:
	for enemy in world.get_children():
		enemy.shots += 1
		if enemy.shots == life_ticks:
			world.despawn(enemy)
	for index in count:
		world.spawn(Enemy, Transform3D(Basis.IDENTITY, Vector3(index * 3, 0.12, world.tick % 20 * 2)))


func _describe(world: PlatformerWorld) -> Array:
	return world.get_children().map(func(node): return [node.name, node.position])
