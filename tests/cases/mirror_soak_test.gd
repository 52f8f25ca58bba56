extends "../support/case.gd"
## Bodies and characters come and go for a long time, and nothing is left behind.
## The run lasts 10,000 ticks, or as many as the environment variable FOOTHOLD_SOAK_TICKS says.

const RandomLevel := preload("../support/random_level.gd")

const TICKS_PER_FRAME := 8
const TICKS_PER_TURN := 25

var tick_count := maxi(OS.get_environment("FOOTHOLD_SOAK_TICKS").to_int(), 10000)


func _init():
	frame_limit = tick_count


func test_a_long_run_keeps_memory_flat_and_the_log_clean():
	Engine.physics_ticks_per_second = 60 * TICKS_PER_FRAME
	ground(-6.0)
	var level: RandomLevel = add(RandomLevel.new(rng))
	for source in RandomLevel.SOURCES.slice(0, 4):
		level.add_piece(source)
	var hero = character()
	var samples := []
	for turn in tick_count / TICKS_PER_TURN:
		level.replace_piece()
		level.edit()
		hero.queue_free()
		hero = character(level.spot(), {"steer": Vector2.from_angle(turn)})
		await ticks(TICKS_PER_TURN)
		if turn % 100 == 99:
			samples.append(_usage())
	var early: Dictionary = samples[1]
	check_lt(samples[-1].objects - early.objects, 200, "objects gained")
	check_lt(samples[-1].godot_bytes - early.godot_bytes, 2e6, "bytes gained by Godot")
	check_lt(samples[-1].process_bytes - early.process_bytes, 3e6, "bytes gained by the process")


func test_nothing_is_remembered_of_a_level_that_has_gone():
	var view := FootholdLevelView.of(self)
	var level: RandomLevel = add(RandomLevel.new(rng))
	for source in RandomLevel.SOURCES:
		level.add_piece(source)
	for turn in 200:
		level.replace_piece()
		await ticks()
		view.sync([level.spot()], Vector3.ONE * 8)
	check_gt(view.counts().loaded, 0)
	level.free()
	# With no step, while other bodies come and go.
	for tick in 90:
		var passer := box(Vector3.ZERO, Vector3.ONE)
		await ticks()
		view.start_tick()
		passer.free()
	check_eq(view.counts(), {"bodies": 0, "shapes": 0, "loaded": 0, "records": 0})


func test_a_level_serves_the_next_life_and_is_let_go_of_with_nobody_there():
	var shape := ConcavePolygonShape3D.new()
	var faces := PackedVector3Array()
	faces.resize(300000)
	shape.set_faces(faces + PlaneMesh.new().get_faces())
	var level := solid(shape, Transform3D.IDENTITY)
	shape = null
	faces = []
	for life in 2:
		var hero = character()
		check(await until(hero.is_on_floor, 3))
		hero.free()
		await ticks(3)
	var before := OS.get_static_memory_usage()
	level.free()
	await ticks(3)
	check_gt(before - OS.get_static_memory_usage(), 3e6, "bytes let go of")


func test_a_respawn_does_not_read_the_level_again():
	ground()
	# A mirror warns of this when it first reads it.
	var flat := box(Vector3(0, 0, 90), Vector3.ONE)
	flat.get_child(0).shape = ConcavePolygonShape3D.new()
	expect_warning("skips a shape of")
	for life in 3:
		var hero = character()
		await ticks(3)
		hero.free()
		await ticks(70)


func test_a_world_is_not_kept_alive():
	for way in ["freed", "replaced"]:
		var viewport = add("SubViewport", {"world_3d": World3D.new()})
		var world: WeakRef = weakref(viewport.world_3d)
		ground().reparent(viewport)
		var hero = add("PlatformerCharacter", {}, viewport)
		check(await until(hero.is_on_floor, 3))
		hero.free()
		await ticks(2)
		if way == "freed":
			viewport.free()
		else:
			# Godot itself needs the old world until the new one is set.
			var old: World3D = viewport.world_3d
			viewport.world_3d = old.duplicate()
		await ticks(3)
		check_eq(world.get_ref(), null, way)


func _usage() -> Dictionary:
	# Godot does not count what an extension allocates. Linux tells the process's resident pages.
	var pages := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return {
		"objects": Performance.get_monitor(Performance.OBJECT_COUNT),
		"godot_bytes": OS.get_static_memory_usage(),
		"process_bytes": pages.get_line().get_slice(" ", 1).to_int() * 4096 if pages else 0,
	}
