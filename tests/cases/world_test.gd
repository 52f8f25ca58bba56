extends "../support/case.gd"


func test_a_pause_stops_it_unless_it_always_processes():
	var paused = character(Vector3(0, 50, 0))
	var running = character(Vector3(5, 50, 0), {process_mode = PROCESS_MODE_ALWAYS})
	paused.process_mode = PROCESS_MODE_PAUSABLE
	get_tree().paused = true
	await ticks(30)
	check_eq(paused.position.y, 50.0)
	check_near(running.position.y, 50 - 4.9 * 0.25, 1e-4)
	running.free()
	var tick: int = PlatformerWorld.of(self).tick
	await ticks(5)
	check_eq(PlatformerWorld.of(self).tick, tick)
	get_tree().paused = false
	await ticks(30)
	check_near(paused.position.y, 50 - 4.9 * 0.25, 1e-4)


func test_a_disabled_character_neither_moves_nor_blocks():
	ground()
	var asleep = character(Vector3(2, 0.5, 0), {process_mode = PROCESS_MODE_DISABLED})
	var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT})
	await ticks(60)
	check_eq(asleep.position, Vector3(2, 0.5, 0))
	check_gt(hero.position.x, 4)


func test_the_time_scale_slows_characters_and_platforms_alike():
	var hero = character(Vector3(0, 50, 0))
	var deck = add("PathPlatform", {waypoints = PackedVector3Array([Vector3(9, 0, 0)])})
	for scale in [0.0, 0.5]:
		Engine.time_scale = scale
		await frames(1)
		var before: float = hero.air_time
		await ticks(60)
		check_near(hero.air_time - before, scale, 1e-6)
	check_near(hero.position.y, 50 - 4.9 * hero.air_time ** 2, 1e-4)
	check_near(deck.position.x, 2 * hero.air_time, 1e-4)


func test_of_gives_the_node_in_the_tree_or_a_default_that_works():
	var default := PlatformerWorld.of(self)
	default.gravity = 20.0
	var hero = character(Vector3(0, 50, 0))
	await ticks(30)
	check_eq(PlatformerWorld.of(hero), default)
	check_near(hero.velocity.y, -10.0, 1e-4)
	var world = add("PlatformerWorld")
	check_eq(PlatformerWorld.of(hero), world)
	await ticks(30)
	check_near(hero.velocity.y, -14.9, 1e-4)
	world.free()
	check_eq(PlatformerWorld.of(hero), default)
	expect_error("of()")
	check_eq(PlatformerWorld.of(null), null)


func test_each_world_has_its_own_simulation():
	ground()
	var viewport = add("SubViewport", {own_world_3d = true})
	add("PlatformerWorld", {gravity = 2.0}, viewport)
	var inside = add("PlatformerCharacter", {}, viewport)
	var outside = character()
	await ticks(60)
	check_near(inside.position.y, -1.0, 1e-4)
	check_eq(outside.position, Vector3.ZERO)


func test_a_new_scene_starts_from_tick_zero_with_default_settings():
	var scene = add("Node3D")
	add("PlatformerCharacter", {}, scene)
	PlatformerWorld.of(scene).gravity = 1.0
	await ticks(5)
	scene.free()
	var world := PlatformerWorld.of(character())
	check_eq([world.tick, snappedf(world.gravity, 0.01)], [0, 9.8])


func test_a_step_by_hand_shows_at_once_and_cannot_nest():
	var world = add("PlatformerWorld", {auto_step = false})
	ground()
	var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT})
	await ticks(5)
	check_eq([hero.position, world.tick], [Vector3.ZERO, 0])
	for i in 6:
		world.step()
	check_near(hero.position.x, 17.5 / 60, 1e-6)
	world.step_started.connect(func(_delta): world.step())
	expect_error("inside a step")
	world.step()
	check_eq(world.tick, 7)


func test_the_rim_follows_the_node():
	add("PlatformerWorld", {map_size = 4.0, position = Vector3(1, 0, 0), rotation = Vector3(0, PI / 4, 0)})
	ground()
	var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT})
	await ticks(90)
	check_near(hero.position.x, 1 + 1.65 * sqrt(2), 1e-3)


func test_a_game_that_kills_every_tween_loses_no_step():
	var world := PlatformerWorld.of(character())
	var kill := func(): get_tree().get_processed_tweens().map(func(tween): tween.kill())
	var on_tick := func():
		kill.call_deferred()
		get_tree().create_timer(0.0, true, true).timeout.connect(kill)
	get_tree().physics_frame.connect(on_tick)
	await ticks(20)
	get_tree().physics_frame.disconnect(on_tick)
	check_eq(world.tick, 20)


func test_reparenting_the_only_character_does_not_start_the_world_anew():
	var hero = character()
	await ticks(5)
	hero.reparent(add("Node3D"))
	check_eq(PlatformerWorld.of(hero).tick, 5)


func test_the_respawn_position_goes_with_the_level():
	var level = add("Node3D")
	var hero = add("PlatformerCharacter", {position = Vector3(1, 0, 0)}, level)
	await ticks(2)
	level.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(100, 0, 0))
	await ticks(2)
	check_near(hero.respawn_position, Vector3(99, 0, 0), 1e-4)
