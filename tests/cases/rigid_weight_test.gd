extends "../support/rigid_case.gd"
## A character on rigid bodies.

const BOTH_ENGINES := true
const GRAVITY := 9.8
const FLOATING := {gravity_scale = 0.0, lock_rotation = true, linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE}


## Floats on four springs, with its top at 0 when empty.
class Raft:
	extends RigidBody3D

	var stiffness := 2500.0

	func _physics_process(_delta: float) -> void:
		for corner in [Vector3(-1.5, 0, -1.5), Vector3(-1.5, 0, 1.5), Vector3(1.5, 0, -1.5), Vector3(1.5, 0, 1.5)]:
			var arm: Vector3 = basis * corner
			var rising := (linear_velocity + angular_velocity.cross(arm)).y
			var lift := mass * GRAVITY / 4 - stiffness * (position.y + arm.y + 0.2) - mass * rising
			apply_force(Vector3.UP * lift, arm)


func test_a_lift_bears_its_mass_wherever_it_stands():
	for x in [0.0, 1.9, 2.2, 0.5, -1.0]:
		var masses := [rng.randf_range(100, 2000), rng.randf_range(20, 200)]
		await start_over([x, masses], any_tick_rate())
		var lift := rigid_box(Vector3(0, -0.25, 0), Vector3(4, 0.5, 4), masses[0], FLOATING)
		var hero = character(Vector3(x, 0, 0), {mass = masses[1]})
		lift.constant_force = Vector3.UP * (masses[1] * GRAVITY + (masses[0] + masses[1]) * 2)
		await seconds(0.5)
		var before := lift.linear_velocity.y
		check_eq((await watch(hero, 1)).airborne, 0)
		check_near(lift.linear_velocity.y - before, 2.0, 0.1, "the lift's acceleration")


func test_a_lift_takes_it_up_through_a_one_way_platform():
	var lift := rigid_box(Vector3(0, -0.25, 0), Vector3(1, 0.5, 1), 1000, FLOATING)
	lift.constant_force = Vector3.UP * 3000
	var shelf = add("StaticBody3D", {position = Vector3(0, 3, 0), collision_layer = 2})
	add("OneWayShape3D", {shape = BoxShape3D.new()}, shelf)
	var hero = character(Vector3.ZERO, {collision_mask = 3})
	for i in 150:
		await get_tree().physics_frame
		check(hero.get_collision_exceptions().is_empty())
	check_near(hero.position.y, (3000 - 686) / 1070.0 * 2.5 * 2.5 / 2, 0.2)


func test_a_character_on_its_head_weighs_too():
	var lift := rigid_box(Vector3(0, -0.25, 0), Vector3(4, 0.5, 4), 360, FLOATING)
	lift.constant_force = Vector3.UP * (140 * GRAVITY + 500)
	character()
	var upper = character(Vector3(0, 1.8, 0))
	await seconds(0.5)
	var before := lift.linear_velocity.y
	check_eq((await watch(upper, 1)).airborne, 0)
	check_near(lift.linear_velocity.y - before, 1.0, 0.1)


func test_a_seesaw_goes_down_on_the_heavier_side():
	for crate_mass in [45.0, 100.0, 45.0, 100.0]:
		await start_over(crate_mass, any_tick_rate())
		var plank := rigid_box(Vector3(0, -0.1, 0), Vector3(6, 0.2, 2), rng.randf_range(10, 200))
		add("HingeJoint3D", {position = plank.position, node_a = plank.get_path()})
		rigid_box(Vector3(-2, 0.25, 0), Vector3.ONE * 0.5, crate_mass)
		var hero = character(Vector3(2, 0, 0))
		await seconds(0.1)
		check_eq((await watch(hero, 0.5)).airborne, 0)
		check_gt(plank.rotation_degrees.z * signf(crate_mass - 70), 2.0)


func test_it_lands_with_its_momentum():
	for i in 4:
		var mass := rng.randf_range(30, 700)
		await start_over(mass, any_tick_rate())
		var raft := rigid_box(Vector3(0, -0.25, 0), Vector3(4, 0.5, 4), mass, FLOATING)
		var hero = character(Vector3(0, rng.randf_range(1, 4), 0))
		var landings := record(hero.landed)
		await until(hero.is_on_floor)
		await ticks(2)
		var shared: float = -70 * (landings[0][0] + GRAVITY * 2 / Engine.physics_ticks_per_second) / (70 + mass)
		check_near(raft.linear_velocity.y, shared, -shared * 0.1)
		check_eq((await watch(hero, 0.5)).airborne, 0)


func test_a_raft_sinks_by_its_weight_and_is_calm_under_a_walk():
	for mass in [30.0, 100.0, 500.0]:
		await start_over(mass, any_tick_rate())
		var raft: RigidBody3D = box(Vector3(0, -0.2, 0), Vector3(4, 0.4, 4), Raft.new())
		raft.mass = mass
		var hero = character()
		await seconds(3)
		check_near(raft.position.y, -0.2 - 70 * GRAVITY / 10000, 0.01)
		for way in [Vector2.RIGHT, Vector2.LEFT, Vector2.LEFT, Vector2.ZERO, Vector2.ZERO]:
			hero.steer = way * 0.5
			var seen := await watch(hero, 0.6, [raft])
			check_eq(seen.airborne, 0)
			check_lt(seen.speed, 2.9)
			check_lt(seen.body_speed, 0.3)
		check_lt((await watch(hero, 3)).strayed, 0.2)


func test_it_stands_still_on_a_box_of_any_mass():
	for mass in [0.05, 0.3, 1.0, 5.0, 200.0]:
		var size := rng.randf_range(0.3, 1.2)
		await start_over([mass, size], any_tick_rate())
		ground()
		var crate := rigid_box(Vector3(0, size / 2, 0), Vector3.ONE * size, mass)
		var hero = character(Vector3(size * rng.randf_range(-0.4, 0.4), size + rng.randf_range(0, 3), 0))
		var seen := await watch(hero, 2, [crate])
		check_lt(seen.speed, 1.0)
		check_lt(seen.body_speed, 1.0)
		check_near(hero.position.y, size, 0.04)
		check_lt((await watch(hero, 2)).strayed, 0.005)


func test_a_box_underfoot_flings_neither():
	for i in 16:
		var setup := [rng.randf_range(0.1, 0.58), [0.05, 1.0, 10.0, 200.0][i % 4], rng.randf_range(0.2, 1)]
		await start_over(setup, any_tick_rate())
		ground()
		var crate := rigid_box(Vector3(2, setup[0] / 2, rng.randf_range(-0.4, 0.4)), Vector3.ONE * setup[0], setup[1])
		crate.rotation.y = rng.randf() * TAU
		var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT * setup[2]})
		var seen := await watch(hero, 1 / setup[2], [crate])
		check_lt(seen.speed, 5 * setup[2] + 1)
		check_lt(seen.body_speed, 5 * setup[2] + 1.5)
		check_gt(hero.position.x, 4.0)


func test_a_ball_underfoot_flings_neither():
	for i in 12:
		var setup := [rng.randf_range(0.1, 0.6), [0.1, 1.0, 20.0][i % 3], rng.randf_range(-0.3, 0.3)]
		await start_over(setup, any_tick_rate())
		ground()
		var ball := rigid_ball(Vector3(0, setup[0], 0), setup[0], setup[1])
		var hero = character(Vector3(setup[2], setup[0] * 2 + 1, 0))
		var seen := await watch(hero, 3, [ball])
		check_lt(seen.speed, 5.0)
		check_lt(seen.body_speed, 5.0)
		check_gt(ball.position.y, setup[0] - 0.05)


func test_a_light_thing_that_rolls_under_its_feet_does_not_throw_it():
	for i in 6:
		var radius := rng.randf_range(0.1, 0.3)
		await start_over(radius, any_tick_rate())
		ground()
		var rolling := {linear_velocity = Vector3.RIGHT * 6, angular_velocity = Vector3.FORWARD * 6 / radius}
		var ball := rigid_ball(Vector3(-0.6, radius, 0), radius, 0.5, rolling)
		var hero = character(Vector3(0, radius * 2 + 0.04, 0))
		check_lt((await watch(hero, 1, [ball])).speed, 3.0)


func test_it_wades_calmly_through_balls_and_litter():
	for i in 4:
		await start_over(i, any_tick_rate())
		ground()
		var litter := []
		for place in 48:
			var size := rng.randf_range(0.08, 0.4)
			var center := Vector3(2 + place % 12 * 0.5, size / 2, floorf(place / 12.0) * 0.5 - 0.75)
			var mass := rng.randf_range(0.05, 2)
			var is_ball := i % 2 == 0 or place % 2 == 0
			litter.append(rigid_ball(center, size / 2, mass) if is_ball else rigid_box(center, Vector3.ONE * size, mass))
		var hero = character(Vector3(0, 0, rng.randf_range(-0.3, 0.3)), {steer = Vector2.RIGHT})
		var seen := await watch(hero, 2.5, litter)
		check_lt(seen.speed, 6.5)
		check_lt(seen.rise, 0.7)
		check_lt(seen.body_speed, 10.0)
		check_gt(hero.position.x, 9.5)
		check(litter.all(func(it): return it.position.y > 0), "nothing is pressed through the floor")
