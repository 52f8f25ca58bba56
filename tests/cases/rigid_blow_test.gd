extends "../support/rigid_case.gd"
## Rigid bodies that come at a character, and those that it pushes.

const BOTH_ENGINES := true
const FLOATING := {gravity_scale = 0.0, lock_rotation = true, linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE}


func test_light_things_do_not_move_it():
	for i in 10:
		var setup := [rng.randf_range(0.01, 0.3), rng.randf_range(2, 40), rng.randf_range(0.1, 1.7)]
		await start_over(setup, any_tick_rate())
		ground()
		var hero = character()
		await ticks(2)
		var thrown := {linear_velocity = Vector3.RIGHT * setup[1], continuous_cd = i % 2 == 0, collision_mask = 1 + i % 3}
		rigid_ball(Vector3(-1.5, setup[2], rng.randf_range(-0.2, 0.2)), 0.1, setup[0], thrown)
		check_lt((await watch(hero, 1.5)).strayed, 0.05)


func test_a_blow_is_shared_by_mass():
	for i in 8:
		var setup := [rng.randf_range(20, 600), rng.randf_range(4, 12), rng.randf_range(40, 140)]
		await start_over(setup, any_tick_rate())
		var hero = character(Vector3.ZERO, {"mass": setup[2], "movement:gravity_scale": 0, "movement:air_control": 0})
		var block := rigid_box(Vector3(-3, 0.9, 0), Vector3(1, 3, 3), setup[0], FLOATING)
		block.linear_velocity = Vector3.RIGHT * setup[1]
		block.continuous_cd = i % 2 == 0
		await seconds(1)
		var shared: float = setup[0] * setup[1] / (setup[0] + setup[2])
		check_near(hero.velocity.x, shared, shared * 0.1, "the character")
		check_near(block.linear_velocity.x, shared, shared * 0.1, "the block")


func test_a_boulder_sweeps_it_along_against_the_grip_of_its_feet():
	for i in 4:
		var mass := rng.randf_range(300, 3000)
		await start_over(mass, any_tick_rate())
		ground()
		var hero = character()
		var block := rigid_box(Vector3(-2, 1.1, 0), Vector3(1, 2, 3), mass, FLOATING)
		block.linear_velocity = Vector3.RIGHT * 6
		var seen := await watch(hero, 1.2)
		check_lt(seen.speed, 7.0)
		check_eq(seen.airborne, 0)
		check_gt(hero.position.x, block.position.x + 0.8)
		check_near(block.linear_velocity.x, (6 * mass - 686) / (mass + 70), 0.5)


func test_a_body_that_pins_it_to_a_wall_is_stopped():
	for mass in [5.0, 50.0, 500.0]:
		await start_over(mass, any_tick_rate())
		ground()
		box(Vector3(1.1, 2, 0), Vector3(0.2, 4, 6))
		var hero = character()
		var block := rigid_box(Vector3(-1.5, 1.1, 0), Vector3(1, 2, 3), mass, FLOATING)
		block.constant_force = Vector3.RIGHT * (1000 + mass * 3)
		await seconds(3)
		check_near(hero.position.x, 0.65, 0.02)
		check_near(block.position.x, -0.2, 0.08)
		check_lt((await watch(hero, 1)).strayed, 0.01)


func test_a_light_crate_with_a_piston_behind_it_pushes():
	ground()
	var hero = character()
	var crate := rigid_box(Vector3(-1.5, 0.5, 0), Vector3(1, 1, 3), 2)
	var piston := box(Vector3(-2.6, 0.6, 0), Vector3(1, 1, 3), AnimatableBody3D.new())
	for i in 150:
		piston.position.x = -2.6 + i * 2.0 / 60
		await ticks()
	check_near(crate.position.x, piston.position.x + 1, 0.1)
	check_between(hero.position.x - crate.position.x, 0.7, 1.1)


func test_a_blow_does_not_follow_it_through_a_teleport():
	for delay in range(4, 11):
		await start_over(delay)
		ground()
		var hero = character()
		rigid_box(Vector3(-2, 1.1, 0), Vector3(1, 2, 3), 500, FLOATING).linear_velocity = Vector3.RIGHT * 10
		for i in delay:
			await get_tree().physics_frame
		hero.teleport(Vector3(0, 0, 20))
		await ticks(10)
		check_eq(hero.position, Vector3(0, 0, 20))


func test_a_ball_that_leans_on_it_does_not_move_it():
	ramp(Vector3(-5, -5 * tan(deg_to_rad(15)), 0), 15)
	var hero = character(Vector3(0, 0.1, 0))
	rigid_ball(Vector3(1, 0.8, 0), 0.5, 20, {axis_lock_linear_z = true})
	await seconds(1.5)
	check_lt((await watch(hero, 3)).strayed, 0.02)


func test_a_crate_on_its_head_cuts_a_jump_by_its_mass():
	for mass in [0.1, 1.0, 10.0, 70.0, 500.0]:
		await start_over(mass, any_tick_rate())
		ground()
		var hero = character()
		var crate := rigid_box(Vector3(0, 2.11, 0), Vector3.ONE * 0.6, mass, {lock_rotation = true})
		await seconds(0.1)
		check_lt((await watch(hero, 1)).strayed, 0.01)
		check_near(crate.position.y, 2.1, 0.04)
		var bumps := record(hero.hit_ceiling)
		hero.jump()
		check_near((await watch(hero, 1.5)).rise, 1.2 * (70 / (70 + mass)) ** 2, 0.12)
		check_lt(bumps.size(), 3)


func test_it_pushes_with_its_push_force_and_no_more():
	for force in [0.0, 100.0, 600.0, 2000.0]:
		var mass := rng.randf_range(500, 1500)
		await start_over([force, mass], any_tick_rate())
		ground()
		var block := rigid_box(Vector3(2, 1.1, 0), Vector3(1, 2, 3), mass, FLOATING)
		var hero = character(Vector3.ZERO, {"steer": Vector2.RIGHT, "movement:push_force": force})
		await until(hero.is_on_wall)
		await seconds(1)
		check_near(block.linear_velocity.x * mass, force, force * 0.07 + 5)


func test_its_push_force_reaches_a_heavy_body_through_a_light_one():
	for light in [0.5, 5.0]:
		await start_over(light)
		ground()
		rigid_box(Vector3(1, 1.1, 0), Vector3(0.5, 2, 3), light, FLOATING)
		var block := rigid_box(Vector3(1.75, 1.1, 0), Vector3(1, 2, 3), 500, FLOATING)
		var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT})
		await until(hero.is_on_wall)
		await seconds(1)
		check_between(block.linear_velocity.x * 500, 400, 640)


func test_a_body_whose_mask_leaves_it_out_is_neither_pushed_nor_weighed_on():
	ground()
	var crate := rigid_box(Vector3(2, 0.5, 0), Vector3.ONE, 1)
	var raft := rigid_box(Vector3(0, 3, 5), Vector3(2, 0.2, 2), 1, FLOATING)
	var pusher = character(Vector3.ZERO, {collision_layer = 2, steer = Vector2.RIGHT})
	var rider = character(Vector3(0, 4, 5), {collision_layer = 2})
	await seconds(2)
	check_near(crate.position.x, 2, 0.01)
	check_near(pusher.position.x, 1.15, 0.02)
	check_near(raft.position.y, 3, 0.001)
	check_eq(rider.get_floor_body(), raft)


func test_a_crowd_among_rigid_bodies_stays_in_a_sealed_room_and_is_not_thrown():
	for scale in [0.3, 1.0, 3.0]:
		await start_over(scale, any_tick_rate())
		for axis in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
			for side in [-1, 1]:
				box((axis * side * 4.5 + Vector3.UP * 4) * scale, (Vector3.ONE * 10 - axis * 9) * scale)
		var crowd := []
		var bodies := []
		for i in 25:
			var place: Vector3 = Vector3(i % 5 - 2, 0.5, floorf(i / 5.0) - 2) * 1.5 * scale
			var size: float = rng.randf_range(0.15, 1) * scale
			var mass := 10 ** rng.randf_range(-1, 2.7)
			if i % 4 == 0:
				var capsule := {radius = 0.35 * scale, height = 1.8 * scale, step_height = 0.6 * scale}
				crowd.append(character(place, capsule))
			else:
				place.y = size / 2
				bodies.append(rigid_ball(place, size / 2, mass) if i % 2 else rigid_box(place, Vector3.ONE * size, mass))
		var room := AABB(Vector3(-4, -0.01, -4) * scale, Vector3.ONE * 8 * scale)
		for turn in 20:
			for hero in crowd:
				hero.steer = Vector2.from_angle(rng.randf() * TAU) * (rng.randi() % 3) / 2
				if rng.randf() < 0.3:
					hero.jump()
			for tick in Engine.physics_ticks_per_second / 3.0:
				await ticks()
				var fastest: float = crowd.map(func(it): return Vector2(it.velocity.x, it.velocity.z).length()).max()
				if not check(crowd.all(func(it): return room.has_point(it.position)), "all are in the room"):
					return
				if not check_lt(fastest, 9.0):
					return
				var flung: float = bodies.map(func(it): return (it.linear_velocity * Vector3(1, 0, 1)).length()).max()
				if not check_lt(flung, 12.0, "a body"):
					return
