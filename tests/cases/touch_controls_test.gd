extends "../support/case.gd"

const SCENE := "res://addons/foothold/touch_controls.tscn"
const THUMB := Vector2(200, 480)
const SKY := Vector2(700, 150)

var hero
var camera
var controls
var jumps: Array


func before_each():
	ground()
	hero = player(Vector3.ZERO, {"movement:air_jumps": 99})
	jumps = record(hero.jumped)
	camera = add("FollowOrbitCamera")
	controls = add(load(SCENE).instantiate(), {"auto_hide": false})
	await ticks(3)


func _exit_tree():
	Input.emulate_mouse_from_touch = true
	Input.emulate_touch_from_mouse = false
	get_tree().root.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	get_tree().root.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP


func part(path: String):
	return controls.get_node("SafeArea/" + path)


func button_centre() -> Vector2:
	return part("Jump/Button").global_position


func push_stick(finger: int, by := Vector2(100, 0)):
	input.touch(finger, THUMB)
	input.drag(finger, THUMB, THUMB + by)


func test_three_fingers_work_at_once_in_any_order():
	for order in ["sjc", "scj", "jsc", "jcs", "csj", "cjs"]:
		context = order
		camera.azimuth_degrees = 0.0
		jumps.clear()
		var starts := {"s": THUMB, "j": button_centre(), "c": SKY}
		for finger in 3:
			input.touch(finger, starts[order[finger]])
		for finger in 3:
			var by: Vector2 = {"s": Vector2(600, 0), "j": Vector2(-300, -300), "c": Vector2(360, 0)}[order[finger]]
			input.drag(finger, starts[order[finger]], starts[order[finger]] + by)
		await ticks(2)
		check_near(camera.azimuth_degrees, -90.0)
		check_eq([camera.polar_degrees, camera.distance, jumps.size(), hero.jump_held], [70.0, 6.0, 1, true])
		check_near(hero.steer, Vector2.DOWN)
		input.release_all()
		await ticks(2)
		check_eq([hero.steer, hero.jump_held], [Vector2.ZERO, false])


func test_a_finger_on_any_touch_button_leaves_the_camera_alone():
	add("TouchScreenButton", {"shape": CircleShape2D.new(), "position": SKY})
	input.touch(0, SKY)
	input.drag(0, SKY, SKY + Vector2(200, 0))
	await frames(1)
	check_eq(camera.azimuth_degrees, 0.0)


func test_one_tap_is_one_press_and_one_drag_one_turn_under_every_emulation():
	for setting in 4:
		Input.emulate_mouse_from_touch = setting & 1
		Input.emulate_touch_from_mouse = setting & 2
		context = "setting %d" % setting
		jumps.clear()
		camera.azimuth_degrees = 0.0
		for pressed in [true, false]:
			input.touch(0, button_centre(), pressed)
			await ticks(3)
			check_eq(jumps.size(), 1, "on the press")
		for pressed in [true, false]:
			input.mouse_button(MOUSE_BUTTON_LEFT, pressed, button_centre())
			await ticks(3)
		check_eq(jumps.size(), 2 if setting & 2 else 1)
		input.touch(0, SKY)
		input.drag(0, SKY, SKY + Vector2(40, 0))
		input.release_all()
		input.mouse_button(MOUSE_BUTTON_LEFT, true, SKY)
		input.mouse_move(Vector2(40, 0), SKY + Vector2(40, 0))
		input.release_all()
		await frames(1)
		check_near(camera.azimuth_degrees, -20.0)


func cancel_touches():
	for finger in 2:
		var event := InputEventScreenTouch.new()
		event.index = finger
		event.canceled = true
		input.send(event)


func test_nothing_stays_held_after_an_interruption():
	var interruptions := {
		"focus": get_tree().root.propagate_notification.bind(NOTIFICATION_APPLICATION_FOCUS_OUT),
		"cancel": cancel_touches,
		"pause": get_tree().set_pause.bind(true),
		"hide": controls.hide,
		"remove": remove_child.bind(controls),
	}
	for cause in interruptions:
		context = cause
		push_stick(0)
		input.touch(1, button_centre())
		await ticks(2)
		check(hero.jump_held and hero.steer == Vector2.RIGHT)
		interruptions[cause].call()
		check(not Input.is_action_pressed("jump") and not Input.is_action_pressed("move_right"))
		check(not part("Jump/Button").is_pressed())
		get_tree().paused = false
		controls.show()
		if not controls.is_inside_tree():
			add(controls)
		await ticks(2)
		check_eq([hero.steer, hero.jump_held], [Vector2.ZERO, false])
		input.release_all()


func test_the_stick_has_one_dead_zone_and_can_be_fixed():
	push_stick(0, Vector2(0, -11))
	await ticks(1)
	check_eq(hero.steer, Vector2.ZERO)
	input.drag(0, THUMB, THUMB + Vector2(0, -46))
	await ticks(1)
	check_near(hero.steer, Vector2(0, -0.5))
	input.release_all()
	var stick = part("Stick")
	stick.floating = false
	input.touch(0, stick.get_global_transform() * stick.get_rest_position() + Vector2(-80, 0))
	await ticks(1)
	check_near(hero.steer, Vector2.LEFT)
	input.touch(1, Vector2(450, 300))
	input.drag(1, Vector2(450, 300), Vector2(490, 300))
	await frames(1)
	check_near(camera.azimuth_degrees, -10.0, 0.001, "the rest of its rectangle is the camera's")


func test_they_show_for_touch_and_hide_for_keys_and_gamepads():
	controls.auto_hide = true
	check(not part("Jump").is_visible_in_tree())
	for other in [input.tap.bind(KEY_D), input.pad_button.bind(JOY_BUTTON_Y), input.pad_axis.bind(JOY_AXIS_LEFT_X, 0.9)]:
		input.touch(0, SKY)
		input.pad_axis(JOY_AXIS_LEFT_X, 0.1)
		input.tap(KEY_VOLUMEUP)
		check(part("Jump").is_visible_in_tree())
		other.call()
		check(not part("Jump").is_visible_in_tree())
		input.release_all()


func test_a_cutout_insets_them_under_any_stretch_mode_and_rotation():
	var window := get_tree().root
	window.content_scale_size = Vector2i(1152, 648)
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_EXPAND
	window.size = Vector2i(2400, 1080)
	controls.safe_area_override = Rect2(120, 0, 2280, 1080)
	for mode in [Window.CONTENT_SCALE_MODE_CANVAS_ITEMS, Window.CONTENT_SCALE_MODE_VIEWPORT]:
		window.content_scale_mode = mode
		await frames(1)
		check_near(part("").get_global_rect().position, Vector2(72, 0))
		check_near(part("").get_global_rect().end, Vector2(1440, 648))
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP
	await frames(1)
	check_near(part("").get_global_rect().position, Vector2.ZERO, 0.001, "the cutout is in the black bar")
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	window.size = Vector2i(1080, 2400)
	controls.safe_area_override = Rect2(0, 120, 1080, 2200)
	check_near(part("").get_global_rect().position, Vector2(0, 120))
	check_near(part("").get_global_rect().end, Vector2(1080, 2320), 0.01)
	check(not part("Stick").get_global_rect().intersects(part("Jump").get_global_rect()))


func test_they_work_with_no_jump_input():
	hero.free()
	controls.free()
	InputMap.load_from_project_settings()
	controls = add(load(SCENE).instantiate(), {"auto_hide": false})
	push_stick(0)
	input.touch(1, button_centre())
	check(Input.is_action_pressed("jump") and Input.is_action_pressed("move_right"))


func test_a_theme_reaches_the_parts():
	var style := StyleBoxFlat.new()
	var theme := Theme.new()
	theme.set_stylebox("knob", "FootholdTouchStick", style)
	check(not part("Stick").has_theme_stylebox("knob"))
	controls.theme = theme
	await frames(1)
	check_eq(part("Stick").get_theme_stylebox("knob"), style)


func test_each_action_of_a_move_gets_one_button_that_works():
	var buttons := func(): return part("").get_children().filter(func(it): return it is FootholdTouchButton and it.visible)
	var moves := ["Glide", "Slide", "Crouch", "Sprint"].map(func(it): return add("Platformer" + it, {}, hero))
	await until(func(): return buttons.call().size() > 1)
	check_eq(buttons.call().map(func(it): return it.text), ["Jump", "Crouch", "Sprint"])
	for button: Control in buttons.call():
		check(get_viewport().get_visible_rect().encloses(button.get_global_rect()), "it is on the screen")
		check_eq(buttons.call().filter(func(it): return it.get_rect().intersects(button.get_rect())), [button])
	input.touch(0, part("Sprint/Button").global_position)
	await ticks(3)
	check_eq(hero.get_move(), moves[3])
	moves[3].enabled = false
	check(await until(func(): return buttons.call().size() == 2), "a disabled move has none")
	check(not Input.is_action_pressed("sprint"))
	controls.move_buttons = false
	check_eq(buttons.call().size(), 1)
