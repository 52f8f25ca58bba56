extends "../support/case.gd"

const MIDDLE := Vector2(576, 300)

var hero


func before_each():
	ground(0.0, 300.0)
	hero = player()
	await ticks(3)


func mount(type: String, properties := {}):
	var camera = add(type, properties.merged({"current": true}))
	await frames(2)
	return camera


func drag(by: Vector2):
	input.mouse_button(MOUSE_BUTTON_LEFT, true, MIDDLE)
	input.mouse_move(by, MIDDLE + by)
	input.mouse_button(MOUSE_BUTTON_LEFT, false, MIDDLE + by)
	await frames(2)


func test_a_drag_under_a_held_key_turns_the_walk_only_with_the_follow_orbit():
	for type in ["FollowOrbitCamera", "ChaseCamera"]:
		context = type
		hero.rotation.y = 0.0
		var camera = await mount(type)
		input.key(KEY_W)
		await ticks(5)
		await drag(Vector2(360, 0))
		check_near(camera.azimuth_degrees, -90.0, 0.01)
		check_near(hero.steer, Vector2.RIGHT if type == "FollowOrbitCamera" else Vector2.UP)
		input.key(KEY_W, false)
		await ticks(30)


func test_the_chase_waits_a_second_after_a_drag_and_keeps_its_tilt_and_distance():
	var camera = await mount("ChaseCamera")
	input.mouse_button(MOUSE_BUTTON_WHEEL_DOWN)
	input.mouse_button(MOUSE_BUTTON_RIGHT)
	input.mouse_move(Vector2(200, 80))
	await seconds(2.0)
	input.mouse_button(MOUSE_BUTTON_RIGHT, false)
	await seconds(0.95)
	check_near(camera.azimuth_degrees, -50.0)
	await seconds(4.0)
	check_near(camera.azimuth_degrees, 0.0, 0.1)
	check_near(camera.polar_degrees, 50.0)
	check_near(camera.distance, 6.0 * exp(0.1))


func test_a_stick_built_up_in_a_script_on_each_frame_does_not_spiral():
	await mount("ChaseCamera")
	var hands = hero.get_node("JumpInput")
	for i in 120:
		hands.stick = Vector2.ZERO
		hands.stick.x += 1.0
		await ticks(1)
	check_near(hero.steer, Vector2.RIGHT)


func test_the_right_stick_and_pinch_obey_bounds_and_inversion():
	var camera = await mount("FollowOrbitCamera", {"invert_x": true, "stick_sensitivity": 60.0})
	input.pad_axis(JOY_AXIS_RIGHT_X, 1.0)
	await frames(30)
	check_near(camera.azimuth_degrees, 30.0, 0.01)
	input.pad_axis(JOY_AXIS_RIGHT_Y, 1.0)
	await seconds(2.0)
	check_eq(camera.polar_degrees, camera.min_polar_degrees)
	input.touch(0, Vector2(500, 300))
	input.touch(1, Vector2(600, 300))
	input.drag(1, Vector2(600, 300), Vector2(650, 300))
	await frames(1)
	check_near(camera.distance, 4.0)
	input.drag(1, Vector2(650, 300), Vector2(1100, 300))
	await frames(1)
	check_eq(camera.distance, camera.min_distance)


func test_only_the_current_steerable_camera_is_dragged_and_not_through_the_interface():
	var idle = await mount("FollowOrbitCamera")
	var side = await mount("SideCamera")
	await drag(Vector2(40, 0))
	check_eq([idle.azimuth_degrees, side.azimuth_degrees], [0.0, 0.0])
	idle.make_current()
	add("Panel", {"position": MIDDLE - Vector2(9, 9), "size": Vector2(18, 18)})
	await drag(Vector2(40, 0))
	check_eq(idle.azimuth_degrees, 0.0)


func test_a_drag_turns_alike_however_the_game_is_stretched():
	var camera = await mount("FollowOrbitCamera")
	input.mouse_button(MOUSE_BUTTON_LEFT)
	input.touch(0, MIDDLE)
	for event in [InputEventMouseMotion.new(), InputEventScreenDrag.new()]:
		for stretch in [1.0, 3.0]:
			camera.azimuth_degrees = 0.0
			event.screen_relative = Vector2(100, 0)
			event.relative = event.screen_relative / stretch
			event.position = MIDDLE + event.relative
			get_viewport().push_input(event, true)
			await frames(2)
			check_near(camera.azimuth_degrees, -25.0, 0.01, "%s at %s" % [event.get_class(), stretch])


func test_losing_focus_ends_a_drag():
	var camera = await mount("FollowOrbitCamera")
	input.mouse_button(MOUSE_BUTTON_LEFT)
	get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	input.mouse_move(Vector2(50, 0))
	await frames(1)
	check_eq(camera.azimuth_degrees, 0.0)


func test_orbiting_in_a_corner_never_puts_the_near_plane_in_a_wall():
	var walls := [AABB(Vector3(0.36, 0, -20), Vector3(9, 9, 40)), AABB(Vector3(-20, 0, 1), Vector3(40, 9, 9))]
	walls.append_array([AABB(Vector3(-20, 2, -20), Vector3(40, 9, 40)), AABB(Vector3(-20, -9, -20), Vector3(40, 9, 40))])
	for wall: AABB in walls:
		box(wall.get_center(), wall.size)
	var camera = await mount("FollowOrbitCamera", {"wall_return_seconds": 0.0, "wall_margin": 0.0})
	for lens in [[0.05, 75.0, 70.0, 1.0], [0.5, 110.0, 100.0, 1.0], [0.1, 90.0, 20.0, 2.5]]:
		camera.near = lens[0]
		camera.fov = lens[1]
		camera.polar_degrees = lens[2]
		camera.aim_height = lens[3]
		var inside := []
		for degrees in 360:
			camera.azimuth_degrees = degrees
			await frames(1)
			for corner in [Vector2.ZERO, Vector2(1152, 0), Vector2(0, 648), Vector2(1152, 648)]:
				var point: Vector3 = camera.project_position(corner, camera.near)
				if walls.any(func(wall): return wall.has_point(point)):
					inside.append(degrees)
		check_eq(inside, [], str(lens))


func test_walls_pull_it_in_at_once_but_characters_and_one_ways_do_not():
	var camera = await mount("ChaseCamera", {"polar_degrees": 90.0})
	character(Vector3(0, 0, 2))
	var slab := BoxShape3D.new()
	slab.size = Vector3(4, 4, 0.2)
	add("OneWayShape3D", {"shape": slab}, add("StaticBody3D", {"position": Vector3(0, 2, 3)}))
	await ticks(3)
	check_near(camera.position.z, 6.0)
	var wall := box(Vector3(0, 2, 4.5), Vector3(9, 4, 1))
	await ticks(1)
	check_near(camera.position.z, 3.8)
	wall.free()
	await ticks(2)
	check_between(camera.position.z, 3.85, 4.2)
	await seconds(3.0)
	check_near(camera.position.z, 6.0, 0.01)
