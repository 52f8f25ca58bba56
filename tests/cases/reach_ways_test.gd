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
