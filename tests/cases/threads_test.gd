extends "../support/case.gd"
## What games do on other threads, while the main one plays.

const WORKERS := 4


func _path(extension: String) -> String:
	return "user://threaded_%d.%s" % [OS.get_process_id(), extension]


## Runs `work` on several threads at once, and returns all that they made.
func _in_parallel(work: Callable) -> Array:
	var workers := range(WORKERS).map(func(_index): return Thread.new())
	for worker in workers:
		worker.start(func(): return range(40).map(func(_turn): return work.call()))
	while workers.any(func(worker): return worker.is_alive()):
		await ticks()
		OS.delay_usec(200)
	return workers.reduce(func(made, worker): return made + worker.wait_to_finish(), [])


func test_threads_instantiate_one_scene_while_its_movement_is_in_use():
	ground()
	for local in [false, true]:
		var hero = player(Vector3.ZERO)
		hero.movement.speed = 7.0
		hero.movement.resource_local_to_scene = local
		for type in ["ChaseCamera", "PathPlatform", "ScriptedJump"]:
			add(type, {}, hero).owner = hero
		var packed := PackedScene.new()
		packed.pack(hero)
		var read := func(): check_eq(hero.movement.speed, 7.0)
		get_tree().physics_frame.connect(read)
		var copies := await _in_parallel(func(): return packed.instantiate())
		get_tree().physics_frame.disconnect(read)
		hero.free()
		check(copies.all(func(copy): return copy.movement.speed == 7.0 and copy.get_child_count() == 3))
		var last = add(copies.pop_back(), {steer = Vector2.RIGHT})
		for copy in copies:
			copy.free()
		await ticks(30)
		check_near(last.velocity.x, 7.0, 1e-6)
		last.free()


func test_threads_load_one_replay_at_once():
	ground()
	character()
	var recorder = add("ReplayRecorder")
	recorder.start()
	await ticks(20)
	check_eq(recorder.stop().save(_path("fhreplay")), OK)
	var replays := await _in_parallel(ResourceLoader.load.bind(_path("fhreplay"), "", ResourceLoader.CACHE_MODE_IGNORE))
	DirAccess.remove_absolute(_path("fhreplay"))
	check(replays.all(func(replay): return replay.get_tick_count() == 20))


func test_workers_read_and_steer_characters_while_they_step():
	ground()
	var crowd := range(8).map(func(index): return character(Vector3(0, 0, index * 2)))
	var world := PlatformerWorld.of(crowd[0])
	var work := func():
		var sum := 0.0
		for turn in 20:
			for one in crowd:
				one.steer = Vector2.RIGHT
				sum += one.velocity.x + int(one.is_on_floor()) + one.get_pose().length() + one.movement.speed + world.tick
		return sum
	check((await _in_parallel(work)).all(is_finite))
	await ticks(30)
	check(crowd.all(func(one): return is_equal_approx(one.velocity.x, 5.0)))


func test_scripts_in_sub_thread_groups_drive_their_characters():
	ground()
	var source := "extends Node\nvar own\nfunc _physics_process(_delta):\n\town.steer = Vector2.RIGHT\n"
	source += "\tif own.is_on_floor(): own.jump()"
	var crowd := range(8).map(func(index): return character(Vector3(0, 0, index * 2)))
	for one in crowd:
		scripted(source, {own = one, process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD}, one)
	var jumps := record(crowd[7].jumped)
	await ticks(120)
	check(crowd.all(func(one): return one.position.x > 8.0) and jumps.size() >= 2)
