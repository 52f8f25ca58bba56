extends "../support/case.gd"

const FLAT := {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 10.0}


func hills(properties: Dictionary, depth := -20.0) -> MeshInstance3D:
	var mesh := QuadMesh.new()
	mesh.size = Vector2(8, 8)
	var layer = add("ParallaxLayer3D", properties)
	return add("MeshInstance3D", {"mesh": mesh, "position": Vector3(0, 0, depth)}, layer)


func drawn(layer: Node) -> Array:
	return layer.get_children(true).filter(func(node): return node is VisualInstance3D)


func test_it_moves_by_its_share_from_the_origin():
	var camera = add("Camera3D", {"position": Vector3(4, 1, 9)})
	var hill := hills({"scroll_factor": Vector2(0, 1.5), "origin": Vector2(4, 1), "position": Vector3(1, 1, 0)})
	await frames(1)
	check_near(hill.global_position, Vector3(1, 1, -20))
	camera.position += Vector3(10, 4, 3)
	await frames(1)
	check_near(hill.global_position, Vector3(11, -1, -20))
	hill.get_parent().position.x += 2.0
	await frames(2)
	check_near(hill.global_position, Vector3(13, -1, -20), 0.001, "a script can move it")


func test_it_never_trails_a_following_or_tweened_camera():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 11
	var hill := hills({"scroll_factor": Vector2.ZERO})
	ground()
	player().steer = Vector2.RIGHT
	var camera = add("SideCamera", {"damping": 0.2})
	for i in 30:
		await frames(1)
		check_near(hill.global_position.x, camera.global_position.x)
	camera = add("Camera3D", {"current": true, "physics_interpolation_mode": Node.PHYSICS_INTERPOLATION_MODE_OFF})
	create_tween().tween_property(camera, "position:x", 50.0, 1.0)
	for i in 30:
		await get_tree().process_frame
		check(i == 0 or is_equal_approx(hill.global_position.x, camera.position.x))
	check_gt(camera.position.x, 20.0)


func test_repeats_cover_the_frame_far_out_in_both_projections():
	var target = add("Node3D")
	var camera = add("SideCamera", {"target": target, "size": 10.0})
	var layer := hills({"scroll_factor": Vector2(0.3, 0.5), "repeat_size": Vector2(8, 8)}).get_parent()
	for projection in [Camera3D.PROJECTION_ORTHOGONAL, Camera3D.PROJECTION_PERSPECTIVE]:
		camera.projection = projection
		for x in [0.0, 1000.0, -1003.7, 25001.3]:
			context = "projection %d at %s" % [projection, x]
			target.position = Vector3(x, x / 10, 0)
			await frames(1)
			var tiles := drawn(layer).map(func(tile): return (tile.global_transform * tile.get_aabb()).grow(0.01))
			var gaps := 0
			for i in 21 * 21:
				var pixel := Vector2(i % 21, floori(i / 21.0)) / 20.0 * Vector2(1152, 648)
				var from: Vector3 = camera.project_ray_origin(pixel)
				var point = Plane(Vector3.BACK, -20).intersects_ray(from, camera.project_ray_normal(pixel))
				gaps += int(not tiles.any(func(tile): return tile.has_point(point)))
			check_eq(gaps, 0)
			check_near(wrapf(layer.position.x - x * 0.7, -4, 4), 0.0, 0.01, "the phase")
			check_lt(tiles.size(), 200)


func test_copies_follow_their_originals_and_stay_out_of_the_scene():
	add("Camera3D", FLAT)
	var hill := hills({"repeat_size": Vector2(8, 0)})
	var layer := hill.get_parent()
	await frames(1)
	check_eq([layer.get_child_count(), drawn(layer).size()], [1, 3])
	hill.position.y = 2.0
	hill.mesh = BoxMesh.new()
	await frames(1)
	check(drawn(layer).all(func(tile): return tile.position.y == 2.0 and tile.mesh == hill.mesh))
	var sprite = add("Sprite3D", {"texture": GradientTexture2D.new()}, hill)
	await frames(2)
	check_eq(drawn(layer).filter(func(tile): return tile.get_base() == sprite.get_base()).size(), 2)
	sprite.free()
	hill.hide()
	await frames(1)
	check(drawn(layer).all(func(tile): return not tile.visible))
	hill.free()
	await frames(1)
	check_eq(drawn(layer), [])


func test_copies_that_a_view_along_the_layer_needed_are_freed_again():
	var camera = add("Camera3D", {"rotation_degrees": Vector3(0, -80, 0)})
	var layer := hills({"repeat_size": Vector2(8, 0)}).get_parent()
	await frames(1)
	check_between(drawn(layer).size(), 100, 513)
	camera.rotation = Vector3.ZERO
	await seconds(2.1)
	check_eq(drawn(layer).size(), 7)


func test_a_shake_moves_every_layer_alike():
	for lens in [FLAT, {}]:
		var camera = add("SideCamera", lens.merged({"target": add("Node3D"), "current": true, "polar_degrees": 90.0}))
		var layers := [hills({"scroll_factor": Vector2.ZERO}, -50.0), hills({"scroll_factor": Vector2.ONE}, 0.0)]
		await frames(1)
		var before := layers.map(func(hill): return camera.unproject_position(hill.global_position))
		camera.shake(0.3, 1.0)
		await frames(2)
		var moves := [0, 1].map(func(i): return camera.unproject_position(layers[i].global_position) - before[i])
		check_gt(moves[0].length(), 5.0)
		check_near(moves[0], moves[1], 0.5)


func test_it_stands_on_a_pixel_perfect_grid_and_names_the_nearest_whole_repeat():
	var target = add("Node3D")
	add("SideCamera", FLAT.merged({"target": target, "polar_degrees": 90.0, "pixel_perfect": true}))
	expect_warning("The nearest that is: (10.0625, 0)")
	var hill := hills({"scroll_factor": Vector2(0.37, 0.61), "repeat_size": Vector2(10.05, 0)})
	for i in 20:
		target.position += Vector3(0.71, 0.13, 0)
		await frames(1)
		check_near(hill.global_position, hill.global_position.snappedf(1.0 / 16), 0.0001)


func test_it_warns_of_a_collider_and_a_moved_parent():
	add("Camera3D")
	expect_warning("Rock is a collider")
	add("StaticBody3D", {"name": "Rock"}, hills({}))
	expect_warning("is moved, turned or scaled")
	add("ParallaxLayer3D", {}, add("Node3D", {"scale": Vector3(2, 2, 2)}))
	await frames(3)


func test_with_no_camera_it_does_nothing():
	var hill := hills({"scroll_factor": Vector2.ZERO, "origin": Vector2(9, 9), "repeat_size": Vector2(8, 0)})
	await frames(3)
	check_eq([hill.global_position, drawn(hill.get_parent()).size()], [Vector3(0, 0, -20), 1])
