extends "../support/case.gd"

const Curves := preload("../support/curves.gd")
const STRIDE := 5.0 / 60.0
const SIDE := PlatformerCharacter.PLANE_SIDE


func before_each():
	ground()


func _runner(lane: Path3D, feet: Vector3) -> PlatformerCharacter:
	return character(feet, {"plane": SIDE, "lane": lane, "steer": Vector2.RIGHT})


func _radius(who: Node3D, lane: Node3D) -> float:
	return lane.to_local(who.global_position).slide(Vector3.UP).length()


## Returns its longest move in those ticks.
func _watch(who: Node3D, count: int) -> float:
	var longest := 0.0
	for tick in count:
		var before := who.global_position
		await ticks(1)
		longest = maxf(longest, before.distance_to(who.global_position))
	return longest


func test_it_starts_on_its_lane_and_laps_it_as_path_3d_measures_it():
	var lane: Path3D = add("Path3D", {"curve": Curves.ring(3), "scale": Vector3.ONE * 2, "position": Vector3(1, 0, 2)})
	var hero := _runner(lane, Vector3(1, 0, 9))
	await ticks(15)
	for tick in 500:
		await ticks(1)
		check_near(hero.global_position, lane.to_global(lane.curve.sample_baked(hero.lane_offset / 2)), 0.02)
	check_near(hero.velocity, hero.get_lane_direction() * 5, 1e-4)
	check_near(-hero.global_basis.z, hero.get_lane_direction(), 1e-4)
	check_eq(hero.lane, lane)


func test_a_saved_scene_keeps_its_lane_and_its_facing_whichever_enters_first():
	var level := Node3D.new()
	var hero := PlatformerCharacter.new()
	var lane := Path3D.new()
	lane.curve = Curves.line(Vector3(0, 0, -9), Vector3(0, 0, 9))
	for node in [hero, lane]:
		level.add_child(node, true)
		node.owner = level
	hero.plane = SIDE
	hero.lane = lane
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	level = add(scene.instantiate())
	hero = level.get_child(0)
	check_eq(hero.lane, level.get_child(1))
	check_near(hero.lane_offset, 9.0)
	await ticks(2)
	check_near(-hero.global_basis.z, Vector3.FORWARD, 1e-4, "it faces back along the lane, as it was placed")
	hero.reparent(self)
	hero.steer = Vector2.RIGHT
	await ticks(200)
	check_near(hero.position, Vector3(0, 0, 9), 1e-3, "it stops at the end")


func test_edits_and_a_freed_lane_do_not_jolt():
	var lane: Path3D = add("Path3D", {"curve": Curves.line(Vector3(-99, 0, 0), Vector3(99, 0, 0))})
	var hero := _runner(lane, Vector3.ZERO)
	await ticks(10)
	lane.curve.set_point_position(0, Vector3(-99, 0, 2))
	lane.curve.set_point_position(1, Vector3(99, 0, 2))
	check_lt(await _watch(hero, 60), STRIDE * 1.3)
	check_near(hero.position.z, 2.0)
	lane.curve = Curves.ring(5)
	check_lt(await _watch(hero, 90), STRIDE * 1.4)
	check_near(_radius(hero, lane), 5.0, 1e-3)
	lane.free()
	await ticks(1)
	var z := hero.position.z
	check_lt(await _watch(hero, 30), STRIDE * 1.01)
	check(hero.lane == null and hero.position.z == z and hero.lane_offset == 0)


func test_a_lane_with_no_length_is_ignored_with_one_warning():
	expect_warning("at least two points")
	var hero := _runner(add("Path3D"), Vector3(0, 0, 1))
	await ticks(30)
	check(hero.position.x > 2 and hero.position.z == 1)


func test_a_parent_carries_it_with_its_lane():
	for mover in ["PathPlatform", "AnimatableBody3D"]:
		context = mover
		var ship := box(Vector3(0, 5, 0), Vector3(12, 1, 12), ClassDB.instantiate(mover))
		if mover == "PathPlatform":
			ship.waypoints = PackedVector3Array([Vector3(20, 0, 30)])
			ship.spin_degrees = 30
		else:
			ship.sync_to_physics = false
		var lane: Path3D = add("Path3D", {"curve": Curves.ring(4)}, ship)
		var hero := _runner(lane, Vector3(0, 5.5, 4))
		for tick in 200:
			if mover != "PathPlatform":
				ship.position.z += 0.05
				ship.rotation.y += 0.005
			if tick == 60:
				hero.jump()
			await ticks(1)
			check_near(_radius(hero, lane), 4.0, 0.005)
		check_near(hero.lane_offset, 200 * STRIDE, 0.6)
		check(hero.is_on_floor() and hero.position.y > 5)
		ship.free()
		hero.free()


## A level in which a zone puts a free character on a ring, and another takes it off.
func _junction() -> Array:
	var level: Node3D = add("Node3D", {"name": "Level"})
	var lane: Path3D = add("Path3D", {"name": "Ring", "curve": Curves.ring(4)}, level)
	var world = add("PlatformerWorld", {"name": "World", "auto_step": false}, level)
	var hero = add("PlatformerCharacter", {"name": "Hero", "position": Vector3(-6, 0, 5), "steer": Vector2.RIGHT}, level)
	for z in [4, -4]:
		var zone = add("PlatformerZone", {"name": "Zone%d" % z, "position": Vector3(0, 1, z)}, level)
		add("CollisionShape3D", {"shape": SphereShape3D.new(), "scale": Vector3.ONE * 3}, zone)
		zone.character_entered.connect(func(who):
			who.plane = SIDE if z > 0 else PlatformerCharacter.PLANE_FREE
			who.lane = lane if z > 0 else null)
	return [level, world, hero]


func test_a_zone_that_switches_lanes_rewinds_at_every_tick():
	var made := _junction()
	var world = made[1]
	var hero = made[2]
	var lanes := []
	for tick in 300:
		var saved: PackedByteArray = world.save_state()
		var before := [hero.position, hero.lane, hero.plane, hero.lane_offset]
		world.step()
		var after: int = world.state_hash()
		check_lt(hero.position.distance_to(before[0]), STRIDE * 1.4)
		world.load_state(saved)
		check_eq([hero.position, hero.lane, hero.plane, hero.lane_offset], before)
		world.step()
		check_eq(world.state_hash(), after)
		lanes.append(hero.lane != null)
	check(not lanes[0] and lanes[150] and not lanes[-1])


func test_a_state_finds_its_lane_in_a_fresh_level():
	var made := _junction()
	for tick in 120:
		made[1].step()
	var saved: PackedByteArray = made[1].save_state()
	made[1].step()
	var expected: Vector3 = made[2].position
	made[0].free()
	made = _junction()
	check_eq(made[1].load_state(saved), OK)
	made[1].step()
	check_eq([made[2].position, made[2].lane], [expected, made[0].get_node("Ring")])


func test_characters_on_one_lane_block_and_carry_each_other():
	var lane: Path3D = add("Path3D", {"curve": Curves.ring(3)})
	var hero := _runner(lane, Vector3(0, 0, 3))
	var rider = character(Vector3(0, 1.85, 3), {"plane": SIDE, "lane": lane})
	var post = character(Vector3(0, 0, -3), {"plane": SIDE, "lane": lane})
	hero.steer = Vector2.ZERO
	await ticks(20)
	hero.steer = Vector2.RIGHT
	await ticks(200)
	check_near(hero.position.distance_to(post.position), 0.7, 0.01)
	check_near(rider.position, hero.position + Vector3.UP * 1.8, 0.1)


func test_reach_bakes_a_lane_and_a_character_follows_the_route():
	var lane: Path3D = add("Path3D", {"curve": Curves.ring(5)})
	box(Vector3(5, 0.5, 0), Vector3(3, 1, 1))
	box(Vector3(-5, 3, 0), Vector3(3, 6, 1))
	var hero = character(Vector3(0, 0, 5), {"plane": SIDE, "lane": lane})
	var reach = add("PlatformerReach")
	check_eq(reach.bake(), OK)
	check(not reach.can_reach(hero.position, Vector3.ZERO), "the middle is off the lane")
	var finished := record(hero.route_finished)
	hero.follow_route(reach.get_route(hero.position, Vector3(-3, 0, -4)))
	check(await until(func(): return finished.size() == 1, 900))
	check_near(hero.position, Vector3(-3, 0, -4), 0.02)
	check(not reach.is_stale())
	lane.position.x = 1
	check(reach.is_stale())
