extends "../support/case.gd"

var hero
var side
var last_eye: Vector3


func before_each():
	ground(0.0, 300.0)
	hero = player()
	side = add("SideCamera", {"current": true})
	await ticks(3)


## The longest move of the picture's eye from one frame to the next.
func longest_move(count: int) -> float:
	var longest := 0.0
	for i in count:
		var eye: Vector3 = last_eye
		await frames(1)
		last_eye = get_viewport().get_camera_3d().global_position
		longest = maxf(longest, eye.distance_to(last_eye))
	return longest


func zone(from_x: float, to_x: float) -> Area3D:
	return box(Vector3((from_x + to_x) / 2, 2, 0), Vector3(to_x - from_x, 4, 4), Area3D.new())


func test_a_blend_is_smooth_timed_and_ends_on_the_new_view_and_lens():
	var other = add("SideCamera", {"azimuth_degrees": 170.0, "fov": 40.0, "blend_seconds": 0.5})
	var finished := record(other.blend_finished)
	last_eye = side.global_position
	other.blend_in()
	check_lt(await longest_move(1), 0.2)
	check_near(other.fov, 75.0, 0.5)
	check_lt(await longest_move(28), 1.5)
	check(other.is_blending() and finished.is_empty())
	await frames(2)
	check_eq([finished.size(), other.fov], [1, 40.0])
	check_near(other.global_rotation_degrees.y, 170.0)


func test_a_blend_can_be_turned_back_and_can_lose_its_source():
	var plain = add("Camera3D", {"current": true, "position": Vector3(5, 4, 5), "rotation": Vector3(-0.3, 1, 0.2)})
	var other = add("ChaseCamera")
	await frames(1)
	last_eye = plain.position
	other.blend_in()
	check_lt(await longest_move(20), 0.3)
	side.blend_in()
	check_lt(await longest_move(20), 0.3)
	other.blend_in()
	check_lt(await longest_move(70), 0.3)
	side.blend_in()
	await longest_move(10)
	other.free()
	check_lt(await longest_move(60), 0.3)


func test_a_blend_from_orthographic_keeps_the_targets_size():
	side.projection = Camera3D.PROJECTION_ORTHOGONAL
	side.size = 6.0
	await frames(1)
	var before: Vector2 = side.unproject_position(Vector3(2, 1, 0))
	var other = add("SideCamera")
	other.blend_in()
	await frames(1)
	check_near(other.unproject_position(Vector3(2, 1, 0)), before, 1.0)


func test_a_held_key_keeps_its_direction_through_a_blend_and_a_cut():
	var other = add("FollowOrbitCamera", {"azimuth_degrees": 90.0})
	var plain = add("Camera3D", {"rotation_degrees": Vector3(0, 180, 0)})
	input.key(KEY_D)
	await ticks(2)
	for change in [other.blend_in, plain.make_current, other.make_current]:
		change.call()
		await seconds(1.2)
		check_near(hero.steer, Vector2.RIGHT)
	input.key(KEY_D, false)
	await ticks(1)
	input.key(KEY_D)
	await ticks(1)
	check_near(hero.steer, Vector2.UP, 0.001, "a new push is read in the new view")


func test_overlapping_areas_take_over_in_turn_and_hand_back():
	var first = add("SideCamera", {"trigger_area": zone(3, 9), "azimuth_degrees": 60.0})
	var second = add("ChaseCamera", {"trigger_area": zone(7, 13)})
	var seen := [side]
	input.key(KEY_D)
	for i in 200:
		await ticks(1)
		if get_viewport().get_camera_3d() != seen[-1]:
			seen.append(get_viewport().get_camera_3d())
	check_eq(seen, [side, first, second, side])
	check_near(hero.position.z, 0.0)


func test_a_handler_may_free_the_camera_that_has_arrived():
	var other = add("SideCamera", {"blend_seconds": 0.1})
	other.blend_finished.connect(func(): other.queue_free())
	other.blend_in()
	await frames(10)
	check(side.current)


func test_the_fly_camera_takes_off_from_the_view_while_the_character_stands():
	var fly = add("FlyCamera")
	await frames(2)
	fly.make_current()
	await frames(1)
	check(fly.global_transform.is_equal_approx(side.global_transform))
	input.key(KEY_W)
	input.tap(KEY_SPACE)
	await frames(30)
	check_near(fly.position, side.position - side.basis.z * 5.0, 0.01)
	check_near(hero.position, Vector3.ZERO, 0.02)
	input.key(KEY_W, false)
	fly.position = Vector3(1, 2, 3)
	input.key(KEY_E)
	input.mouse_button(MOUSE_BUTTON_RIGHT)
	input.mouse_move(Vector2(-360, 0))
	await frames(6)
	check_near(fly.position, Vector3(1, 3, 3), 0.01)
	check_near(fly.rotation_degrees, Vector3(-10, 90, 0), 0.01)
