extends "game_case.gd"
## The game as a player meets it, by keyboard, gamepad and touch.


func test_a_keyboard_plays_pauses_restarts_and_leaves():
	var game := open_game()
	await press(KEY_ENTER)
	var level: Level = game.screen.level
	await seconds(0.5)
	check_eq(level.seconds(), 0.0, "the clock waits for the first move")
	input.key(KEY_W)
	await seconds(0.8)
	input.key(KEY_W, false)
	check_gt(level.coins_taken(), 0, "it has run into a coin")
	await press(KEY_ESCAPE)
	var time := level.seconds()
	await frames(10)
	check_eq(level.seconds(), time, "paused")
	var jumps := record(level.player.jumped)
	await press(KEY_SPACE)
	await seconds(0.3)
	check_gt(level.seconds(), time, "Space chooses Resume")
	check_eq(jumps.size(), 0, "and does not jump")
	await press(KEY_SPACE)
	check_eq(jumps.size(), 1, "the next one jumps")
	await press(KEY_R)
	check_eq([game.screen.level.coins_taken(), game.screen.level.ticks], [0, 0], "restarted")
	for code in [KEY_ESCAPE, KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_ENTER]:
		await press(code)
	check(game.screen is Menu and not get_tree().paused, "back at the menu")


func test_a_gamepad_chooses_the_ridge_and_jumps():
	var game := open_game()
	await frames(2)
	for button in [JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A]:
		await _press_pad(button)
	var level: Level = game.screen.level
	check_eq(level.title, "Sunset Ridge")
	input.pad_axis(JOY_AXIS_LEFT_X, 1.0)
	await seconds(0.3)
	await _press_pad(JOY_BUTTON_A)
	check(level.player.position.x > 1.0 and level.player.position.y > 0.2, "it runs and jumps")
	await _press_pad(JOY_BUTTON_START)
	check(get_tree().paused, "Start pauses")


func test_fingers_start_run_jump_and_pause():
	var game := open_game()
	await frames(2)
	await _tap(0, game.screen.get_node("%Ridge").get_global_rect().get_center())
	var level: Level = game.screen.level
	var size := get_tree().root.get_visible_rect().size
	var thumb := Vector2(150, size.y - 150)
	await _tap(0, size / 2)
	input.touch(0, on_screen(thumb))
	input.drag(0, on_screen(thumb), on_screen(thumb + Vector2(120, 0)))
	await seconds(0.3)
	await _tap(1, size - Vector2(120, 120))
	check(level.player.position.x > 1.0 and level.player.position.y > 0.2, "it runs and jumps")
	input.touch(0, on_screen(thumb), false)
	await _tap(0, game.screen.get_node("Hud/%PauseButton").get_global_rect().get_center())
	check(get_tree().paused, "the button pauses")


func test_the_camera_key_goes_through_every_view():
	var game := open_game()
	await press(KEY_ENTER)
	var views: Array = game.screen.level.views
	for view in views.slice(1) + [views[0]]:
		await press(KEY_V)
		check(view.current, view.name)


func test_a_slider_changes_the_next_jump_and_voids_the_record():
	var game := open_game()
	await press(KEY_ENTER)
	await press(KEY_T)
	var level: Level = game.screen.level
	var jumps := record(level.player.jumped)
	game.screen.get_node("Hud/%Tuning/%Rows/JumpHeight").value = 3.5
	await press(KEY_SPACE)
	check_near(jumps[0][0], 3.5, 1e-6)
	check_near(load("res://levels/meadow_movement.tres").jump_height, 2.1, 1e-6, "the level's own is untouched")
	level.player.teleport(level.goal.global_position)
	await ticks(3)
	check(level.is_finished() and Race.best_run("meadow") == null, "no record")
	await press(KEY_R)
	check_near(game.screen.level.player.movement.jump_height, 3.5, 1e-6, "a restart keeps the tuning")
	game.screen.get_node("Hud/%Tuning").reset()
	await press(KEY_R)
	check(game.screen.get_node("Race").counts, "a run counts again after a reset")


func test_the_best_run_is_kept_and_raced():
	Session.has_companion = true
	var game := open_game()
	await press(KEY_ENTER)
	check(await fly(game.screen.level), "the first run")
	var time: float = game.screen.level.seconds()
	check_near(Race.best_run("meadow").duration, time, 1e-6, "is the best")
	check(game.screen.level.has_node("Companion"), "the companion came along")
	var playback := run_game(["--", "--replay=" + Race.best_path("meadow")])
	check_eq(playback[0], 0, playback[1])
	await press(KEY_R)
	var level: Level = game.screen.level
	await press(KEY_SPACE)
	await seconds(time + 0.5)
	check_lt(level.get_node("Ghost").global_position.distance_to(level.goal.global_position), 2.0, "the ghost wins")
	level.player.teleport(level.goal.global_position)
	await seconds(1.5)
	check_near(Race.best_run("meadow").duration, time, 1e-6, "a slower run does not replace it")
	await press(KEY_ENTER)
	check_eq(game.screen.level.title, "Sunset Ridge", "the result leads on")


func test_the_ghost_is_not_drawn_over_the_player():
	DirAccess.copy_absolute("res://replays/meadow.fhreplay", Race.best_path("meadow"))
	var game := open_game()
	await press(KEY_ENTER)
	var fox: MeshInstance3D = game.screen.level.get_node("Ghost").find_children("*", "MeshInstance3D")[0]
	check(not fox.is_visible_in_tree(), "at the start")
	await press(KEY_SPACE)
	await seconds(1.0)
	check(fox.is_visible_in_tree(), "once it has run ahead")


func test_the_tuning_panel_leaves_the_touch_buttons_clear():
	var was := get_tree().root.size
	get_tree().root.size = Vector2i(1600, 720)
	var game := open_game()
	for level_name in Options.LEVELS:
		context = level_name
		game.play(Options.alone(level_name))
		await frames(2)
		await _tap(0, game.screen.get_node("Hud/%TuneButton").get_global_rect().get_center())
		var panel: Control = game.screen.get_node("Hud/%Tuning")
		var buttons: Array = game.screen.find_children("*", "FootholdTouchButton", true, false)
		buttons = buttons.filter(func(button): return button.is_visible_in_tree())
		check(panel.visible and panel.size.y > 180 and not buttons.is_empty(), "both show")
		for button in buttons:
			check(not panel.get_global_rect().intersects(button.get_global_rect()), button.name)
	get_tree().root.size = was


func test_the_menu_names_keys_only_to_those_who_use_them():
	var keys: Control = open_game().screen.get_node("%Keys")
	await _tap(0, get_tree().root.get_visible_rect().size - Vector2(50, 200))
	check(not keys.visible, "after a touch")
	await press(KEY_DOWN)
	check(keys.visible, "after a key")


func test_the_clock_carries():
	check_eq([Hud.clock(0.0), Hud.clock(59.999), Hud.clock(83.25)], ["0:00.00", "1:00.00", "1:23.25"])


func _press_pad(button: JoyButton):
	for pressed in [true, false]:
		input.pad_button(button, pressed)
		await frames(3)


func _tap(finger: int, at: Vector2):
	for pressed in [true, false]:
		input.touch(finger, on_screen(at), pressed)
		await frames(3)
