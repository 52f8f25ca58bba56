extends "../support/case.gd"
## Collision exceptions hold from the next step in any crowd, and reading them logs nothing and wakes nothing.

const BOTH_ENGINES := true


func before_each():
	ground(-5.0, 400.0)


func test_a_whole_crowd_drops_through_its_floors_on_the_next_step():
	var floors := range(40).map(func(i): return box(Vector3(i * 3, -0.5, 0), Vector3.ONE))
	var heroes := range(40).map(func(i): return character(Vector3(i * 3, 0, 0)))
	await ticks(10)
	check(heroes.all(func(hero): return hero.is_on_floor()))
	for i in 40:
		var pair := [floors[i], heroes[i]]
		pair[i % 2].add_collision_exception_with(pair[1 - i % 2])
	await ticks()
	check(not heroes.any(func(hero): return hero.is_on_floor()))


func test_a_body_whose_exception_was_freed_far_away_is_met_in_silence_and_sleeps_on():
	var hero = character(Vector3(0, -5, 0))
	var crate := box(Vector3(50, -4.5, 0), Vector3.ONE, RigidBody3D.new())
	check(await until(func(): return crate.sleeping))
	var bullet := box(Vector3(0, 0, 90), Vector3.ONE, CharacterBody3D.new())
	crate.add_collision_exception_with(bullet)
	await ticks(2)
	bullet.free()
	check(await until(func(): return crate.sleeping))
	hero.collision_layer = 0
	hero.teleport(Vector3(48.5, -5, 0))
	for tick in 20:
		await ticks()
		check(crate.sleeping)
