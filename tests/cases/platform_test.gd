extends "../support/case.gd"

const BOTH_ENGINES := true


func _platform(body: CollisionObject3D) -> CollisionObject3D:
	return box(Vector3(0, -0.2, 0), Vector3(4, 0.4, 4), body)


## The farthest that a rider strays from its seat, as drawn, over `count` ticks.
func _drift(platform: Node3D, hero: Node3D, count: int) -> float:
	var seat := platform.to_local(hero.global_position)
	var drift := 0.0
	for i in count:
		await ticks(1)
		drift = maxf(drift, platform.to_local(hero.global_position).distance_to(seat))
	return drift


func test_a_tween_or_an_animation_carries_with_no_lag():
	for kind in ["tween", "animation"]:
		for synced in [false, true]:
			context = "%s, sync_to_physics %s" % [kind, synced]
			var platform := _platform(AnimatableBody3D.new())
			platform.sync_to_physics = synced
			var hero = character(Vector3(1, 0, 0))
			await ticks(3)
			if kind == "tween":
				var tween := platform.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
				tween.tween_property(platform, "position", Vector3(6, 3, 0), 0.5)
			else:
				_animate(platform, Vector3(6, 3, 0), 0.5)
			check_lt(await _drift(platform, hero, 40), 1e-4)
			check_near(hero.position.x, 7, 1e-3)
			platform.free()
			hero.free()


func _animate(platform: Node3D, to: Vector3, duration: float) -> void:
	var clip := Animation.new()
	clip.add_track(Animation.TYPE_VALUE)
	clip.track_set_path(0, ".:position")
	clip.track_insert_key(0, 0, platform.position)
	clip.track_insert_key(0, duration, to)
	var library := AnimationLibrary.new()
	library.add_animation("go", clip)
	var mode := AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	var animator = add("AnimationPlayer", {callback_mode_process = mode}, platform)
	animator.add_animation_library("", library)
	animator.play("go")


func test_a_path_platform_travels_from_where_it_stands_and_carries():
	var platform := _platform(PathPlatform.new())
	platform.position = Vector3(10, -0.2, 0)
	platform.waypoints = PackedVector3Array([Vector3(0, 2, 0), Vector3(2, 2, 0)])
	platform.spin_degrees = 90
	var hero = character(Vector3(11, 0, 0))
	await ticks(2)
	check_lt(await _drift(platform, hero, 118), 1e-4)
	check_near(platform.position.distance_to(Vector3(12, 1.8, 0)), 0, 1e-4)
	check_near(hero.position.distance_to(Vector3(11, 2, 0)), 0, 0.03)
	check_eq(hero.get_floor_body(), platform)


func test_a_path_platform_changes_speed_without_a_jump_and_rewinds_across_that():
	var world = add("PlatformerWorld", {auto_step = false})
	var platform := _platform(PathPlatform.new())
	platform.waypoints = PackedVector3Array([Vector3(3, 1, 0)])
	platform.bob_height = 0.1
	var hero = character(Vector3(1, 0, 0))
	var states := []
	var play := func():
		var stage: int = world.tick / 20
		platform.speed = [2, 5, 0, 1][stage]
		platform.spin_degrees = [30, 0, -90, 10][stage]
		platform.bob_seconds = 1 + stage
		var before := platform.position
		world.step()
		check_lt(platform.position.distance_to(before), (platform.speed + 0.7) / 60)
	for i in 79:
		states.append(world.save_state())
		play.call()
	var ending := [world.state_hash(), hero.position, platform.transform]
	for from in [0, 10, 20, 21, 50]:
		check_eq(world.load_state(states[from]), OK)
		for i in 79 - from:
			play.call()
		check_eq([world.state_hash(), hero.position, platform.transform], ending, "from tick %d" % from)
	remove_child(platform)
	add_child(platform)
	play.call()
	check_near(platform.basis.x, ending[2].basis.x, 0.01)


func test_moving_a_path_platform_or_its_parent_moves_its_path():
	var parent = add("Node3D", {rotation = Vector3(0, PI / 2, 0)})
	var platform = add("PathPlatform", {waypoints = PackedVector3Array([Vector3(9, 0, 0)])}, parent)
	await ticks(30)
	check_near(platform.global_position.distance_to(Vector3(0, 0, -1)), 0, 1e-4)
	platform.position.y += 5
	await ticks(30)
	parent.position.x = 3
	await ticks(30)
	check_near(platform.global_position.distance_to(Vector3(3, 5, -3)), 0, 1e-4)
	parent.remove_child(platform)
	await ticks(10)
	parent.add_child(platform)
	await ticks(30)
	check_near(platform.global_position.distance_to(Vector3(3, 5, -4)), 0, 1e-4)


func test_a_character_that_is_the_child_of_its_platform_is_carried_once():
	for platform in [_platform(StaticBody3D.new()), _platform(PathPlatform.new())]:
		var hero = add("PlatformerCharacter", {position = Vector3(0, 0.2, 0)}, platform)
		await ticks(2)
		if platform is PathPlatform:
			platform.waypoints = PackedVector3Array([Vector3(9, 0, 0)])
		for i in 30:
			if platform is not PathPlatform:
				platform.position += Vector3(0.1, 0.02, 0)
			await ticks(1)
		check_near(hero.position.distance_to(Vector3(0, 0.2, 0)), 0, 1e-3, platform.get_class())
		check(hero.is_on_floor())
		platform.free()


func test_it_stands_on_a_crate_without_sinking_or_shifting_it():
	ground()
	var crate := box(Vector3(0, 0.5, 0), Vector3.ONE, RigidBody3D.new())
	var hero = character(Vector3(0.2, 2, 0))
	await ticks(180)
	check_near(hero.position.y, 1.0, 0.03)
	check_near(crate.position.distance_to(Vector3(0, 0.5, 0)), 0, 0.03)
	check_eq(hero.get_floor_body(), crate)


func test_it_pushes_a_light_crate_and_not_one_too_heavy():
	ground()
	for mass in [5.0, 5000.0]:
		var crate := box(Vector3(2, 0.5, 0), Vector3.ONE, RigidBody3D.new())
		crate.mass = mass
		var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT})
		await ticks(90)
		check_between(crate.position.x, 5.0 if mass < 10 else 1.99, 9.0 if mass < 10 else 2.05, str(mass))
		check_lt(hero.position.x, crate.position.x - 0.8)
		crate.free()
		hero.free()


func test_a_teleport_does_not_throw_the_crate_beside_it():
	ground()
	var crate := box(Vector3(0.85, 0.5, 0), Vector3.ONE, RigidBody3D.new())
	var hero = character()
	await ticks(10)
	hero.teleport(Vector3(30, 0, 0))
	await ticks(30)
	check_near(crate.position.x, 0.85, 0.02)


func test_a_one_way_shape_holds_from_above_drops_and_stays_solid_to_rays():
	ground()
	var body = add("StaticBody3D", {position = Vector3(0, 0.5, 0)})
	var shelf = add("OneWayShape3D", {shape = BoxShape3D.new()}, body)
	var hero = character()
	var drops := record(hero.dropped_through)
	await ticks(2)
	hero.jump()
	await ticks(70)
	check_eq([hero.position.y, hero.is_on_one_way()], [1.0, true])
	hero.drop_through()
	await ticks(40)
	check_eq([hero.position.y, drops.size()], [0.0, 1])
	var ray := PhysicsRayQueryParameters3D.create(Vector3(5, 0.5, 0.45), Vector3(0, 0.5, 0.45))
	check_eq(get_world_3d().direct_space_state.intersect_ray(ray).get("collider"), body)
	shelf.margin = 0.3
	hero.movement.jump_height = 0.75
	hero.jump()
	await ticks(70)
	check_eq(hero.position.y, 1.0, "a wider margin catches a lower jump")


func test_a_concave_one_way_shape_is_reported_and_stays_solid():
	expect_error("convex")
	var body = add("StaticBody3D", {position = Vector3(0, 2.5, 0)})
	add("OneWayShape3D", {shape = BoxMesh.new().create_trimesh_shape()}, body)
	ground()
	var hero = character()
	var bumps := record(hero.hit_ceiling)
	await ticks(2)
	hero.jump()
	await ticks(30)
	check_eq(bumps.size(), 1)


func test_it_shoves_a_sleeping_body_that_is_outside_its_mask():
	ground()
	var litter := box(Vector3(4, 0.5, 0), Vector3.ONE, RigidBody3D.new())
	litter.collision_layer = 0
	var hero = character()
	check(await until(func(): return litter.sleeping))
	hero.steer = Vector2.RIGHT
	await ticks(70)
	check_gt(litter.position.x, 5.5)


func test_an_area_sees_it_once_as_rigid_bodies_come_and_go():
	ground()
	var area := box(Vector3(0, 1, 0), Vector3(30, 1, 4), Area3D.new())
	area.monitorable = false
	var heard := [record(area.body_entered), record(area.body_exited)]
	box(Vector3(3, 0.1, 0.8), Vector3.ONE * 0.2, RigidBody3D.new())
	var hero = character(Vector3(-17, 0, 0), {steer = Vector2.RIGHT})
	await ticks(360)
	check_eq(heard, [[[hero]], []])
	hero.teleport(Vector3(-5, 0, 0))
	await ticks(300)
	check_eq(heard, [[[hero]], [[hero]]])


func test_a_platform_that_a_default_tween_moves_is_left_at_its_speed_at_any_frame_rate():
	# Frames come at 60 a second here.
	for tick_rate in [25, 72, 120, 200]:
		for way in ["frames", "synced frames", "synced ticks", "ticks"]:
			Engine.physics_ticks_per_second = tick_rate
			var platform := _platform(AnimatableBody3D.new())
			platform.sync_to_physics = "synced" in way
			var hero = character()
			await ticks(3)
			var tween := platform.create_tween()
			tween.set_process_mode(Tween.TWEEN_PROCESS_IDLE if "frames" in way else Tween.TWEEN_PROCESS_PHYSICS)
			tween.tween_property(platform, "position:x", 30, 10)
			await ticks(20)
			for tick in 12:
				context = "%s, %d ticks a second, tick %d" % [way, tick_rate, tick]
				await ticks()
				check_near(hero.get_floor_velocity().x, 3.0, 1e-3)
			hero.jump()
			await seconds(0.9)
			check_near(hero.position.x, platform.position.x, 0.15)
			platform.free()
			hero.free()
