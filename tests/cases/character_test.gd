extends "../support/case.gd"

const BOTH_ENGINES := true

var hero


func before_each():
	ground()
	hero = character()
	await ticks(2)


func test_an_argument_of_the_wrong_type_is_an_error_and_changes_nothing():
	var subject = character(Vector3.UP)
	expect_error("call failed: PlatformerCharacter::teleport")
	expect_error("Error calling method from 'callv'")
	subject.callv("teleport", ["up"])
	check_eq(subject.position, Vector3.UP)


func test_a_jump_fires_its_signals_after_the_step_and_in_order():
	var heard := []
	hero.jumped.connect(func(height, _duration): heard.append(["jumped", height, hero.position.y > 0]))
	hero.reached_apex.connect(func(): heard.append("apex"))
	hero.landed.connect(func(speed): heard.append(["landed", roundi(speed * 100), hero.air_time]))
	hero.pose_changed.connect(func(pose): heard.append(pose))
	hero.jump()
	await ticks(70)
	check_eq(heard, [["jumped", 1.2, true], &"jump", "apex", ["landed", 485, 0.0], &"land"])


func test_it_faces_where_it_is_steered_and_a_script_may_turn_it():
	hero.steer = Vector2(3, 0)
	check_eq(hero.steer, Vector2.RIGHT)
	await ticks(20)
	check_near(hero.rotation.y, -PI / 2, 1e-5)
	hero.steer = Vector2.ZERO
	hero.rotation.y = 1.0
	await ticks(20)
	check_near(hero.rotation.y, 1.0, 1e-5)
	hero.face(-2.0)
	await ticks(20)
	check_near(hero.rotation.y, -2.0, 1e-5)


func test_it_names_its_floor_and_its_ceiling():
	var step := box(Vector3(5, 0.1, 0), Vector3(2, 0.2, 2))
	var roof := box(Vector3(5, 3, 0), Vector3(2, 1, 2))
	var bumps := record(hero.hit_ceiling)
	hero.teleport(Vector3(5, 0.2, 0))
	await ticks(2)
	check_eq([hero.get_floor_body(), hero.get_floor_normal()], [step, Vector3.UP])
	hero.jump()
	check(await until(hero.is_on_ceiling))
	check_eq([bumps, hero.get_floor_body()], [[[roof]], null])
	var rider = character(Vector3(5, 0, 5))
	hero.teleport(Vector3(5, 1.9, 5))
	await ticks(30)
	check_eq(hero.get_floor_body(), rider)


func test_a_teleport_is_at_once_and_clears_velocity_and_jump_windows():
	hero.velocity = Vector3(3, 4, 0)
	hero.jump()
	hero.teleport(Vector3(9, 0.01, 0))
	check_eq([hero.global_position, hero.velocity], [Vector3(9, 0.01, 0), Vector3.ZERO])
	await ticks(10)
	check_eq(hero.global_position, Vector3(9, 0, 0))


func test_a_script_that_sets_one_coordinate_every_tick_keeps_it_on_the_floor():
	var landings := record(hero.landed)
	for i in 20:
		hero.position.x += 0.1
		await ticks(1)
		check(hero.is_on_floor())
	check_eq(landings, [])


func test_it_respawns_where_it_was_placed_after_being_added():
	add("PlatformerWorld", {kill_below_height = -5.0})
	var late = character()
	late.global_position = Vector3(7, 0, 7)
	await ticks(1)
	var falls := record(late.fell_out)
	late.teleport(Vector3(0, -4.9, 0))
	await ticks(30)
	check_eq([falls.size(), late.global_position], [1, Vector3(7, 0, 7)])
	late.respawn_position = Vector3(-3, 0, 0)
	late.position.y = -9
	await ticks(2)
	check_eq(late.global_position, Vector3(-3, 0, 0))


func test_move_character_acts_at_once_in_place_of_walk_and_gravity():
	box(Vector3(2, 1, 0), Vector3(1, 2, 9))
	hero.steer = Vector2.LEFT
	hero.move_character(Vector3(6, 3, 0))
	check_near(hero.position.distance_to(Vector3(0.1, 0.05, 0)), 0, 1e-6)
	await ticks(1)
	check_near(hero.position.distance_to(Vector3(0.1, 0.05, 0)), 0, 1e-6)
	var landings := record(hero.landed)
	for i in 30:
		hero.move_character(Vector3(6, -1, 1))
		await ticks(1)
	check_near(hero.position.distance_to(Vector3(1.15, 0, 0.5)), 0, 1e-4)
	check_eq([hero.velocity, hero.is_on_wall(), landings.size()], [Vector3(0, 0, 1), true, 1])


func test_each_bad_value_gets_one_message_that_names_it():
	var bad := {steer = Vector2(NAN, 0), velocity = Vector3.INF, radius = -1.0, height = NAN, plane = 7}
	for property in bad:
		expect_error(property)
		hero.set(property, bad[property])
	expect_error("jump_height")
	hero.movement.jump_height = INF
	expect_error("teleport")
	hero.teleport(Vector3(0, NAN, 0))
	expect_error("velocity_change")
	hero.apply_impulse(Vector3.INF)
	await ticks(5)
	check_eq([hero.radius, hero.height, hero.movement.jump_height], [0.01, 1.8, 1.2])
	check_eq([hero.position, hero.velocity, hero.plane], [Vector3.ZERO, Vector3.ZERO, 0])


func test_a_movement_is_its_own_until_shared():
	var other = character(Vector3(0, 0, 5))
	hero.movement.speed = 1.0
	check_eq(other.movement.speed, 5.0)
	other.movement = hero.movement
	hero.movement.speed = 2.0
	other.steer = Vector2.RIGHT
	await ticks(20)
	check_near(other.velocity.x, 2.0, 1e-6)
	other.movement = null
	check_eq(other.movement.speed, 5.0)


func test_the_presets_differ_in_feel_and_reach_their_height():
	var air_times := []
	for preset in ["precision", "default", "floaty"]:
		hero.movement = load("res://addons/foothold/presets/%s.tres" % preset)
		hero.jump_held = true
		hero.jump()
		var top := 0.0
		var air_time := 0.0
		for i in 130:
			await ticks(1)
			top = maxf(top, hero.position.y)
			air_time = maxf(air_time, hero.air_time)
		check_near(top, hero.movement.jump_height, 0.01, preset)
		air_times.append(air_time)
	check(air_times[0] < air_times[1] and air_times[1] < air_times[2], str(air_times))


func test_rays_meet_its_capsule_as_it_moves_and_is_resized():
	var top := func(x):
		var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 9, 0), Vector3(x, 0.1, 0))
		return get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.ZERO).y
	check_near(top.call(0), 1.8, 0.01)
	hero.height = 1.0
	hero.position.x = 4
	await ticks(3)
	check_eq(top.call(0), 0.0)
	check_near(top.call(4), 1.0, 0.01)


func test_an_exception_holds_from_either_side_and_outlives_its_body():
	var first := box(Vector3(2, 1, 0), Vector3(0.2, 2, 9))
	var second := box(Vector3(4, 1, 0), Vector3(0.2, 2, 9))
	var npc = character(Vector3(6, 0, 0))
	var doomed := box(Vector3(0, 1, 9), Vector3.ONE)
	box(Vector3(8.35, 1, 0), Vector3(0.2, 2, 9))
	hero.add_collision_exception_with(first)
	hero.add_collision_exception_with(doomed)
	second.add_collision_exception_with(hero)
	second.add_collision_exception_with(doomed)
	npc.add_collision_exception_with(hero)
	hero.steer = Vector2.RIGHT
	await ticks(5)
	doomed.free()
	await ticks(120)
	check_near(hero.position.x, 7.9, 1e-3)
	check_eq(npc.position, Vector3(6, 0, 0))
	hero.remove_collision_exception_with(first)
	hero.steer = Vector2.LEFT
	await ticks(120)
	check_near(hero.position.x, 2.45, 1e-3)


func test_exceptions_hold_at_once_in_a_crowd():
	for i in 200:
		character(Vector3(i % 20 - 10, 0, 20 + floorf(i / 20.0)))
	var doors := range(6).map(func(i): return box(Vector3(4 + i * 4, 1, 0), Vector3(0.2, 2, 9)))
	for door in doors:
		door.add_collision_exception_with(hero)
	hero.steer = Vector2.RIGHT
	await ticks(20)
	for tick in 300:
		if tick % 37 == 0:
			character(hero.position + Vector3.RIGHT).add_collision_exception_with(hero)
		await ticks()
		check_near(hero.velocity.x, 5.0, 1e-6, "tick %d" % tick)
	check_lt(doors[-1].position.x, hero.position.x)


func test_a_handler_may_free_anything():
	var other = character(Vector3(3, 0, 0))
	await ticks(1)
	hero.jumped.connect(func(..._arguments): other.free())
	hero.landed.connect(func(_speed): get_child(0).free())
	hero.jump()
	other.jump()
	await ticks(90)
	check(not is_instance_valid(other) and hero.position.y < -0.5)


func test_it_keeps_moving_when_reparented_pooled_or_duplicated():
	hero.steer = Vector2.RIGHT
	hero.movement.speed = 3.0
	await ticks(10)
	var copy = hero.duplicate()
	copy.position.z = 5
	add_child(copy)
	hero.reparent(add("Node3D", {position = Vector3(1, 2, 3), rotation = Vector3(0, 1, 0)}))
	check_near(hero.velocity.x, 3.0, 1e-6)
	var parent = hero.get_parent()
	var before = hero.global_position
	parent.remove_child(hero)
	await ticks(5)
	parent.add_child(hero)
	await ticks(20)
	check_near(hero.global_position.distance_to(before + Vector3.RIGHT), 0, 1e-4)
	check_eq([copy.movement.speed, copy.get_shape_owners().size()], [3.0, 1])


func test_it_stays_upright_when_told_to_look_up():
	hero.look_at(Vector3(-3, 5, 0))
	await ticks(1)
	check_near(hero.rotation.distance_to(Vector3(0, PI / 2, 0)), 0, 1e-5)


func test_a_scaled_character_stays_as_drawn():
	hero.scale = Vector3.ONE * 2
	hero.steer = Vector2.RIGHT
	await ticks(20)
	check_near(hero.scale.distance_to(Vector3.ONE * 2), 0, 1e-4)
	check_near(hero.rotation.y, -PI / 2, 1e-4)


func test_a_scene_with_one_loads_and_instantiates_on_a_thread():
	hero.movement.speed = 7.0
	var packed := PackedScene.new()
	packed.pack(hero)
	var path := "user://threaded_%d.tscn" % OS.get_process_id()
	ResourceSaver.save(packed, path)
	var worker := Thread.new()
	worker.start(func(): return load(path).instantiate())
	var loaded = add(worker.wait_to_finish(), {position = Vector3(0, 0, 5), steer = Vector2.RIGHT})
	DirAccess.remove_absolute(path)
	await ticks(30)
	check_near(loaded.velocity.x, 7.0, 1e-6)


func test_each_move_has_its_signal():
	box(Vector3(1, 5, 0), Vector3(1, 10, 9))
	box(Vector3(0, 2.6, 0.25), Vector3(9, 0.2, 0.2))
	var knobs := {air_jumps = 1, wall_slide_speed = 1.0, wall_jump_speed = 4.0, dash_speed = 9.0}
	knobs.merge({corner_correction = 0.3, release_gravity_scale = 1.2, max_fall_speed = 3.0})
	for knob in knobs:
		hero.movement.set(knob, knobs[knob])
	var heard := {}
	var names := ["corner_corrected", "jump_cut", "wall_slide_started", "wall_slide_ended"]
	names += ["wall_jumped", "air_jumped", "dashed", "reached_max_fall_speed"]
	for title in names:
		hero.connect(title, func(..._arguments): heard[title] = true)
	hero.jump()
	await ticks(20)
	hero.steer = Vector2.RIGHT
	check(await until(hero.is_wall_sliding))
	hero.teleport(Vector3(0.14, 6, 0))
	await ticks(10)
	for act in [hero.jump, hero.jump, hero.dash]:
		act.call()
		hero.steer = Vector2.LEFT
		await ticks(15)
	await ticks(60)
	check_eq(names.filter(func(title): return title not in heard), [])
