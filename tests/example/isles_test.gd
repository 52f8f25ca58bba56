extends "game_case.gd"
## Sky Isles: its moves, enemies and puzzle, its save game, and two players on one screen.

const PadPilot := preload("pad_pilot.gd")


func test_the_autopilot_finishes_by_every_move():
	var level := open_level("isles")
	var falls := record(level.player.fell_out)
	var poses := record(level.player.pose_changed)
	var seen := {}
	level.world.step_ended.connect(func(_delta): _note(level.player, seen))
	check(await fly(level), "it reaches the goal, and is at %s" % level.player.position)
	check_eq(falls.size(), 0, "falls")
	for pose in [&"hang", &"mantle", &"climb", &"crawl", &"swim", &"swing", &"grind", &"glide"]:
		check([pose] in poses, pose)
	for thing in ["Crate", "Seesaw", "Ice", "Updraft", "Lane", "Planet", "upside down"]:
		check(thing in seen, thing)
	check_eq(level.get_node("Enemies").get_child_count(), 0, "beetles left")
	check_gt(level.coins_taken(), level.coin_count / 2.0, "coins")


func test_a_gamepad_finishes_it_through_every_camera():
	var game := open_game()
	game.play(Options.alone("isles"))
	var level: Level = game.screen.level
	var falls := record(level.player.fell_out)
	add(PadPilot.new(), {"input": input}, level).play(level)
	check(await until(level.is_finished, Autopilot.MAX_TICKS), "it is at %s" % level.player.position)
	await ticks(2)
	check_eq(falls.size(), 0, "falls")
	check(Race.best_run("isles") != null, "the run is kept")


func test_a_beetle_patrols_hurts_and_knocks_back():
	var level := open_level("isles")
	var beetle: Beetle = level.get_node("Enemies/Beetle1")
	var hurt := Hurt.of(level.player)
	for side in [-1, 1]:
		check(await until(func(): return beetle.position.x * side > 2.9), "it goes to each end")
	await seconds(1.0)
	level.player.teleport(beetle.position + Vector3.BACK * 0.6)
	await ticks(3)
	check_eq(hurt.hearts, 2)
	check(level.player.velocity.z > 3.0 and level.player.velocity.y > 3.0, "it is thrown away")
	level.player.teleport(Vector3.ZERO)
	await ticks(2)
	level.player.teleport(beetle.position)
	await ticks(3)
	check_eq(hurt.hearts, 2, "it is safe for a moment")
	for hit in 2:
		level.player.teleport(Vector3.ZERO)
		await seconds(1.6)
		level.player.teleport(beetle.position)
		await ticks(3)
	check_eq(hurt.hearts, 3, "the last heart starts it again")
	check_near(level.player.position, level.player.respawn_position, 0.01)


func test_a_stomp_kills_and_leaves_a_heart_and_all_of_it_rewinds():
	var level := open_level("isles")
	var hurt := Hurt.of(level.player)
	await ticks(2)
	hurt.hearts = 1
	var before := level.world.save_state()
	level.player.teleport(level.get_node("Enemies/Beetle1").position + Vector3.UP * 1.3)
	await seconds(0.4)
	check(not level.has_node("Enemies/Beetle1") and level.world.get_child_count() == 1, "a heart takes its place")
	check_gt(level.player.position.y, 1.5, "it bounces")
	check(await until(func(): return hurt.hearts == 2), "the heart heals")
	level.world.load_state(before)
	check_eq([level.has_node("Enemies/Beetle1"), level.world.get_child_count(), hurt.hearts], [true, 0, 1])


func test_the_wall_needs_the_crate_and_a_lost_crate_comes_back():
	var level := open_level("isles")
	level.player.teleport(Vector3(27, 10, -63))
	level.player.steer = Vector2.UP
	level.player.jump_held = true
	level.player.step_started.connect(func(_delta): level.player.jump())
	check(not await until(func(): return level.player.position.y > 12.0, 200), "no jump gets up")
	var crate: Node3D = level.get_node("Platforms/Crate")
	var home := crate.position
	crate.position.x = 35.0
	await seconds(4.0)
	check_near(crate.position, home, 0.05)


func test_a_fall_on_the_tower_goes_on_from_the_turn_below():
	var level := open_level("isles")
	var hero := level.player
	await ticks(2)
	hero.teleport(level.get_node("Tower/Slab9").global_position)
	await ticks(20)
	var upper: float = hero.lane_offset
	hero.global_position = level.get_node("Tower/Slab1").global_position + Vector3.UP
	await ticks(30)
	check_lt(hero.lane_offset, upper - 25.0)
	hero.teleport(Vector3(8, -10, -190))
	await ticks(20)
	check(hero.lane == null and hero.plane == PlatformerCharacter.PLANE_FREE, "a fall from it frees the player")


func test_a_checkpoint_saves_and_the_menu_continues():
	var game := open_game()
	check(not game.screen.get_node("%Continue").visible, "there is nothing to continue")
	game.play(Options.alone("isles"))
	var level: Level = game.screen.level
	await press(KEY_SPACE)
	level.player.teleport(level.get_node("Enemies/Beetle1").position + Vector3.UP * 1.3)
	await seconds(0.3)
	level.player.teleport(level.get_node("Coins/Coin3").position)
	level.get_node("Platforms/Crate").position.x = 25.0
	Hurt.of(level.player).hearts = 2
	await ticks(3)
	var flag: Vector3 = level.checkpoints()[1].global_position
	level.player.teleport(flag)
	await ticks(3)
	var time := level.seconds()
	game.screen.leave()
	await frames(2)
	await press(KEY_ENTER)
	level = game.screen.level
	check_eq([level.title, level.coins_taken(), Hurt.of(level.player).hearts], ["Sky Isles", 1, 2])
	check(not level.has_node("Enemies/Beetle1") and level.world.get_child_count() == 1, "the beetle is a heart")
	check_near(level.player.position, flag, 0.01)
	check_near(level.get_node("Platforms/Crate").position.x, 25.0, 0.01)
	check_near(level.seconds(), time, 0.15)
	level.player.teleport(level.goal.global_position)
	await seconds(0.2)
	check(level.is_finished() and Race.best_run("isles") == null, "a continued run sets no record")
	check_eq(SaveGame.latest(), "", "a finished level leaves no save")


func test_a_damaged_save_starts_the_level_afresh():
	FileAccess.open(SaveGame.path_of("isles"), FileAccess.WRITE).store_string("not a state")
	expect_error("fhstate")
	var game := open_game()
	await press(KEY_ENTER)
	await press(KEY_SPACE)
	check(game.screen.level.title == "Sky Isles" and game.screen.level.player.position.y > 0.0, "it can be played")


func test_two_players_have_their_own_devices_and_stay_in_the_frame():
	var game := open_game()
	game.play(Options.parse(["--pair", "--level=isles"]))
	var players: Array = game.screen.get_node("Pair").players
	input.key(KEY_A)
	input.pad_axis(JOY_AXIS_LEFT_X, 1.0)
	await seconds(1.0)
	input.key(KEY_A, false)
	input.pad_axis(JOY_AXIS_LEFT_X, 0.0)
	check(players[0].position.x < -3.0 and players[1].position.x > 4.0, "they part")
	check_eq(game.screen.get_node("Hud/%Hearts").get_child_count(), 2)
	add(Autopilot.new(), {}, game.screen.level).play(game.screen.level, players[0])
	var unseen := 0
	while not game.screen.level.is_finished() and game.screen.level.ticks < Autopilot.MAX_TICKS:
		await ticks(10)
		var camera := get_viewport().get_camera_3d()
		# They part further only while the leader is in the air.
		if players[0].position.distance_to(players[1].position) < Pair.MAX_APART:
			unseen += int(not players.all(func(it): return camera.is_position_in_frustum(it.to_global(Vector3.UP))))
	check(game.screen.level.is_finished(), "the first finishes, and is at %s" % players[0].position)
	check_lt(players[1].position.distance_to(players[0].position), 35.0, "the second is brought along")
	check_lt(unseen * 10.0 / game.screen.level.ticks, 0.05, "the share of the time that a wall pulls the view in")


func _note(hero: PlatformerCharacter, seen: Dictionary) -> void:
	for node in hero.get_zones() + [hero.get_floor_body(), hero.lane]:
		if node:
			seen[String(node.name)] = true
	if hero.up_direction.y < -0.9:
		seen["upside down"] = true
