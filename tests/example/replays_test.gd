extends "game_case.gd"
## The replays that come with the game. `cargo xtask record replays` writes them again.

const STALE := "if movement or a level was changed on purpose, run `cargo xtask record replays`:\n"


func test_the_addons_command_passes_every_level_with_rollback():
	var result := run_game(["-s", "addons/foothold/check_replays.gd", "--", "res://replays", "--rollback"])
	check_eq(result[0], 0, STALE + result[1])
	for level_name in Options.LEVELS:
		check(level_name + ".fhreplay" in result[1], level_name + " was checked")


func test_the_game_plays_a_replay_and_prints_its_hash():
	for level_name in Options.LEVELS:
		var level := open_level(level_name)
		var viewer = add("ReplayPlayer", {"replay": load("res://replays/%s.fhreplay" % level_name)}, level)
		viewer.play()
		viewer.seek(viewer.replay.tick_count)
		var state := String.num_uint64(level.world.state_hash(), 16)
		level.free()
		var result := run_game(["--", "--replay=" + level_name])
		check_eq(result[0], 0, STALE + result[1])
		check(state in result[1] and not "ERROR" in result[1] and not "WARNING" in result[1], result[1])


func test_a_run_with_other_movement_is_a_difference():
	var level := open_level("ridge")
	level.player.movement = level.player.movement.duplicate()
	level.player.movement.speed = 9.0
	var result := run_game(["--", "--replay=" + await _record_a_second(level)])
	check(result[0] == 1 and "first differs at tick" in result[1], result[1])


func test_a_run_that_stops_short_fails():
	var result := run_game(["--", "--replay=" + await _record_a_second(open_level("ridge"))])
	check(result[0] == 1 and "does not reach the goal" in result[1], result[1])


func test_bad_options_are_named():
	for argument in ["--level=moon", "--port=65536", "--port=x", "--replay=", "--hots"]:
		check(argument in Options.parse([argument]).problem, argument)
	check_eq(run_game(["--", "--hots"])[0], 2)
	check_eq(run_game(["--", "--replay=missing.fhreplay"])[0], 1)


func _record_a_second(level: Level) -> String:
	var recorder = add("ReplayRecorder", {}, level)
	recorder.owner = level
	recorder.start()
	level.player.steer = Vector2.RIGHT
	await seconds(1.0)
	var path := folder.get_current_dir().path_join("short.fhreplay")
	recorder.stop().save(path)
	return path
