extends "../support/case.gd"
## Two gamepads and a keyboard, each with a player of its own.

var players: Array
var jumps: Array


func before_each():
	ground()
	for device in [0, 1, JumpInput.DEVICE_KEYBOARD]:
		var hero = player(Vector3(0, 0, device * 3), {"movement:air_jumps": 9})
		hero.get_node("JumpInput").device = device
		players.append(hero)
		jumps.append(record(hero.jumped))
	await ticks(3)


func counts() -> Array:
	return jumps.map(func(it): return it.size())


func each(property: String) -> Array:
	return players.map(func(hero): return hero.get_indexed(property))


func test_each_device_drives_only_its_own_player():
	input.pad_axis(JOY_AXIS_LEFT_X, 1.0, 1)
	input.pad_button(JOY_BUTTON_A, true, 0)
	input.key(KEY_A)
	await ticks(3)
	check_eq(counts(), [1, 0, 0])
	check_eq(each("steer:x"), [0.0, 1.0, -1.0])


func test_presses_and_releases_of_one_action_overlap():
	input.pad_button(JOY_BUTTON_A, true, 0)
	await ticks(2)
	input.key(KEY_SPACE)
	input.pad_button(JOY_BUTTON_A, true, 1)
	input.pad_button(JOY_BUTTON_A, false, 1)
	await ticks(3)
	check_eq([counts(), each("jump_held")], [[1, 1, 1], [true, false, true]])
	input.key(KEY_SPACE, false)
	await ticks(3)
	check_eq([counts(), each("jump_held")], [[1, 1, 1], [true, false, false]])


func test_the_touch_screen_is_the_keyboards_whatever_the_gamepads_do():
	var controls = add(load("res://addons/foothold/touch_controls.tscn").instantiate())
	input.touch(5, Vector2(600, 20))
	await frames(2)
	input.touch(0, Vector2(200, 500))
	input.drag(0, Vector2(200, 500), Vector2(400, 500))
	input.touch(1, controls.get_node("SafeArea/Jump").get_global_rect().get_center())
	for push in [1.0, -1.0, 0.0]:
		context = str(push)
		input.pad_axis(JOY_AXIS_LEFT_X, push, 1)
		input.pad_button(JOY_BUTTON_A, push > 0, 0)
		await ticks(3)
		check_eq([each("steer:x"), each("jump_held")], [[0.0, push, 1.0], [push > 0, false, true]])
		check(controls.get_node("SafeArea").visible)
	input.touch(0, Vector2(400, 500), false)
	input.touch(1, Vector2.ZERO, false)
	await ticks(2)
	check_eq([counts(), players[2].steer, players[2].jump_held], [[1, 0, 1], Vector2.ZERO, false])
	input.key(KEY_W)
	check(not controls.get_node("SafeArea").visible, "its own player's keys still hide it")


func test_a_scripts_press_is_the_keyboards():
	Input.action_press("move_left")
	Input.action_press("jump")
	await ticks(3)
	check_eq([counts(), each("steer:x")], [[0, 0, 1], [0.0, 0.0, -1.0]])


func test_moves_and_extra_actions_keep_to_their_device():
	InputMap.add_action("fire")
	var trigger := InputEventJoypadMotion.new()
	trigger.axis = JOY_AXIS_TRIGGER_RIGHT
	trigger.axis_value = 1.0
	InputMap.action_add_event("fire", trigger)
	for hero in players:
		add("PlatformerCrouch", {}, hero)
		hero.get_node("JumpInput").extra_actions = ["fire"]
	await ticks(2)
	input.pad_button(JOY_BUTTON_B, true, 0)
	input.pad_axis(JOY_AXIS_TRIGGER_RIGHT, 0.9, 1)
	await ticks(3)
	check_eq(players.map(func(hero): return hero.get_move() != null), [true, false, false])
	check_eq(players.map(func(hero): return hero.is_action_held("fire")), [false, true, false])


func test_rebinding_counts_at_once_and_may_be_for_one_gamepad():
	InputMap.action_erase_events("jump")
	for binding in [[JOY_BUTTON_Y, 0, [1, 1, 0]], [JOY_BUTTON_X, 1, [1, 2, 0]]]:
		var event := InputEventJoypadButton.new()
		event.button_index = binding[0]
		event.device = binding[1]
		InputMap.action_add_event("jump", event)
		for pressed in [true, false]:
			for device in 2:
				input.pad_button(binding[0], pressed, device)
			await ticks(2)
		check_eq(counts(), binding[2])


func test_unplugging_losing_focus_or_changing_device_lets_go():
	var endings := [
		func(): Input.joy_connection_changed.emit(1, false),
		func(): get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT),
		func(): players[1].get_node("JumpInput").device = 2,
	]
	for ending in endings:
		for pressed in [false, true]:
			input.pad_axis(JOY_AXIS_LEFT_X, float(pressed), 1)
			input.pad_button(JOY_BUTTON_A, pressed, 1)
			await ticks(2)
		check_eq([players[1].steer, players[1].jump_held], [Vector2.RIGHT, true])
		ending.call()
		await ticks(2)
		check_eq([players[1].steer, players[1].jump_held], [Vector2.ZERO, false])
	check_eq(counts(), [0, 3, 0])
	expect_error("device must be")
	players[1].get_node("JumpInput").device = 99
	check_eq(players[1].get_node("JumpInput").device, 2)


func test_a_split_screen_gives_each_camera_its_own_players_controls():
	var cameras := players.map(func(hero):
		var view = add("SubViewport", {}, add("SubViewportContainer", {"size": Vector2(1152, 648), "stretch": true}))
		hero.get_node("JumpInput").camera = add("FollowOrbitCamera", {"target": hero}, view)
		return hero.get_node("JumpInput").camera)
	await frames(2)
	input.pad_axis(JOY_AXIS_RIGHT_X, 1.0, 1)
	await frames(36)
	input.pad_axis(JOY_AXIS_RIGHT_X, 0.0, 1)
	input.mouse_button(MOUSE_BUTTON_LEFT)
	input.mouse_move(Vector2(-360, 0))
	input.pad_axis(JOY_AXIS_LEFT_Y, -1.0, 1)
	await ticks(3)
	check_eq(cameras.map(func(camera): return roundi(camera.azimuth_degrees)), [0, -90, 90])
	check_near(players[1].steer, Vector2.RIGHT, 0.001)
