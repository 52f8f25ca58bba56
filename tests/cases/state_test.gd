extends "../support/case.gd"

const Level := preload("../net/level.gd")

var level: Level
var world: PlatformerWorld


func before_each():
	level = add(Level.new())
	world = level.world
	world.auto_step = false


func test_rolling_back_at_every_tick_changes_nothing_and_repeats_no_signal():
	var jumps := record(level.hero.jumped)
	var landings := record(level.hero.landed)
	check_eq(_first_rollback_fault(), -1)
	check_eq([jumps.size(), landings.size()], [2, 3], "two jumps and the spring")
	check(not level.coin.visible)


func test_rolling_back_catches_a_game_that_keeps_state_of_its_own():
	var steps := [0]
	var count := func(_delta):
		steps[0] += 1
		if steps[0] == 40:
			level.hero.apply_impulse(Vector3.UP)
	world.step_started.connect(count)
	check_between(_first_rollback_fault(), 1, 40)


func test_a_body_that_the_game_moves_and_puts_back_rewinds():
	var lift := box(Vector3(0, -0.5, 0), Vector3(60, 1, 4), AnimatableBody3D.new())
	lift.sync_to_physics = false
	var place := func(tick): lift.position = Vector3(tick * 0.01, tick * 0.02 - 0.5, 0)
	world.step_started.connect(func(_delta): place.call(world.tick + 1))
	world.state_loaded.connect(func(): place.call(world.tick))
	check_eq(_first_rollback_fault(), -1)
	check_gt(level.hero.position.y, 5.0, "it was carried")


func test_a_fresh_world_carries_on_from_a_file():
	var folder := DirAccess.create_temp("state")
	var path := folder.get_current_dir().path_join("saves/one.fhstate")
	_play(50)
	check_eq(world.save_state_file(path), OK)
	check_eq(DirAccess.get_files_at(path.get_base_dir()), PackedStringArray(["one.fhstate"]))
	var hashes := _play(120)
	level.free()
	await frames(2)
	before_each()
	check_eq(world.load_state_file(path), OK)
	check(not level.coin.visible, "the game hears of it")
	check_eq(_play(120), hashes)


func test_far_colliders_and_the_order_of_near_ones_do_not_matter():
	var places := range(60).map(func(i): return Vector3(1 + i * 0.25, rng.randf_range(-0.4, 0.0), rng.randf() - 0.5))
	var runs := []
	for run in 3:
		level.free()
		await frames(2)
		before_each()
		places.shuffle()
		for place in places + range(run * 500).map(func(i): return Vector3(i, 50, 0)):
			box(place, Vector3.ONE).reparent(level)
		await ticks(run * 5)
		runs.append(_play(200))
	check(runs[0] == runs[1] and runs[0] == runs[2])


func test_signals_fire_again_once_the_future_is_forgotten():
	var jumps := record(level.hero.jumped)
	var start := world.save_state()
	for forget in [false, false, true]:
		world.load_state(start)
		if forget:
			world.forget_future()
		_play(10)
	check_eq(jumps.size(), 2)


func test_a_foreign_state_or_a_bad_path_changes_nothing():
	world.level_name = "cave"
	var saved := world.save_state()
	_play(5)
	world.level_name = "tower"
	var before := world.state_hash()
	expect_error("from another level")
	check_eq(world.load_state(saved), ERR_INVALID_DATA)
	expect_error("cannot read")
	check_eq(world.load_state_file("user://no_such.fhstate"), ERR_FILE_NOT_FOUND)
	check_eq(world.state_hash(), before)

	var folder := DirAccess.create_temp("state")
	folder.make_dir("taken")
	expect_error("cannot write")
	check_eq(world.save_state_file(folder.get_current_dir().path_join("taken")), ERR_FILE_CANT_WRITE)
	check(folder.get_files().is_empty(), "nothing is left behind")


## Steps on inputs that depend on the tick alone, and returns each hash.
func _play(count: int) -> Array:
	var hashes := []
	for i in count:
		level.hero.steer = Vector2.RIGHT
		if world.tick in [2, 180]:
			level.hero.jump()
		world.step()
		hashes.append(world.state_hash())
	return hashes


func _first_rollback_fault() -> int:
	var states := []
	var hashes := []
	for tick in 260:
		states.append(world.save_state())
		hashes += _play(1)
		var from := maxi(0, tick - 4)
		world.load_state(states[from])
		if _play(tick + 1 - from) != hashes.slice(from):
			return tick + 1
	return -1
