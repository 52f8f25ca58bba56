extends "../support/case.gd"

var hero
var hands
var jumps: Array


func before_each():
	ground()
	hero = player(Vector3.ZERO, {"movement:air_jumps": 9})
	hands = hero.get_node("JumpInput")
	jumps = record(hero.jumped)
	await ticks(3)


func test_a_tap_between_ticks_jumps_once():
	input.tap(KEY_SPACE)
	await ticks(1)
	check_eq(jumps.size(), 1)
	check(not hero.jump_held)
	await ticks(5)
	check_eq(jumps.size(), 1)


func test_a_press_at_the_start_of_a_tick_is_not_seen_again_on_the_next():
	await get_tree().physics_frame
	input.key(KEY_SPACE)
	await ticks(5)
	check_eq(jumps.size(), 1)


func test_a_held_key_and_its_repeats_count_once():
	input.key(KEY_SPACE)
	for i in 10:
		await ticks(1)
		input.key(KEY_SPACE, true, true)
	check_eq(jumps.size(), 1)
	check(hero.jump_held)
	input.key(KEY_SPACE, false)
	check(not hero.jump_held)


func test_a_press_waits_for_a_step_and_goes_to_the_first_of_several():
	var world = add("PlatformerWorld", {"auto_step": false})
	input.tap(KEY_SPACE)
	await frames(5)
	check_eq(jumps.size(), 0)
	for i in 3:
		world.step()
		check_eq(jumps.size(), 1)
	hands.press()
	hands.stick = Vector2.RIGHT
	world.step()
	check_eq(jumps.size(), 2)
	check_gt(hero.velocity.x, 0.0)


func test_a_trigger_counts_once_however_it_travels():
	var trigger := InputEventJoypadMotion.new()
	trigger.axis = JOY_AXIS_TRIGGER_RIGHT
	trigger.axis_value = 1.0
	InputMap.action_add_event("jump", trigger)
	for value in [0.3, 0.6, 1.0, 0.7, 0.0, 0.9]:
		input.pad_axis(JOY_AXIS_TRIGGER_RIGHT, value)
		await ticks(2)
	check_eq(jumps.size(), 2)


func test_an_action_pressed_by_code_jumps():
	Input.action_press("jump")
	await ticks(3)
	check(hero.jump_held)
	Input.action_release("jump")
	await ticks(1)
	check_eq(jumps.size(), 1)
	check(not hero.jump_held)


func test_a_gamepad_runs_jumps_and_dashes():
	hero.movement.dash_speed = 12.0
	var dashes := record(hero.dashed)
	input.pad_axis(JOY_AXIS_LEFT_X, 0.15, 2)
	await ticks(1)
	check_eq(hero.steer, Vector2.ZERO, "inside the dead zone")
	input.pad_axis(JOY_AXIS_LEFT_X, 0.6, 2)
	input.pad_button(JOY_BUTTON_A, true, 2)
	await ticks(2)
	input.pad_button(JOY_BUTTON_X, true, 2)
	await ticks(2)
	check_near(hero.steer, Vector2(0.5, 0))
	check_eq([jumps.size(), dashes.size()], [1, 1])


func test_the_projects_own_bindings_are_kept_and_missing_ones_come_back():
	InputMap.load_from_project_settings()
	InputMap.add_action("hop")
	hands.jump = "hop"
	hands.move_forward = ""
	await ticks(1)
	check_eq(InputMap.action_get_events("hop"), [])
	check(not InputMap.has_action("jump") and not InputMap.has_action("move_forward"))
	input.key(KEY_LEFT)
	await ticks(1)
	check_eq(hero.steer, Vector2.LEFT)


func test_a_focused_control_owns_space_and_a_text_box_every_key():
	var button = add("Button")
	button.grab_focus()
	input.key(KEY_SPACE)
	input.key(KEY_D)
	await ticks(2)
	check_eq(hero.steer, Vector2.RIGHT)
	add("LineEdit").grab_focus()
	await ticks(2)
	check_eq(hero.steer, Vector2.ZERO)
	check_eq(jumps.size(), 0)


func test_an_event_that_the_game_handles_does_not_jump():
	var script := GDScript.new()
	script.source_code = "extends Node\nfunc _input(_event): get_viewport().set_input_as_handled()"
	script.reload()
	add(script.new())
	input.key(KEY_SPACE)
	await ticks(3)
	check_eq(jumps.size(), 0)


func test_presses_during_a_pause_are_dropped():
	get_tree().paused = true
	await frames(1)
	input.key(KEY_SPACE)
	hands.press()
	get_tree().paused = false
	await ticks(3)
	check_eq(jumps.size(), 0)


func test_losing_focus_lets_everything_go():
	hero.plane = PlatformerCharacter.PLANE_SIDE
	input.key(KEY_SPACE)
	input.key(KEY_S)
	hands.stick = Vector2.RIGHT
	await ticks(1)
	check(hero.jump_held and hero.down_held)
	hands.press()
	get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	await ticks(2)
	check_eq([hero.steer, hero.jump_held, hero.down_held, jumps.size()], [Vector2.ZERO, false, false, 1])


func test_an_idle_or_disabled_input_leaves_the_character_to_scripts():
	hero.steer = Vector2.UP
	hero.jump_held = true
	await ticks(2)
	check_eq([hero.steer, hero.jump_held], [Vector2.UP, true])
	input.key(KEY_D)
	await ticks(1)
	hands.enabled = false
	check_eq(hero.steer, Vector2.ZERO)
	hero.steer = Vector2.DOWN
	input.tap(KEY_SPACE)
	await ticks(2)
	hands.enabled = true
	input.key(KEY_D, false)
	await ticks(2)
	check_eq([hero.steer, jumps.size()], [Vector2.DOWN, 0])


func test_removing_it_lets_go():
	input.key(KEY_D)
	await ticks(1)
	hands.free()
	check_eq(hero.steer, Vector2.ZERO)


func test_the_stick_holds_down_only_on_the_side_plane():
	input.key(KEY_S)
	await ticks(1)
	check(not hero.down_held)
	hero.plane = PlatformerCharacter.PLANE_SIDE
	await ticks(1)
	check(hero.down_held)


func test_down_can_have_an_action_of_its_own():
	hero.plane = PlatformerCharacter.PLANE_SIDE
	hands.down = "crouch"
	input.key(KEY_S)
	await ticks(1)
	check(not hero.down_held)
	input.action("crouch")
	await ticks(1)
	check(hero.down_held)


func test_the_stick_is_read_live_in_a_plain_camera_even_straight_down():
	var camera = add("Camera3D", {"rotation_degrees": Vector3(-90, 90, 0)})
	hands.stick = Vector2.ZERO
	await ticks(1)
	input.key(KEY_W)
	await ticks(1)
	check_near(hero.steer, Vector2.LEFT)
	camera.rotation_degrees = Vector3(-20, 180, 30)
	await ticks(1)
	check_near(hero.steer, Vector2.DOWN)


func test_a_held_diagonal_runs_the_side_plane_at_full_speed_under_an_angled_camera():
	hero.plane = PlatformerCharacter.PLANE_SIDE
	add("SideCamera", {"azimuth_degrees": 30.0})
	input.key(KEY_W)
	await ticks(20)
	check_eq(hero.velocity.x, 0.0)
	input.key(KEY_D)
	await ticks(20)
	check_near(hero.velocity.x, 5.0, 0.01)


func test_a_script_may_define_every_callback():
	var script := GDScript.new()
	script.source_code = "extends JumpInput\n"
	for callback in ["_input", "_unhandled_input", "_process", "_physics_process"]:
		script.source_code += "func %s(_a): stick = stick\n" % callback
	script.reload()
	hands.free()
	add(script.new(), {}, hero)
	input.tap(KEY_SPACE)
	await ticks(2)
	check_eq(jumps.size(), 1)


func test_mistakes_are_named():
	expect_warning("must be a PlatformerCharacter")
	add("JumpInput").press()
	expect_error("stick")
	hands.stick = Vector2(NAN, 1)
	check_eq(hands.stick, Vector2.ZERO)
