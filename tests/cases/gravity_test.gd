extends "../support/rigid_case.gd"
## `up_direction` and gravity areas on nodes. The rules of turning are tested in Rust.

const BOTH_ENGINES := true
const POINT := {gravity_point = true, gravity_point_center = Vector3.ZERO}

## Takes a level that is built upright to where it is.
var tilt: Basis


func before_each():
	tilt = Basis(_any_direction(), rng.randf_range(1.0, PI))


func test_areas_pull_it_as_they_pull_a_rigid_body():
	for turn in 12:
		await start_over(turn)
		for priority in 3:
			var properties := {
				gravity_space_override = rng.randi_range(0, 4),
				gravity = rng.randf_range(-10, 20),
				gravity_point = rng.randf() < 0.5,
				gravity_point_unit_distance = [0.0, 30.0][rng.randi() % 2],
				gravity_point_center = _any_direction() * 30,
				priority = priority,
				collision_mask = [3, 3, 3, 4][rng.randi() % 4],
				transform = Transform3D(tilt.scaled(Vector3.ONE * rng.randf_range(1, 2)), _any_direction()),
			}
			if not properties.gravity_point:
				properties.gravity_point_center /= 30
			_area(_ball(8), properties).get_child(0).disabled = rng.randf() < 0.15
		var probe := rigid_ball(Vector3.ZERO, 0.1, 1, {collision_layer = 2, collision_mask = 0, custom_integrator = true})
		probe.can_sleep = false
		var hero = character(Vector3.ZERO, {use_gravity_areas = true})
		for tick in 4:
			hero.teleport(Vector3.ZERO)
			await ticks()
		await get_tree().physics_frame
		check_near(hero.get_current_gravity(), probe.get_gravity(), 0.01)


func test_each_change_to_an_area_is_felt_in_the_next_step():
	var hero = character(Vector3.ZERO, {use_gravity_areas = true})
	await ticks(2)
	var area := _area(_ball(5), {gravity_direction = Vector3.RIGHT})
	var shape: CollisionShape3D = area.get_child(0)
	for change in [
		[area, "gravity", 3.0, Vector3.LEFT],
		[area, "gravity_direction", Vector3.BACK, Vector3.FORWARD],
		[shape, "disabled", true, Vector3.UP],
		[shape, "disabled", false, Vector3.FORWARD],
		[area, "position", Vector3(12, 0, 0), Vector3.UP],
		[shape.shape, "radius", 16.0, Vector3.FORWARD],
		[area, "scale", Vector3.ONE * 0.5, Vector3.UP],
		[shape, "position", Vector3(-24, 0, 0), Vector3.FORWARD],
		[area, "collision_mask", 2, Vector3.UP],
		[hero, "collision_layer", 2, Vector3.FORWARD],
		[area, "process_mode", PROCESS_MODE_DISABLED, Vector3.UP],
		[area, "process_mode", PROCESS_MODE_INHERIT, Vector3.FORWARD],
		[hero, "use_gravity_areas", false, Vector3.UP],
		[hero, "use_gravity_areas", true, Vector3.FORWARD],
	]:
		change[0].set(change[1], change[2])
		await ticks()
		check_near(hero.up_direction, change[3], 1e-6, "%s = %s" % change.slice(1, 3))
	area.free()
	await ticks()
	check_eq(hero.up_direction, Vector3.UP)


func test_a_planet_that_a_platform_carries_takes_it_along_and_rewinds():
	var world = add("PlatformerWorld", {auto_step = false})
	var planet := PathPlatform.new()
	planet.waypoints = [Vector3(9, 3, 0)]
	planet.spin_degrees = 30
	_area(_ball(9), POINT).reparent(solid(_ball(3), Transform3D.IDENTITY, planet))
	var hero = character(tilt.y * 3, {use_gravity_areas = true})
	await ticks()
	var play := func():
		for tick in 150:
			hero.steer_direction = tilt.x.cross(hero.position - planet.position)
			if tick == 40:
				hero.jump()
			world.step()
		return [world.state_hash(), hero.transform]
	play.call()
	var saved: PackedByteArray = world.save_state()
	var first: Array = play.call()
	check(hero.is_on_floor())
	check_near(hero.position.distance_to(planet.position), 3.0, 0.01)
	world.load_state(saved)
	check_eq(play.call(), first)


func test_a_script_asks_and_acts_in_global_vectors():
	_tilted_box(Vector3(0, -0.5, 0), Vector3(8, 1, 8))
	var wall := _tilted_box(Vector3(2.5, 1, 0), Vector3(1, 2, 8))
	var hero = character(Vector3.ZERO, {up_direction = tilt.y * 3})
	await ticks(30)
	check_near(hero.global_basis.y, tilt.y)
	check_near(hero.position, Vector3.ZERO)
	var hit = hero.cast_ray(tilt.y, tilt * Vector3(5, 1, 0))
	check_near(hit.point, tilt * Vector3(2, 1, 0))
	check_near(hit.normal, -tilt.x)
	check_near(hero.cast_motion(tilt.x * 3).distance, 1.65, 0.003)
	check(hero.fits(tilt.x * 1.6, 1.8) and not hero.fits(tilt.x * 1.7, 1.8))
	check(hero.is_walkable(tilt.y) and not hero.is_walkable(tilt.x))
	hero.steer_direction = tilt.x
	await seconds(1)
	check_eq(hero.get_contacts()[1].body, wall)
	check_near(hero.get_floor_normal(), tilt.y)
	check_near(hero.get_wall_normal(), -tilt.x)
	hero.steer_direction = -tilt.x
	check(await until(hero.is_at_ledge, 120))
	check_near(hero.position.dot(tilt.x), -3.7, 0.15)
	hero.steer_direction = Vector3.ZERO
	for throw in [hero.bounce.bind(2.0), hero.launch.bind(tilt.y * sqrt(39.2)), hero.set.bind("velocity_along_up", 6.26)]:
		hero.teleport(Vector3.ZERO)
		await ticks(2)
		throw.call()
		await ticks(38)
		check_near(hero.position, tilt.y * 2, 0.06)
	hero.face_along(tilt.z)
	await seconds(1)
	check_near(-hero.global_basis.z, tilt.z)


func test_a_bad_up_is_refused():
	var hero = character(Vector3.ZERO, {up_direction = Vector3.LEFT})
	for bad in [Vector3.ZERO, Vector3(NAN, 1, 0)]:
		expect_error("up_direction must be finite and not zero")
		hero.up_direction = bad
	check_eq(hero.up_direction, Vector3.LEFT)


func test_a_scene_keeps_its_own_up_when_packed_inside_an_area():
	_area(_ball(9), {gravity_direction = Vector3.RIGHT})
	var hero = character(Vector3.ZERO, {up_direction = Vector3.BACK, use_gravity_areas = true})
	var scene := PackedScene.new()
	scene.pack(hero)
	var copy = add(scene.instantiate(), {position = Vector3(50, 0, 0)})
	await ticks(2)
	check_eq([hero.up_direction, copy.up_direction], [Vector3.LEFT, Vector3.BACK])


func test_it_pushes_a_crate_and_weighs_on_a_lift_along_its_up():
	_area(_ball(60), {gravity_direction = -tilt.y})
	_tilted_box(Vector3(0, -0.5, 0), Vector3(20, 1, 8))
	var crate := rigid_box(tilt * Vector3(2, 0.5, 0), Vector3.ONE, 10, {basis = tilt, lock_rotation = true})
	var pusher = character(Vector3.ZERO, {use_gravity_areas = true, steer_direction = tilt.x})
	var floating := {basis = tilt, gravity_scale = 0.0, lock_rotation = true, linear_damp_mode = 1}
	var lift := rigid_box(tilt * Vector3(0, -0.25, 20), Vector3(4, 0.5, 4), 630, floating)
	var rider = character(tilt.z * 20, {up_direction = tilt.y})
	await seconds(0.5)
	var before := lift.linear_velocity
	await seconds(1)
	check_near(lift.linear_velocity - before, tilt.y * -0.98, 0.1)
	check(rider.is_on_floor() and pusher.is_on_floor())
	check_gt(crate.position.dot(tilt.x), 3.0)
	check_near(crate.position.dot(tilt.y), 0.5, 0.05)


func test_a_platform_bobs_along_its_parents_up_and_a_scripted_jump_too():
	var holder = add("Node3D", {basis = tilt})
	var platform = add("PathPlatform", {bob_height = 1.0}, holder)
	var prop = add("Node3D", {}, holder)
	var hop = add("ScriptedJump", {}, prop)
	await ticks(9)
	hop.request()
	await ticks(21)
	check_near(platform.global_position, tilt.y, 0.01)
	check_near(prop.global_position, tilt.y * 1.6, 0.01)


func test_a_one_sided_floor_holds_it_from_the_step_that_it_is_added_in():
	var hero = character(tilt.y * 0.02, {up_direction = tilt.y})
	await ticks()
	var sheet := PlaneMesh.new()
	solid(sheet.create_trimesh_shape(), Transform3D(tilt))
	await ticks(10)
	check_near(hero.position, Vector3.ZERO)


func test_a_lap_of_a_planet_replays_and_shows_on_a_ghost_a_shadow_and_the_overlay():
	var world = add("PlatformerWorld")
	solid(_ball(2), Transform3D.IDENTITY).name = "Planet"
	_area(_ball(9), POINT)
	var hero = player(Vector3.UP * 2, {use_gravity_areas = true})
	hero.get_node("JumpInput").enabled = false
	var shadow = add("PlatformerShadow", {}, hero)
	var overlay = add("PlatformerDebugOverlay", {}, hero)
	await ticks(5)
	var recorder = add("ReplayRecorder")
	recorder.start()
	var shown := []
	for tick in 100:
		hero.steer_direction = Vector3(1, 0, 0.3).cross(hero.position)
		if tick == 10:
			hero.jump()
		await ticks()
		shown.append([hero.transform, hero.get_pose(), world.state_hash()])
	var replay: PlatformerReplay = recorder.stop()
	hero.steer_direction = Vector3.ZERO
	await seconds(0.5)
	check_lt(hero.up_direction.y, -0.3)
	check_near(shadow.global_position, hero.position * 1.005, 0.01)
	check("floor: Planet, 0.0°" in overlay.get_report() and "gravity 9.80" in overlay.get_report(), overlay.get_report())

	var ghost = add("ReplayGhost")
	var body = add("PlatformerCharacter", {}, ghost)
	ghost.replay = replay
	for seen in shown:
		await ticks()
		check_near(body.global_position, seen[0].origin, 0.005)
		check_lt(body.global_basis.get_rotation_quaternion().angle_to(seen[0].basis.get_rotation_quaternion()), 0.02)
		check_eq(body.get_pose(), seen[1])
	ghost.free()
	var playback = add("ReplayPlayer", {replay = replay})
	playback.play()
	await ticks(100)
	check_eq([playback.first_difference, world.state_hash()], [-1, shown[-1][2]])


func test_a_room_predicts_a_run_round_a_planet_and_shows_it_to_others():
	var prototype := PlatformerCharacter.new()
	prototype.use_gravity_areas = true
	prototype.position = Vector3.UP * 3
	var scene := PackedScene.new()
	scene.pack(prototype)
	prototype.free()
	var server := _machine(scene)
	var client := _machine(scene)
	server.host(0)
	client.join("127.0.0.1", server.get_port())
	var is_in := func():
		OS.delay_msec(1)
		return client.get_players().size() == 2 and client.get_local_player() != null
	check(await until(is_in))
	var runners := [server.get_local_player(), client.get_local_player()]
	for tick in 230:
		for i in 2:
			runners[i].steer_direction = Vector3(1 - i * 2, 0, i).cross(runners[i].position) * int(tick < 90)
		OS.delay_msec(1)
		await ticks()
	for pair in [[runners[0], client.get_player(1)], [runners[1], server.get_player(client.multiplayer.get_unique_id())]]:
		check_lt(pair[0].position.y, 0.0)
		check_near(pair[1].position, pair[0].position, 0.01)
		check_near(pair[1].basis.y, pair[0].position.normalized(), 0.01)


func _machine(scene: PackedScene) -> PlatformerRoom:
	var viewport: SubViewport = add("SubViewport", {own_world_3d = true})
	get_tree().set_multiplayer(SceneMultiplayer.new(), viewport.get_path())
	viewport.tree_exited.connect(get_tree().set_multiplayer.bind(null, viewport.get_path()))
	var level = add("Node3D", {name = "Level"}, viewport)
	solid(_ball(3), Transform3D.IDENTITY).reparent(level)
	_area(_ball(12), POINT).reparent(level)
	return add("PlatformerRoom", {name = "Room", player_scene = scene}, level)


func _any_direction() -> Vector3:
	return Vector3(rng.randfn(), rng.randfn(), rng.randfn()).normalized()


func _ball(radius: float) -> SphereShape3D:
	var ball := SphereShape3D.new()
	ball.radius = radius
	return ball


func _tilted_box(center: Vector3, size: Vector3) -> CollisionObject3D:
	return solid(_box_shape(size), Transform3D(tilt, tilt * center))


func _area(shape: Shape3D, properties: Dictionary) -> Area3D:
	var area := Area3D.new()
	# Godot Physics ignores a change from one mode to another.
	area.gravity_space_override = properties.get("gravity_space_override", Area3D.SPACE_OVERRIDE_REPLACE)
	solid(shape, Transform3D.IDENTITY, area)
	for property: String in properties:
		area.set(property, properties[property])
	return area
