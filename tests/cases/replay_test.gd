extends "../support/case.gd"

const Level := preload("../net/level.gd")
const LEVEL := "res://net/level.tscn"
const CHANGED_LEVEL := "res://net/changed_level.tscn"
const TICKS := 150

var level: Level
var folder := DirAccess.create_temp("replays")
## The hash and the hero's position at each tick of the recorded run.
var hashes := []
var trail := []


func test_a_run_played_with_keys_plays_back_in_a_fresh_level():
	var path := _path("runs/best.fhreplay")
	var recorded := await _record()
	recorded.note = "Zoë 🏁"
	check_eq(recorded.save(path), OK)
	var replay := PlatformerReplay.open(path)
	check_eq([replay.tick_count, replay.scene_path, replay.note], [TICKS, LEVEL, "Zoë 🏁"])
	check_near(replay.duration, 2.5)

	var playback := await _player(replay)
	var jumps := record(level.hero.jumped)
	var finishes := record(playback.finished)
	check_eq(playback.play(), OK)
	input.key(KEY_A, true)
	input.tap(KEY_SPACE)
	await ticks(TICKS)
	check_eq([playback.first_difference, playback.tick, level.world.state_hash()], [-1, TICKS, hashes[-1]])
	check_eq([jumps.size(), finishes.size(), playback.is_playing(), level.coin.visible], [1, 1, false, false])
	input.key(KEY_A, false)
	await ticks(90)
	check_eq(level.hero.velocity, Vector3.ZERO, "nothing is left held")


func test_playback_names_the_first_tick_that_differs():
	var playback := await _player(await _record(), CHANGED_LEVEL)
	var reports := record(playback.diverged)
	playback.play()
	var first := -1
	for tick in range(1, TICKS + 1):
		await ticks(1)
		first = tick if first < 0 and level.world.state_hash() != hashes[tick] else first
	check_gt(first, 60)
	check_eq([reports, playback.first_difference], [[[first]], first])


func test_seeking_pausing_and_speed():
	var playback := await _player(await _record())
	var jumps := record(level.hero.jumped)
	playback.paused = true
	for tick in [140, 10, 121, 0, 60]:
		check_eq(playback.seek(tick), OK)
		await ticks(2)
		check_eq([playback.tick, level.world.state_hash(), level.coin.visible], [tick, hashes[tick], tick < 30])
		check_eq(level.hero.position, trail[tick])
	check(jumps.is_empty(), "a seek is silent")
	playback.paused = false
	for speed in [0.5, 4.0]:
		var from := playback.tick
		playback.speed = speed
		await ticks(10)
		check_eq(playback.tick - from, int(speed * 10))
	check_eq(playback.first_difference, -1)


func test_slow_motion_and_a_stop_inside_a_step_are_recorded():
	await _open(LEVEL)
	var recorder: ReplayRecorder = add("ReplayRecorder", {"autostart": true}, level)
	var kept := []
	level.world.step_ended.connect(func(_delta): kept.append(null if level.coin.visible else recorder.stop()))
	level.hero.steer = Vector2.RIGHT
	await ticks(10)
	Engine.time_scale = 0.5
	await until(func(): return kept[-1] != null)
	Engine.time_scale = 1.0
	check_eq(kept[-1].tick_count, kept.size())
	var playback := await _player(kept[-1])
	playback.play()
	await playback.finished
	check_eq([playback.first_difference, level.coin.visible], [-1, false])


func test_scripted_jumps_are_played_as_recorded():
	await _open(LEVEL)
	var prop: Node3D = add("Node3D", {}, level)
	var hop: ScriptedJump = add("ScriptedJump", {}, prop)
	var recorder: ReplayRecorder = add("ReplayRecorder", {"autostart": true}, level)
	await ticks(20)
	hop.request()
	await ticks(20)
	var height := prop.position.y
	var playback: ReplayPlayer = add("ReplayPlayer", {"replay": recorder.stop()}, level)
	playback.play()
	await ticks(5)
	hop.request()
	await playback.finished
	check_gt(height, 1.0)
	check_eq([playback.first_difference, prop.position.y], [-1, height])


func test_a_ghost_follows_the_trail_and_touches_nothing():
	var replay := await _record()
	await _open(LEVEL)
	var start := level.world.save_state()
	var ghost: ReplayGhost = add("ReplayGhost")
	var body: PlatformerCharacter = add(preload("../net/player.tscn").instantiate(), {}, ghost)
	var poses := record(body.pose_changed)
	var finishes := record(ghost.finished)
	check(not ghost.visible)
	check_eq(level.world.save_state(), start, "it is no part of the state")
	ghost.replay = replay
	for tick in range(1, TICKS + 1):
		await ticks(1)
		check_near(body.global_position, trail[tick])
		check_eq(body.get_pose(), ghost.get_pose())
	check(ghost.visible and [&"run_jump"] in poses and finishes.size() == 1)
	check(not body.get_node("JumpInput").enabled and body.collision_layer == 0)
	check_near(level.hero.position, Vector3.ZERO, 0.02)

	ghost.play()
	ghost.seek(50)
	var saved := level.world.save_state()
	await ticks(30)
	level.world.load_state(saved)
	await ticks(1)
	check_near(ghost.position, trail[51], 0.001, "it rewinds with the world")


func test_it_is_a_resource():
	var replay := await _record()
	replay.save(_path("run.fhreplay"))
	ResourceSaver.save(replay, _path("run.tres"))
	for copy in [load(_path("run.fhreplay")), load(_path("run.tres")), replay.duplicate()]:
		check_eq(copy.to_bytes(), replay.to_bytes())


func test_mistakes_are_named_and_leave_the_world_running():
	var replay := await _record()
	expect_error("damaged")
	check_eq(PlatformerReplay.from_bytes(replay.to_bytes().slice(0, 100)), null)
	expect_error("not a Foothold replay")
	check_eq(PlatformerReplay.open(LEVEL), null)
	var playback := await _player(PlatformerReplay.new())
	expect_error("empty")
	check_eq(playback.play(), ERR_UNCONFIGURED)

	playback.replay = replay
	var stranger: Node = character(Vector3.LEFT * 5)
	expect_error("from another world")
	check_eq(playback.play(), ERR_INVALID_DATA)
	var tick := level.world.tick
	await ticks(3)
	check_eq(level.world.tick, tick + 3)

	stranger.free()
	playback.play()
	expect_error("another replay or room")
	check_eq(add("ReplayPlayer", {"replay": replay}).play(), ERR_BUSY)
	expect_error("inside a step")
	level.hero.jumped.connect(func(_height, _duration): check_eq(playback.seek(0), ERR_BUSY))
	level.hero.landed.connect(func(_speed): playback.free(), CONNECT_ONE_SHOT)
	await ticks(TICKS + 60)
	check(not is_instance_valid(playback) and level.hero.steer == Vector2.ZERO)


func test_the_command_checks_a_folder():
	check("no .fhreplay file" in _check([], 1))
	(await _record()).save(_path("world 1/first.FHREPLAY"))
	check("1 passed, 0 failed" in _check(["--rollback"], 0))
	FileAccess.open(_path("cut.fhreplay"), FileAccess.WRITE).store_string("FHRP")
	var output := _check(["--scene", CHANGED_LEVEL], 1)
	check("first differs at tick" in output and "0 passed, 2 failed" in output, output)


func _check(options: Array, status: int) -> String:
	var arguments := ["--headless", "--fixed-fps", "60", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["-s", "addons/foothold/check_replays.gd", "--", _path("")] + options
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), status, output[0] if output else "")
	return output[0]


func _path(file: String) -> String:
	return folder.get_current_dir().path_join(file)


func _open(scene: String) -> void:
	if level:
		level.queue_free()
	await frames(2)
	level = add(load(scene).instantiate())


## Runs through the coin and over the spring, and jumps once.
func _record() -> PlatformerReplay:
	await _open(LEVEL)
	await ticks(7)
	var recorder: ReplayRecorder = add("ReplayRecorder", {}, level)
	recorder.start()
	for tick in TICKS + 1:
		hashes.append(level.world.state_hash())
		trail.append(level.hero.position)
		if tick == 0:
			level.hero.get_node("JumpInput").stick = Vector2.RIGHT
		if tick == 5:
			input.tap(KEY_SPACE)
		if tick < TICKS:
			await ticks(1)
	return recorder.stop()


func _player(replay: PlatformerReplay, scene := LEVEL) -> ReplayPlayer:
	await _open(scene)
	return add("ReplayPlayer", {"replay": replay}, level)
