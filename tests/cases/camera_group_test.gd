extends "../support/case.gd"
## Groups, lock-on, held height and thin obstacles.

var hero


func before_each():
	ground(0.0, 300.0)
	hero = player()
	await ticks(3)


func shows(camera: Camera3D, who: Node3D) -> bool:
	return [0.0, 1.8].all(func(height): return camera.is_position_in_frustum(who.position + Vector3.UP * height))


func test_every_camera_and_lens_keeps_a_pair_in_the_frame_and_closes_in_on_who_is_left():
	for type in ["SideCamera", "ChaseCamera", "FollowOrbitCamera"]:
		for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
			context = "%s, %d" % [type, projection]
			var pair := [character(Vector3(-1, 0, 5)), character(Vector3(1, 0, 5))]
			var camera = add(type, {"current": true, "max_distance": 60.0, "projection": projection, "size": 8.0})
			camera.targets = pair
			pair[0].steer = Vector2.LEFT
			pair[1].steer = Vector2(0.8, 0.6)
			var lost := 0
			for frame in 200:
				await frames()
				lost += int(not (shows(camera, pair[0]) and shows(camera, pair[1])))
			check_eq(lost, 0)
			pair[0].free()
			await seconds(4.0)
			check_near(camera.position.distance_to(pair[1].position + Vector3.UP), camera.distance, 0.01)
			check_near(camera.size, 8.0, 0.01)
			pair[1].free()
			await frames(2)
			check_near(camera.position.distance_to(hero.position + Vector3.UP), camera.distance, 0.01, "the player")
			camera.free()


func test_one_appended_to_the_group_is_eased_to_and_pixels_stay_whole():
	var lens := {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 10.125, "polar_degrees": 90.0}
	var camera = add("SideCamera", lens.merged({"current": true, "target": hero, "pixel_perfect": true}))
	await frames(2)
	var other = character(Vector3(18, 0, 0))
	camera.targets.append(other)
	await frames(2)
	check_between(camera.position.x, 0.1, 1.5)
	await seconds(3.0)
	check(shows(camera, hero) and shows(camera, other))
	check_near(camera.size, 13.5)


func test_a_lock_on_holds_while_the_stick_circles_and_ends_when_its_target_is_freed():
	for type in ["ChaseCamera", "FollowOrbitCamera"]:
		context = type
		hero.teleport(Vector3.ZERO)
		var enemy = character(Vector3(8, 0, 0))
		var camera = add(type, {"current": true, "look_target": enemy})
		await frames(2)
		check_near(camera.azimuth_degrees, -90.0, 0.01)
		input.key(KEY_D)
		await seconds(4.0)
		input.key(KEY_D, false)
		check(shows(camera, hero) and shows(camera, enemy))
		check_gt(hero.position.x, 10.0, "it has gone round")
		check_between(hero.position.distance_to(enemy.position), 7.5, 13.0)
		enemy.free()
		await seconds(1.0)
		check(camera.look_target == null and shows(camera, hero))
		camera.free()


func test_a_chase_camera_holds_its_height_through_a_jump():
	var camera = add("ChaseCamera", {"current": true, "hold_height": true})
	await frames(2)
	var height: float = camera.position.y
	hero.jump()
	await ticks(20)
	check_gt(hero.position.y, 0.5)
	check_near(camera.position.y, height, 0.001)


func test_poles_in_one_mesh_do_not_pump_it_but_a_wall_in_that_mesh_pulls_it_in():
	var faces := PackedVector3Array()
	for piece in [[3, 0.1], [6, 0.2], [9, 1.0], [20, 8.0]]:
		var mesh := BoxMesh.new()
		mesh.size = Vector3(piece[1], 12, 0.1)
		faces.append_array(Transform3D(Basis.IDENTITY, Vector3(piece[0], 0, 1.5)) * mesh.get_faces())
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	solid(shape, Transform3D.IDENTITY)
	var camera = add("FollowOrbitCamera", {"current": true})
	hero.steer = Vector2.RIGHT
	var wrong := []
	for frame in 260:
		await frames()
		if hero.position.x < 15.5 and camera.position.z < 5.6 or hero.position.x > 16.0 and camera.position.z > 1.3:
			wrong.append(hero.position.x)
	check_eq(wrong, [])
	check_gt(hero.position.x, 18.0)


func test_the_manuals_first_person_view():
	var page := FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://../docs/cameras.md"))
	var source := page.get_slice("## First person", 1).get_slice("```gdscript\n", 1).get_slice("```", 0)
	add("PlatformerCrouch", {}, hero)
	var camera = scripted(source, {"player": hero, "current": true})
	await ticks(3)
	check_near(camera.position, Vector3(0, 1.6, 0), 0.03)
	input.pad_axis(JOY_AXIS_RIGHT_X, 1.0)
	await frames(36)
	input.pad_axis(JOY_AXIS_RIGHT_X, 0.0)
	input.pad_axis(JOY_AXIS_RIGHT_Y, -1.0)
	input.mouse_button(MOUSE_BUTTON_WHEEL_DOWN)
	input.key(KEY_W)
	input.key(KEY_C)
	await seconds(1.0)
	check_near(hero.steer, Vector2.RIGHT, 0.001, "it walks where it looks, even at the sky")
	check_gt(-camera.basis.z.y, 0.99)
	check_near(camera.position - hero.position, Vector3(0, 0.7, 0), 0.05, "crouched")
