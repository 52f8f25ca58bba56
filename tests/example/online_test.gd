extends "game_case.gd"
## Hosting and joining, on loopback.


func test_hosting_is_on_loopback_and_the_host_plays():
	var options := Options.parse(["--host", "--port=0"])
	check_eq(options.address, "127.0.0.1")
	var game := open_game()
	game.play(options)
	await ticks(5)
	var hero: Node = game.screen.get_node("Online").room.get_local_player()
	check_eq(game.screen.level.views[0].target, hero, "the camera follows")
	input.key(KEY_W)
	await seconds(0.8)
	check_gt(game.screen.level.coins_taken(), 0)
	game.screen.leave()
	await frames(2)
	await press(KEY_ENTER)
	check(game.screen is Session and is_instance_valid(game.screen.level.player), "it can then play alone")


func test_a_client_takes_coins_on_a_headless_server():
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "--quit-after", "20000", "--", "--server"]
	var server := OS.execute_with_pipe(OS.get_executable_path(), arguments + ["--level=ridge", "--port=0"])
	var line := ""
	while not line.begins_with("Hosting") and OS.is_process_running(server.pid):
		line = server.stdio.get_line()
	var game := open_game()
	# A room must have the same path on every peer.
	get_tree().set_multiplayer(SceneMultiplayer.new(), get_path())
	game.play(Options.parse(["--join", "--level=ridge", "--port=" + line.get_slice("port ", 1)]))
	var online: Online = game.screen.get_node("Online")
	var joins := record(online.joined)
	var closings := record(online.closed)
	await _in_real_time(func(): return joins.size() + closings.size() > 0, 1800)
	if check_eq([joins.size(), closings], [1, []], "it joins"):
		input.key(KEY_D)
		await _in_real_time(func(): return not closings.is_empty() or game.screen.level.coins_taken() >= 3, 1800)
		check_eq(closings, [])
		check_eq(game.screen.level.coins_taken(), 3)
	OS.kill(server.pid)
	game.free()
	get_tree().set_multiplayer(null, get_path())


func test_a_client_finishes_the_isles_and_the_host_agrees():
	var host := _machine(["--host", "--port=0"])
	var guest := _machine(["--join", "--port=%d" % host.room.get_port()])
	var joins := record(guest.joined)
	if not check(await _in_real_time(func(): return joins.size() == 1, 600), "it joins"):
		return
	var levels := [host.room.get_parent(), guest.room.get_parent()]
	await ticks(60)
	add(Autopilot.new(), {}, levels[1]).play(levels[1], joins[0][0])
	await until(func(): return levels.all(func(level): return level.is_finished()), Autopilot.MAX_TICKS)
	check(levels[0].is_finished(), "it is at %s" % joins[0][0].position)
	await ticks(30)
	for level in levels:
		check_eq(level.get_node("Enemies").get_child_count(), 0, "beetles left")
		check_eq([level.seconds(), level.coins_taken()], [levels[0].seconds(), levels[0].coins_taken()])
		check_near(level.get_node("Platforms/Crate").position.z, -65.2, 0.4, "the crate")
	check_lt(guest.room.get_correction_count(), 20, "corrections")


## The isles in a world and a MultiplayerAPI of their own.
func _machine(arguments: Array) -> Online:
	var window: SubViewport = add("SubViewport", {"own_world_3d": true})
	get_tree().set_multiplayer(SceneMultiplayer.new(), window.get_path())
	var level: Level = add(Options.load_level("isles"), {}, window)
	var online: Online = add(Online.new(), {}, window)
	online.open(level, Options.parse(arguments + ["--level=isles"]))
	return online


## The server runs by the clock, so this process must not run ahead of it.
func _in_real_time(condition: Callable, most_ticks: int) -> bool:
	var start := Time.get_ticks_usec()
	for tick in most_ticks:
		if condition.call():
			return true
		await ticks()
		OS.delay_usec(maxi(start + tick * 16667 - Time.get_ticks_usec(), 0))
	return false
