extends "../support/case.gd"
## The stick and the cameras on planets, on ceilings and on lanes.

const SIDE := PlatformerCharacter.PLANE_SIDE
## Frames and ticks a second.
const RATES := [[60, 60], [144, 60], [30, 60], [60, 20]]


func test_a_held_stick_runs_a_great_circle_under_each_camera():
	_planet(4.0)
	for type in ["ChaseCamera", "FollowOrbitCamera", "SideCamera", "Camera3D"]:
		context = type
		var hero = player(_any_way() * 4.0, {"use_gravity_areas": true})
		var camera = add(type, {"current": true})
		await ticks(10)
		hero.get_node("JumpInput").stick = Vector2.from_angle(rng.randf() * TAU)
		await ticks(40)
		var start: Vector3 = hero.position
		var axis: Vector3 = start.cross(hero.velocity).normalized()
		var strayed := 0.0
		for tick in 302:
			await ticks()
			strayed = maxf(strayed, absf(hero.position.dot(axis)))
		check_lt(strayed, 0.05)
		check_near(hero.position, start, 0.3, "a lap")
		camera.free()
		hero.free()


func test_the_picture_is_steady_round_a_planet_at_any_rates():
	_planet(6.0)
	var hero = player(Vector3.UP * 6.0, {"use_gravity_areas": true})
	var cameras := ["ChaseCamera", "FollowOrbitCamera", "SideCamera"].map(add)
	hero.get_node("JumpInput").stick = Vector2.UP
	await seconds(5.0)
	await _check_steady(hero, cameras, 0.002)


func test_the_picture_is_steady_round_a_tower_at_any_rates():
	ground()
	var hero = player(Vector3(0, 0, 6), {"plane": SIDE, "lane": _ring(6.0, 8, true)})
	var camera = add("SideCamera", {"current": true})
	hero.get_node("JumpInput").stick = Vector2.RIGHT
	await seconds(1.0)
	await _check_steady(hero, [camera], 0.002)
	check_near(camera.global_basis.x, hero.velocity.normalized(), 0.03, "forward is to the right")


func test_a_lane_of_straight_pieces_turns_the_view_evenly():
	ground()
	var hero = player(Vector3(0, 0, 8), {"plane": SIDE, "lane": _ring(8.0, 60, false)})
	var camera = add("SideCamera", {"current": true})
	hero.get_node("JumpInput").stick = Vector2.RIGHT
	await seconds(1.0)
	var turns := []
	for tick in 60:
		var before: Vector3 = camera.global_basis.x
		await frames()
		turns.append(before.angle_to(camera.global_basis.x))
	check_lt(turns.max(), turns.min() * 1.6)


func test_a_side_camera_is_square_to_a_lane_from_the_first_frame_and_after_a_teleport():
	ground()
	var lane := _ring(8.0, 8, true)
	var hero = player(Vector3(0, 0, -8), {"plane": SIDE, "lane": lane})
	var camera = add("SideCamera", {"current": true})
	for place in [Vector3(0, 0, -8), Vector3(8, 0, 0), Vector3(0, 0, 8)]:
		hero.teleport(place)
		for frame in 3:
			await frames()
			check_near(camera.global_basis.x, Vector3.UP.cross(place / 8), 0.01)


func test_a_side_camera_is_square_to_the_lane_of_a_ghost():
	ground()
	var settings := {"plane": SIDE, "lane": _ring(8.0, 8, true)}
	var hero = character(Vector3(0, 0, 8), settings)
	var recorder = add("ReplayRecorder", {"character": hero})
	await ticks(2)
	recorder.start()
	hero.steer = Vector2.RIGHT
	await ticks(120)
	var ghost = add("ReplayGhost", {"replay": recorder.stop()})
	add("PlatformerCharacter", settings, ghost)
	var camera = add("SideCamera", {"target": ghost})
	await ticks(100)
	check_gt(ghost.position.x, 4.0)
	check_near(camera.global_basis.x, Vector3.UP.cross(ghost.position / 8), 0.02)


func test_a_camera_starts_upright_under_a_planet():
	_planet(6.0)
	var hero = player(Vector3.DOWN * 6.0, {"use_gravity_areas": true})
	var camera = add("FollowOrbitCamera", {"polar_degrees": 90.0})
	await ticks(3)
	check_near(camera.global_basis.y, Vector3.DOWN, 0.01)
	hero.teleport(Vector3.RIGHT * 6.0)
	await ticks(3)
	check_near(camera.global_basis.y, Vector3.RIGHT, 0.01)


func test_a_held_stick_runs_straight_on_and_no_camera_spins_when_gravity_turns_over():
	ground()
	ground(5.0)
	for type in ["ChaseCamera", "FollowOrbitCamera", "SideCamera"]:
		for interpolated in [false, true]:
			context = "%s, %s" % [type, interpolated]
			get_tree().physics_interpolation = interpolated
			var is_side: bool = type == "SideCamera"
			var hero = player(Vector3.ZERO, {"plane": SIDE} if is_side else {})
			var camera = add(type, {"current": true, "polar_degrees": 90.0})
			hero.get_node("JumpInput").stick = Vector2.RIGHT if is_side else Vector2(0.6, -0.8)
			await seconds(3.0)
			var way: Vector3 = hero.velocity
			var back: Vector3 = camera.global_basis.z
			hero.up_direction = Vector3.DOWN
			var spin := 0.0
			for frame in 120:
				await frames()
				spin = maxf(spin, back.angle_to(camera.global_basis.z))
			check_lt(spin, 0.02)
			check_near(hero.velocity, way, 0.02)
			check_near(camera.global_basis.y, Vector3.UP if is_side else Vector3.DOWN, 0.01)
			camera.free()
			hero.free()


func test_the_view_rolls_the_way_that_the_body_swings():
	for turn in 16:
		context = "turn %d" % turn
		get_tree().physics_interpolation = turn % 2 == 1
		var hero = character(Vector3.ZERO, {"up_direction": _any_way() if turn > 3 else Vector3.UP})
		var camera = add("ChaseCamera", {"target": hero})
		hero.steer_direction = _any_way()
		await seconds(2.0)
		hero.up_direction *= -1
		var lean := 0.0
		for frame in 60:
			await frames()
			lean = maxf(lean, camera.global_basis.y.angle_to(hero.global_basis.y))
		check_lt(lean, PI / 2, "it is never seen upside down")
		camera.free()
		hero.free()


func test_a_side_camera_goes_round_sharp_corners_with_no_jerk():
	ground()
	var hero = player(Vector3(3, 0, 3), {"plane": SIDE, "lane": _ring(6.0, 4, false)})
	var camera = add("SideCamera", {"current": true})
	await ticks(2)
	hero.get_node("JumpInput").stick = Vector2.RIGHT
	var turns := []
	for frame in 408:
		var before: Vector3 = camera.global_basis.x
		await frames()
		turns.append(before.signed_angle_to(camera.global_basis.x, Vector3.UP))
	check_between(turns.min(), -1e-4, 1e-3)
	check_lt(turns.max(), 0.14)
	check_near(turns.reduce(func(sum, it): return sum + it), TAU, 0.02, "a lap")


func test_a_held_stick_runs_on_onto_a_lane_that_points_the_other_way_and_off_it():
	ground()
	var curve := Curve3D.new()
	curve.add_point(Vector3(40, 0, 0))
	curve.add_point(Vector3(-40, 0, 0))
	var lane = add("Path3D", {"curve": curve})
	var hero = player()
	add("SideCamera", {"current": true})
	hero.get_node("JumpInput").stick = Vector2.RIGHT
	await seconds(1.0)
	for change in [[lane, SIDE], [null, SIDE], [lane, SIDE], [null, PlatformerCharacter.PLANE_FREE]]:
		context = str(change)
		hero.lane = change[0]
		hero.plane = change[1]
		var slowest := INF
		for tick in 60:
			await ticks()
			slowest = minf(slowest, hero.velocity.x)
		check_near(slowest, 5.0, 0.01)


func test_a_group_a_held_height_a_lock_on_and_a_shadow_go_by_any_up():
	var stance := Basis(Quaternion(Vector3.UP, _any_way()))
	ground().transform = Transform3D(stance, stance.y * -0.5)
	var hero = player(Vector3.ZERO, {"up_direction": stance.y})
	var other = character(stance.x * 14, {"up_direction": stance.y})
	var shadow = add("PlatformerShadow", {}, hero)
	var held = add("ChaseCamera", {"hold_height": true})
	var framing := [add("FollowOrbitCamera", {"look_target": other})]
	for type in ["SideCamera", "ChaseCamera"]:
		framing.append(add(type, {"targets": [hero, other], "max_distance": 40.0}))
	await seconds(2.0)
	var height: float = held.position.dot(stance.y)
	hero.jump()
	await ticks(20)
	check_gt(hero.position.dot(stance.y), 0.5)
	check_near(held.position.dot(stance.y), height, 0.01)
	check_near(shadow.position, stance.y * 0.01, 0.02)
	for camera: Camera3D in framing:
		check(camera.is_position_in_frustum(hero.position) and camera.is_position_in_frustum(other.position))
		check_near(camera.global_basis.x.dot(stance.y), 0.0, 0.001, "it is level")


## In a steady run, each camera keeps its place and its angle to the hero as that is drawn.
func _check_steady(hero: Node3D, cameras: Array, tolerance: float) -> void:
	for rates in RATES:
		for interpolated in [false, true]:
			context = "%s, %s" % [rates, interpolated]
			Engine.time_scale = 60.0 / rates[0]
			Engine.physics_ticks_per_second = roundi(rates[1] * Engine.time_scale)
			get_tree().physics_interpolation = interpolated
			await frames(rates[0])
			var slip := 0.0
			var last := []
			for frame in 40:
				await frames()
				var drawn := hero.get_global_transform_interpolated().affine_inverse()
				var now := cameras.map(func(camera): return drawn * camera.global_position)
				for index in last.size():
					slip = maxf(slip, now[index].distance_to(last[index]) / cameras[index].distance)
				last = now
			check_lt(slip, tolerance)


func _any_way() -> Vector3:
	return Vector3(rng.randfn(), rng.randfn(), rng.randfn()).normalized()


func _planet(radius: float) -> void:
	var shapes := [SphereShape3D.new(), SphereShape3D.new()]
	shapes[0].radius = radius
	shapes[1].radius = radius * 3
	solid(shapes[0], Transform3D.IDENTITY)
	var pull: Area3D = solid(shapes[1], Transform3D.IDENTITY, Area3D.new())
	pull.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	pull.gravity_point = true
	pull.gravity_point_center = Vector3.ZERO


func _ring(radius: float, points: int, is_round: bool) -> Path3D:
	var curve := Curve3D.new()
	for index in points:
		var turn := Basis(Vector3.UP, index * TAU / points)
		var handle := turn.x * radius * 4 / 3 * tan(TAU / points / 4) * int(is_round)
		curve.add_point(turn.z * radius, -handle, handle)
	curve.closed = true
	return add("Path3D", {"curve": curve})
