extends "../support/case.gd"

const ISLAND := Vector3(9, 1, 0)
const TOWER := Vector3(-2, 4, -2)

var hero
var reach


func before_each():
	box(Vector3(0, -0.5, 0), Vector3(8, 1, 8))
	box(ISLAND + Vector3.DOWN * 0.5, Vector3(4, 1, 4))
	box(TOWER + Vector3.DOWN * 2, Vector3(2, 4, 2))
	hero = character(Vector3.ZERO)
	reach = add("PlatformerReach")


func _area(center: Vector3, shape: Shape3D, group: String) -> Area3D:
	var area: Area3D = add("Area3D", {"position": center})
	add("CollisionShape3D", {"shape": shape}, area)
	area.add_to_group(group)
	return area


func _follows(route) -> bool:
	var finished := record(hero.route_finished)
	hero.follow_route(route)
	return await until(func(): return finished.size() == 1, 1800)


func test_a_character_follows_a_route_to_its_end():
	check_eq(reach.bake(), OK)
	check(reach.can_reach(Vector3.ZERO, ISLAND))
	check(not reach.can_reach(Vector3.ZERO, TOWER))
	check_eq(reach.get_route(Vector3.ZERO, TOWER), null)
	var route = reach.get_route(Vector3.ZERO, ISLAND)
	check_eq(route.get_leap_count(), 1)
	check_between(route.get_length(), 9.0, 14.0)
	check_near(route.get_points()[-1].distance_to(ISLAND), 0.0, 0.01)
	var jumps := record(hero.jumped)
	check(await _follows(route), "it finishes")
	check_near(hero.position.distance_to(ISLAND), 0.0, 0.01)
	check_eq([jumps.size(), hero.steer, hero.is_following_route()], [1, Vector2.ZERO, false])


func test_it_plans_again_when_moved_and_fails_when_there_is_no_way():
	box(Vector3(30, -0.5, 0), Vector3(4, 1, 4))
	reach.bake()
	var route = reach.get_route(Vector3.ZERO, ISLAND)
	get_tree().create_timer(0.5).timeout.connect(hero.teleport.bind(TOWER))
	check(await _follows(route), "it finishes from the tower")
	var failures := record(hero.route_failed)
	hero.teleport(Vector3(30, 0, 0))
	hero.follow_route(route)
	check(await until(func(): return failures.size() == 1), "it gives up")
	check(hero.is_on_floor())


func test_stopping_lets_go_and_fires_nothing():
	reach.bake()
	var signals := [record(hero.route_finished), record(hero.route_failed)]
	hero.follow_route(reach.get_route(Vector3.ZERO, ISLAND))
	await ticks(10)
	check(hero.is_following_route() and hero.steer != Vector2.ZERO)
	hero.stop_route()
	await ticks(200)
	check_eq([hero.steer, signals], [Vector2.ZERO, [[], []]])


func test_a_route_rewinds_and_finishes_once():
	var world = add("PlatformerWorld", {"auto_step": false})
	reach.bake()
	var finished := record(hero.route_finished)
	hero.follow_route(reach.get_route(Vector3.ZERO, ISLAND))
	for tick in 50:
		world.step()
	var saved = world.save_state()
	var hashes := [[], []]
	for run in hashes:
		check_eq(world.load_state(saved), OK)
		for tick in 200:
			world.step()
			run.append(world.state_hash())
		check_near(hero.position.distance_to(ISLAND), 0.0, 0.01)
	check(hashes[0] == hashes[1], "both runs are the same")
	check_eq(finished.size(), 1)


func test_it_rides_a_path_platform_whenever_it_sets_off():
	var lift = add("PathPlatform", {"position": Vector3(-2, 0.2, 0.2), "waypoints": [Vector3(0, 4, 0)]})
	var deck := BoxShape3D.new()
	deck.size = Vector3(2, 0.2, 2)
	add("CollisionShape3D", {"shape": deck}, lift)
	await ticks(50)
	reach.bake()
	await ticks(77)
	check(not reach.is_stale(), "a platform on its path changes nothing")
	hero.teleport(ISLAND)
	check(await _follows(reach.get_route(ISLAND, TOWER)), "it gets up the tower")


func test_a_lower_jump_makes_the_bake_stale_and_a_coin_unreachable():
	var coins := [Vector3(2, 1, 2), Vector3(2, 3.3, 2)].map(func(at): return _area(at, SphereShape3D.new(), "coins"))
	reach.bake()
	check(not reach.is_stale())
	check_eq(reach.get_unreachable("coins").size(), 0)
	hero.movement.jump_height = 0.6
	check(reach.is_stale())
	reach.bake()
	check_eq(Array(reach.get_unreachable("coins")), [coins[1]])
	check(reach.can_touch(Vector3.ZERO, coins[0]) and not reach.can_touch(Vector3.ZERO, coins[1]))


func test_a_solid_or_a_bare_node_can_be_touched():
	var far: Node3D = box(Vector3(0, 9, 0), Vector3.ONE)
	var near: Node3D = box(Vector3(2, 2, 2), Vector3(1.5, 4, 1.5))
	reach.bake()
	check(reach.can_touch(Vector3.ZERO, near) and not reach.can_touch(Vector3.ZERO, far))
	check(reach.can_touch(Vector3.ZERO, add("Marker3D", {"position": ISLAND})))
	check(not reach.can_touch(Vector3.ZERO, add("Marker3D", {"position": TOWER})))


func test_groups_and_bounds_change_what_is_baked():
	var door: Node3D = box(Vector3(5.5, 0, 0), Vector3(0.5, 40, 40))
	reach.bake()
	check(not reach.can_reach(Vector3.ZERO, ISLAND), "a door is in the way")
	door.add_to_group("reach_ignore")
	reach.bake()
	check(reach.can_reach(Vector3.ZERO, ISLAND), "the door is left out")
	reach.bounds = AABB(Vector3(-5, -5, -5), Vector3(10, 10, 10))
	reach.bake()
	check(not reach.can_reach(Vector3.ZERO, ISLAND), "the island is out of bounds")
	reach.bounds = AABB()
	var beyond := WorldBoundaryShape3D.new()
	beyond.plane = Plane(Vector3.LEFT, 0)
	_area(Vector3(6, 0, 0), beyond, "hazards")
	reach.bake()
	check(not reach.can_reach(Vector3.ZERO, ISLAND) and reach.can_reach(Vector3.ZERO, Vector3(3, 0, 3)), "a hazard")


func test_a_background_bake_gives_the_same_and_can_be_cancelled_or_abandoned():
	reach.bake()
	var first = reach.data
	var ends := record(reach.bake_finished)
	reach.bake_in_background()
	check(reach.is_baking() and reach.can_reach(Vector3.ZERO, ISLAND))
	reach.cancel_bake()
	await _bake_ends()
	check(reach.data == first and ends.size() == 1, "cancelling keeps the old bake")
	reach.bake_in_background()
	await _bake_ends()
	check(reach.data != first and reach.data.bytes == first.bytes and ends.size() == 2, "the new bake is the same")
	reach.bake_in_background()
	reach.free()


func test_a_bake_with_no_thread_goes_on_in_slices():
	box(Vector3(0, -8, 0), Vector3(60, 1, 60))
	reach.bake_in_background(false)
	OS.delay_msec(100)
	check_eq(reach.get_bake_progress(), 0.0, "nothing happens between frames")
	check(await until(func(): return not reach.is_baking(), 6000))
	var fresh = add("PlatformerReach")
	fresh.bake()
	check(reach.data.bytes == fresh.data.bytes)


func test_a_bake_after_an_edit_equals_a_fresh_one():
	var step := box(Vector3(2, 1, 2), Vector3(2, 0.3, 2))
	reach.bake()
	var first: PackedByteArray = reach.data.bytes
	step.position = Vector3(0.5, 0.9, 2)
	await ticks(2)
	reach.bake()
	var fresh = add("PlatformerReach")
	fresh.bake()
	check(reach.data.bytes == fresh.data.bytes and reach.data.bytes != first)


func test_it_bakes_under_a_fixed_up_and_refuses_gravity_areas():
	var turn := Basis(Vector3(1, 0, 2).normalized(), 2.0)
	basis = turn
	hero.up_direction = turn.y
	await ticks(5)
	check_eq(reach.bake(), OK)
	check(not reach.can_reach(Vector3.ZERO, turn * TOWER))
	check(await _follows(reach.get_route(Vector3.ZERO, turn * ISLAND)))
	check_near(hero.global_position, turn * ISLAND, 0.02)
	_area(Vector3.ZERO, SphereShape3D.new(), "planets").gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	hero.use_gravity_areas = true
	expect_error("follows gravity areas")
	check_eq(reach.bake(), FAILED)


func _bake_ends():
	while reach.is_baking():
		OS.delay_msec(10)
		await frames()


func test_a_handler_may_ask_and_bake_again():
	var answers := []
	var ask := func():
		answers.append(reach.can_reach(Vector3.ZERO, ISLAND))
		if answers.size() == 1:
			reach.bake_in_background()
	reach.bake_finished.connect(ask)
	reach.bake()
	await _bake_ends()
	check_eq(answers, [true, true])


func test_a_saved_bake_loads_and_a_damaged_one_is_refused():
	reach.bake()
	var folder := DirAccess.create_temp("reach")
	for file in ["bake.res", "bake.tres"]:
		var path := folder.get_current_dir().path_join(file)
		check_eq(ResourceSaver.save(reach.data, path), OK)
		var other = add("PlatformerReach", {"data": load(path)})
		check(not other.is_stale() and other.can_reach(Vector3.ZERO, ISLAND), file)
	var damaged: PackedByteArray = reach.data.bytes.slice(0, 500)
	expect_error("damaged or cut short")
	reach.data.bytes = damaged
	check(not reach.is_baked() and reach.data.bytes == damaged)


func test_mistakes_get_one_message_each():
	expect_error("no bake yet")
	check(not reach.can_reach(Vector3.ZERO, ISLAND))
	reach.bake()
	expect_error("to must be finite")
	check_eq(reach.get_route(Vector3.ZERO, Vector3(NAN, 0, 0)), null)
	expect_error("was given null")
	hero.follow_route(null)
	expect_error("cell_size")
	reach.cell_size = -1.0
	reach.cell_size = 0.7
	hero.collision_mask = 2
	expect_error("no floor to stand on")
	check_eq(reach.bake(), FAILED)
	check(reach.is_baked(), "the old bake is kept")
	hero.free()
	expect_error("no character")
	check_eq(reach.bake(), FAILED)
