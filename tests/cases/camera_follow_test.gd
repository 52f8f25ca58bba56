extends "../support/case.gd"

var hero


func before_each():
	ground(0.0, 600.0)
	hero = player()
	await ticks(3)


func aim_of(camera) -> Vector3:
	return camera.global_position - camera.global_basis.z * camera.distance


## Frames come 60 a second here, so another rate is had by changing how long a second is.
func set_rates(frame_rate: int, tick_rate: int):
	Engine.time_scale = 60.0 / frame_rate
	Engine.physics_ticks_per_second = roundi(tick_rate * Engine.time_scale)


## The most that the drawn character slips back and forth in the frame over a steady run.
func judder(camera, frame_rate: int) -> float:
	await frames(frame_rate * 2)
	var offsets := []
	for i in frame_rate / 2:
		await frames(1)
		offsets.append(camera.global_position.x - hero.get_global_transform_interpolated().origin.x)
	return offsets.max() - offsets.min()


func test_no_judder_at_any_rates():
	var lift := box(Vector3(0, 5, 20), Vector3(400, 1, 4), AnimatableBody3D.new())
	lift.sync_to_physics = false
	get_tree().physics_frame.connect(func(): lift.position.x += 2.0 * get_physics_process_delta_time())
	var camera = add("SideCamera")
	hero.steer = Vector2.RIGHT
	frame_limit = 100000
	for rates in [[30, 11], [60, 11], [220, 11], [30, 60], [144, 60], [240, 60], [30, 120], [144, 120], [240, 120]]:
		set_rates(rates[0], rates[1])
		for variant in 8:
			context = "%s, variant %d" % [rates, variant]
			get_tree().physics_interpolation = variant & 1
			camera.damping = 0.15 if variant & 2 else 0.0
			lift.position.x = 0.0
			hero.teleport(Vector3(0, 5.5, 20) if variant & 4 else Vector3.ZERO)
			check_lt(await judder(camera, rates[0]), 0.001)
			check_gt(hero.position.x, 15.0 if variant & 4 else 10.0, "it ran")


func test_the_chase_camera_does_not_judder_either():
	var camera = add("ChaseCamera", {"turn_rate": 10.0, "damping": 0.15})
	hero.steer = Vector2.RIGHT
	set_rates(220, 11)
	for interpolated in [false, true]:
		get_tree().physics_interpolation = interpolated
		check_lt(await judder(camera, 220), 0.001)


func test_a_camera_under_the_character_does_not_judder_or_turn_with_it():
	get_tree().physics_interpolation = true
	set_rates(60, 11)
	var camera = add("SideCamera", {}, hero)
	hero.steer = Vector2.RIGHT
	check_lt(await judder(camera, 60), 0.001)
	check_near(camera.global_basis.x, Vector3.RIGHT)


func test_a_damped_camera_keeps_pace_with_a_node_that_moves_on_every_frame():
	set_rates(60, 11)
	hero = add("Node3D")
	get_tree().process_frame.connect(func(): hero.position.x += 0.1)
	check_lt(await judder(add("SideCamera", {"target": hero, "damping": 0.15}), 60), 0.001)


func test_it_cuts_on_a_teleport_from_a_frame_or_a_tick():
	get_tree().physics_interpolation = true
	var camera = add("SideCamera", {"damping": 1.0})
	for moment in [get_tree().process_frame, get_tree().physics_frame]:
		await frames(3)
		await moment
		var there = hero.position + Vector3(50, 0, 0)
		hero.teleport(there)
		await frames(1)
		check_near(aim_of(camera), there + Vector3.UP, 0.02)


func test_it_waits_for_a_lost_target_and_finds_the_next_player():
	var camera = add("ChaseCamera")
	await frames(2)
	check_eq(camera.target, hero)
	var before: Transform3D = camera.global_transform
	hero.free()
	await frames(3)
	check_eq(camera.global_transform, before)
	var remote = player(Vector3(-30, 0, 0))
	remote.get_node("JumpInput").enabled = false
	player(Vector3(30, 0, 0))
	await frames(2)
	check_near(aim_of(camera).x, 30.0)


func test_stairs_are_smoothed_with_and_without_interpolation():
	for i in 8:
		box(Vector3(22 + i * 0.6, 0.15 + i * 0.3, 0), Vector3(40, 0.3, 4))
	var camera = add("SideCamera")
	set_rates(240, 60)
	for interpolated in [false, true]:
		context = "interpolated %s" % interpolated
		get_tree().physics_interpolation = interpolated
		hero.teleport(Vector3.ZERO)
		hero.steer = Vector2.RIGHT
		await frames(8)
		var rises := []
		for i in 480:
			var height: float = camera.position.y
			await frames(1)
			rises.append(camera.position.y - height)
		check_near(aim_of(camera).y, 3.4, 0.03)
		check_lt(rises.max(), 0.025 if interpolated else 0.1, "the biggest rise")
		check_gt(rises.min(), -0.001, "the biggest dip")


func test_the_height_is_held_through_a_jump_and_its_interpolated_landing():
	get_tree().physics_interpolation = true
	set_rates(240, 60)
	var camera = add("SideCamera", {"hold_height": true})
	await frames(20)
	var height: float = camera.position.y
	var landings := record(hero.landed)
	var worst := 0.0
	hero.jump()
	for i in 300:
		await frames(1)
		worst = maxf(worst, absf(camera.position.y - height))
	check_eq(landings.size(), 1)
	check_lt(worst, 0.002)


func test_the_frame_stops_at_the_limits_in_both_projections():
	var camera = add("SideCamera", {"use_limits": true, "limits": Rect2(-2, -1, 100, 50), "size": 10.0})
	for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection
		await frames(2)
		var corner := Vector2(0, 648)
		var seen = Plane.PLANE_XY.intersects_ray(camera.project_ray_origin(corner), camera.project_ray_normal(corner))
		check_near(seen, Vector3(-2, -1, 0), 0.01)


func test_a_pixel_perfect_view_stands_on_the_grid_and_gives_its_size_back():
	var settings := {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 10.0, "polar_degrees": 90.0}
	var camera = add("SideCamera", settings.merged({"pixel_perfect": true, "damping": 0.2}))
	hero.steer = Vector2(0.37, 0)
	camera.shake(0.3, 1.0)
	for i in 40:
		await frames(1)
		var pixel: Vector2 = camera.unproject_position(Vector3.ZERO)
		check_near(pixel, pixel.snappedf(4.0), 0.01)
	check_near(camera.size, 10.125)
	camera.pixel_perfect = false
	await frames(1)
	check_eq(camera.size, 10.0)


func test_a_shake_moves_the_picture_and_ends_where_it_began():
	var camera = add("ChaseCamera")
	await frames(2)
	var before: Transform3D = camera.global_transform
	camera.shake(0.3, 0.5)
	await frames(2)
	check_gt(camera.unproject_position(Vector3.UP).distance_to(Vector2(576, 324)), 5.0)
	await frames(30)
	check(camera.global_transform.is_equal_approx(before))


func test_bad_values_are_refused_or_clamped():
	var camera = add("SideCamera")
	for property in ["damping", "distance", "dead_zone", "shake's strength"]:
		expect_error(property)
	camera.damping = -1.0
	camera.distance = NAN
	camera.dead_zone = Vector2(INF, -1)
	camera.shake(NAN, 1.0)
	await frames(2)
	check_eq([camera.damping, camera.distance, camera.dead_zone], [0.0, 9.0, Vector2.ZERO])
	check(camera.global_transform.is_finite())


func test_a_duplicate_follows_once_and_a_script_may_define_process():
	var script := GDScript.new()
	script.source_code = "extends SideCamera\nfunc _process(_delta): distance = 4.0\n"
	script.source_code += "func _notification(what): if what >= NOTIFICATION_ENTER_TREE: damping = 0.0"
	script.reload()
	var copy = add(add(script.new()).duplicate())
	hero.teleport(Vector3(9, 0, 0))
	await frames(2)
	check_near(aim_of(copy), Vector3(9, 1, 0), 0.02)
	check_eq(copy.get_child_count(true), 1)
