extends "../support/case.gd"
## Routes by links, ready moves and zones.

var hero
var reach


func before_each():
	box(Vector3(0, -0.5, 0), Vector3(12, 1, 6))
	hero = character(Vector3.ZERO)
	reach = add("PlatformerReach")


func _arrives(to: Vector3) -> void:
	var route = reach.get_route(hero.position, to)
	if check(route != null, "there is a route to %s" % to):
		var finished := record(hero.route_finished)
		hero.follow_route(route)
		check(await until(func(): return finished.size() == 1, 1800), "it finishes")
		check_near(hero.position.distance_to(to), 0.0, 0.05)


func _zone(type: String, center: Vector3, size: Vector3, properties := {}) -> Area3D:
	var shape := BoxShape3D.new()
	shape.size = size
	var zone: Area3D = add(type, properties.merged({"position": center}))
	add("CollisionShape3D", {"shape": shape}, zone)
	return zone


## Checks that there is no route to `to` until the hero has this move, and then follows it.
func _needs(type: String, to: Vector3) -> Node:
	reach.bake()
	check(not reach.can_reach(Vector3.ZERO, to), "it takes a %s" % type)
	var move = add(type, {}, hero)
	check(reach.is_stale())
	reach.bake()
	await _arrives(to)
	check(not reach.is_stale(), "the bake does not depend on what the hero has done")
	return move


func test_a_ledge_is_grabbed_by_a_player_too():
	box(Vector3(6, 1.4, 0), Vector3(4, 2.8, 4))
	add("JumpInput", {}, hero)
	var grab = await _needs("PlatformerLedgeGrab", Vector3(6, 2.8, 0))
	grab.reach = 0.5
	check(reach.is_stale())


func test_a_ladder_is_climbed():
	box(Vector3(0, 3, -4), Vector3(4, 6, 4))
	_zone("PlatformerLadder", Vector3(1, 3, -1.7), Vector3(1, 6, 0.6))
	await _needs("PlatformerClimb", Vector3(0, 6, -4))


func test_a_crawlway_is_crawled_by_a_player_too():
	box(Vector3(3, 5, 0), Vector3(2, 8, 30))
	add("JumpInput", {}, hero)
	await _needs("PlatformerCrouch", Vector3(5.5, 0, 0))


func test_water_is_swum():
	_zone("PlatformerWater", Vector3(14, -2.2, 0), Vector3(16, 4, 6))
	box(Vector3(24, -2, 0), Vector3(4, 4, 6))
	await _needs("PlatformerSwim", Vector3(24, 0, 0))


func test_a_stored_bake_knows_water_before_the_first_step():
	add("PlatformerSwim", {}, hero)
	var pool := [Vector3(14, -2.2, 0), Vector3(16, 4, 6)]
	var water := _zone("PlatformerWater", pool[0], pool[1])
	reach.bake()
	water.free()
	_zone("PlatformerWater", pool[0], pool[1])
	check(reach.can_reach(Vector3.ZERO, Vector3(18, -0.2, 0)))


func test_a_gap_is_glided_over():
	box(Vector3(22, -5.5, 0), Vector3(4, 1, 4))
	await _needs("PlatformerGlide", Vector3(22, -5, 0))


func test_a_spring_counts_unless_it_is_ignored_and_a_coin_never_does():
	var top := Vector3(6, 3.6, 0)
	box(top + Vector3.DOWN * 1.8, Vector3(4, 3.6, 4))
	var spring = _zone("PlatformerSpring", Vector3(2.5, 0.1, 0), Vector3(1, 0.2, 1))
	var coin := _zone("PlatformerZone", Vector3(2.5, 5, 0), Vector3.ONE * 0.5)
	reach.bake()
	check(reach.can_touch(Vector3.ZERO, coin))
	await _arrives(top)
	coin.free()
	check(not reach.is_stale())
	spring.add_to_group("reach_ignore")
	check(reach.is_stale())
	reach.bake()
	check(not reach.can_reach(Vector3.ZERO, top))
	spring.remove_from_group("reach_ignore")
	spring.height = 2.0
	reach.bake()
	check(not reach.can_reach(Vector3.ZERO, top))


func test_a_link_stands_for_a_teleporter():
	var island := Vector3(20, 3, 0)
	box(island + Vector3.DOWN * 0.5, Vector3(4, 1, 4))
	reach.bake()
	check(not reach.can_reach(Vector3.ZERO, island))
	var link = add("PlatformerLink", {"position": Vector3(4, 0, 1), "end": Vector3(15, 3, 0)})
	check(reach.is_stale())
	reach.bake()
	check(not reach.is_stale() and not reach.can_reach(island, Vector3.ZERO))
	hero.step_started.connect(
		func(_delta):
			if hero.position.distance_to(link.position) < 0.3:
				hero.teleport(link.to_global(link.end))
	)
	await _arrives(island)
	link.enabled = false
	check(reach.is_stale())


func test_a_link_with_no_floor_is_named():
	add("PlatformerLink", {"name": "Cannon", "end": Vector3(40, 0, 0)})
	expect_warning("the link Cannon is left out")
	check_eq(reach.bake(), OK)
