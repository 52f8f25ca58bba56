@tool
extends "support/case.gd"


func before_each():
	await new_scene()


func test_the_capsule_and_the_step_follow_their_properties():
	var hero = put("PlatformerCharacter", {"position": Vector3(1, 2, 3), "scale": Vector3.ONE * 2})
	await frames(3)
	check_near(bounds(hero, "capsule").position, Vector3(0.65, 2, 2.65), 0.001, "it ignores scale, as the step does")
	check_near(bounds(hero, "capsule").size, Vector3(0.7, 1.8, 0.7))
	check_near(bounds(hero, "step").end.y, 2.6)
	edit(hero, "height", 1.0)
	edit(hero, "step_height", 0.0)
	await frames(3)
	check_near(bounds(hero, "capsule").size.y, 1.0)
	check(drawn(hero, "step").is_empty())


func test_only_a_player_or_a_selected_character_shows_its_jump():
	var hero = put("PlatformerCharacter")
	await frames(3)
	check(drawn(hero, "jump").is_empty())
	await select(hero)
	check_near(bounds(hero, "jump").end.y, 1.2, 0.005)
	await select(null)
	check(drawn(hero, "jump").is_empty())
	put("JumpInput", {}, hero)
	await frames(3)
	check_near(bounds(hero, "jump").position.z, -4.95 - 0.35, 0.1)


func test_a_lane_shows_its_ribbon_bends_the_jump_and_warns_of_a_tight_turn():
	var lane = put("Path3D", {"curve": preload("../support/curves.gd").ring(3)})
	var hero = put("PlatformerCharacter", {"position": Vector3(3, 0, 0), "plane": 1, "lane": lane})
	put("JumpInput", {}, hero)
	await frames(3)
	check_near(bounds(hero, "lane").size, Vector3(6, 1.8, 6), 0.1)
	check_near(bounds(hero, "jump").position.z, -3.35, 0.05, "the jump goes round the ring")
	check(drawn(hero, "tight_turns").is_empty())
	edit(lane, "scale", Vector3(1, 1, 0.05))
	await frames(3)
	check_near(bounds(hero, "tight_turns").end.x, 3.35, 0.4)


func test_the_jump_follows_movement_gravity_and_facing():
	var hero = put("PlatformerCharacter", {"movement": ClassDB.instantiate("PlatformerMovement")})
	put("JumpInput", {}, hero)
	edit(hero.movement, "jump_height", 2.0)
	edit(hero, "plane", 1)
	await frames(3)
	check_near(bounds(hero, "jump").end.y, 2.0, 0.005)
	check_near(bounds(hero, "jump").end.x, 5 * 2 * sqrt(4 / 9.8) + 0.35, 0.1)
	check(drawn(hero, "short_hop").is_empty() and drawn(hero, "air_jumps").is_empty())

	var world = put("PlatformerWorld", {"gravity": 30.0, "visible": false})
	edit(hero, "rotation", Vector3(0, PI / 2, 0))
	await frames(3)
	check_near(bounds(hero, "jump").position.x, -5 * 2 * sqrt(4 / 30.0) - 0.35, 0.1)
	world.free()
	var project_gravity = ProjectSettings.get_setting("physics/3d/default_gravity")
	ProjectSettings.set_setting("physics/3d/default_gravity", 4.0)
	edit(hero.movement, "release_gravity_scale", 4.0)
	edit(hero.movement, "air_jumps", 1)
	await frames(3)
	check_near(bounds(hero, "jump").position.x, -10.35, 0.1)
	check_between(bounds(hero, "short_hop").end.y, 0.5, 0.6)
	check_near(bounds(hero, "air_jumps").end.y, 4.0, 0.01)
	ProjectSettings.set_setting("physics/3d/default_gravity", project_gravity)


func test_a_click_on_the_capsule_selects_the_character():
	var hero = put("PlatformerCharacter", {"radius": 0.8, "height": 2.0})
	await frames(3)
	for place in [Vector3(0.2, 1.1, 0.3), Vector3(0.3, 0.5, 0.1), Vector3(-0.2, 1.5, 0.3)]:
		await select(null)
		await click(place)
		check_eq(EditorInterface.get_selection().get_selected_nodes(), [hero] as Array[Node], str(place))
	await select(null)
	await click(Vector3(2, 0, 0))
	check(EditorInterface.get_selection().get_selected_nodes().is_empty(), "beside it")


func test_one_way_faces_are_those_that_hold():
	var body = put("StaticBody3D", {"position": Vector3.UP * 3})
	var holder = put("OneWayShape3D", {"shape": BoxShape3D.new()}, body)
	edit(holder.shape, "size", Vector3(4, 1, 2))
	await frames(3)
	check(bounds(holder, "faces").is_equal_approx(AABB(Vector3(-2, 3.5, -1), Vector3(4, 0, 2))))
	edit(body, "rotation", Vector3(0, 0, deg_to_rad(20)))
	await frames(3)
	check_eq(drawn(holder, "faces").size(), 12, "the top and the raised end")
	edit(holder, "surface_arc_degrees", 90.0)
	await frames(3)
	check_eq(drawn(holder, "faces").size(), 6, "the top")
	edit(holder, "shape", SphereShape3D.new())
	await frames(3)
	check_near(bounds(holder, "faces").position.y, 3 + 0.5 * cos(PI / 4))
	edit(holder, "shape", BoxMesh.new().create_trimesh_shape())
	await frames(3)
	check(drawn(holder, "faces").is_empty(), "a concave shape is solid")


func test_a_path_is_drawn_in_its_parents_axes():
	var parent = put("Node3D", {"rotation": Vector3(0, PI / 2, 0)})
	var route := PackedVector3Array([Vector3(4, 0, 0), Vector3(4, 2, 0)])
	var platform = put("PathPlatform", {"position": Vector3.UP, "rotation": Vector3.ONE, "waypoints": route}, parent)
	put("CollisionShape3D", {"shape": BoxShape3D.new()}, platform)
	await frames(3)
	check_near(drawn(platform, "handles")[1], Vector3(0, 3, -4))
	check_near(bounds(platform, "stops").get_center(), Vector3(0, 2, -4))
	var open_points := drawn(platform, "path").size()
	edit(platform, "looping", true)
	await frames(3)
	check_eq(drawn(platform, "path").size(), open_points * 3 / 2, "a third leg")


func test_waypoints_are_dragged_added_cancelled_and_undone():
	var route := PackedVector3Array([Vector3(-2, 0, 0.125)])
	var platform = put("PathPlatform", {"waypoints": route})
	await select(platform)
	await _drag(route[0], Vector3(-1.5, 1, 0.125))
	await button_at(Vector3.ZERO, false)
	check_near(platform.waypoints[0], Vector3(-1.5, 1, 0.125), 0.02)
	check_eq(platform.waypoints[0].z, 0.125, "the depth is exact")
	check_eq(scene_history().get_current_action_name(), "Move Waypoint")
	undo()
	check_eq(platform.waypoints, route)

	await frames(3)
	await _drag(route[0], Vector3(-1, 1, 0.125))
	check_ne(platform.waypoints, route, "it follows the pointer")
	await button_at(Vector3.ZERO, true, MOUSE_BUTTON_RIGHT)
	await button_at(Vector3.ZERO, false, MOUSE_BUTTON_RIGHT)
	await button_at(Vector3.ZERO, false)
	check_eq(platform.waypoints, route, "a right click cancels")

	await _drag(drawn(platform, "spare_handles")[0], Vector3(-1, 1, 0.0625))
	await button_at(Vector3.ZERO, false)
	check_eq(platform.waypoints.size(), 2)
	check_near(platform.waypoints[0], Vector3(-1, 1, 0.0625), 0.02)
	undo()
	check_eq(platform.waypoints, route)
	undo(true)
	check_eq(platform.waypoints[1], route[0])


func test_the_side_cameras_frame_follows_its_lens_and_its_target():
	var hero = put("PlatformerCharacter")
	put("JumpInput", {}, hero)
	var camera = put("SideCamera", {"polar_degrees": 90.0, "fov": 90.0, "dead_zone": Vector2(3, 2)})
	edit(hero, "position", Vector3(10, 0, 0))
	await frames(3)
	check_near(bounds(camera, "frame").size.y, 18.0)
	check(bounds(camera, "dead_zone").is_equal_approx(AABB(Vector3(8.5, 0, 0), Vector3(3, 2, 0))))
	edit(camera, "projection", Camera3D.PROJECTION_ORTHOGONAL)
	edit(camera, "size", 6.0)
	await frames(3)
	check_near(bounds(camera, "frame").size.y, 6.0)


func test_the_world_shows_its_rim_and_kill_height():
	var world = put("PlatformerWorld", {"position": Vector3(5, 1, 0)})
	await frames(3)
	check(drawn(world, "rim").is_empty() and drawn(world, "kill_height").is_empty())
	edit(world, "map_size", 20.0)
	edit(world, "kill_below_height", -7.0)
	await frames(3)
	check_near(bounds(world, "rim").position, Vector3(-5, 1, -10))
	check_near(bounds(world, "kill_height").end, Vector3(15, -7, 10))


func test_a_link_is_drawn_to_its_end_in_its_own_axes():
	var link = put("PlatformerLink", {"position": Vector3(1, 0, 0), "rotation": Vector3(0, PI / 2, 0)})
	edit(link, "end", Vector3(6, 3, 0))
	await frames(3)
	check_near(bounds(link, "link").position.z, -6.35, 0.01)
	check_near(bounds(link, "link").end.y, 3.0, 0.05)
	edit(link, "enabled", false)
	await frames(3)
	check(drawn(link, "link").is_empty())


func _drag(from: Vector3, to: Vector3) -> void:
	await point_at(from)
	await button_at(from, true)
	await point_at(to, true)


func test_a_spring_shows_the_flight_of_the_player():
	var spring = put("PlatformerSpring", {"position": Vector3(1, 2, 3)})
	put("CollisionShape3D", {"shape": BoxShape3D.new()}, spring)
	check(await soon(func(): return absf(bounds(spring, "spring").end.y - 6.5) < 0.05), "it rises 4 m from its top")
	edit(spring, "rotation_degrees", Vector3(0, 0, -45))
	check(await soon(func(): return absf(bounds(spring, "spring").size.x - 8.0) < 0.2), "aimed, it goes 8 m")
	var hero = put("PlatformerCharacter", {"movement": ClassDB.instantiate("PlatformerMovement")})
	hero.movement.fall_gravity_scale = 4.0
	put("JumpInput", {}, hero)
	check(await soon(func(): return absf(bounds(spring, "spring").size.x - 6.0) < 0.3), "a faster fall is shorter")


func test_what_goes_by_up_is_drawn_for_the_players_up_there():
	var hero = put("PlatformerCharacter", {"position": Vector3(-5, 0, 0)})
	put("JumpInput", {}, hero)
	var shelf = put("OneWayShape3D", {"shape": BoxShape3D.new()}, put("StaticBody3D", {"position": Vector3(0, -6, 0)}))
	var spring = put("PlatformerSpring", {"position": Vector3(0, 0, 5), "rotation_degrees": Vector3(90, 0, 0)})
	put("CollisionShape3D", {"shape": BoxShape3D.new()}, spring)
	await frames(3)
	check(drawn(hero, "up").is_empty())
	edit(hero, "up_direction", Vector3.RIGHT)
	check(await soon(func(): return absf(bounds(hero, "up").end.x + 2.5) < 0.01))
	check_near(bounds(hero, "capsule").size, Vector3(1.8, 0.7, 0.7))

	var area = put("Area3D", {"gravity_space_override": 3, "gravity_point": true, "gravity_point_center": Vector3.ZERO})
	put("CollisionShape3D", {"shape": SphereShape3D.new(), "scale": Vector3.ONE * 40}, area)
	edit(hero, "use_gravity_areas", true)
	check(await soon(func(): return absf(bounds(hero, "jump").position.x + 6.2) < 0.01))
	check(await soon(func(): return absf(bounds(shelf, "one_way").end.y + 6.5) < 0.02))
	check(await soon(func(): return absf(bounds(spring, "spring").end.z - 9.5) < 0.02))


func test_a_ladder_shows_its_climbing_side_and_a_zone_its_flow():
	var ladder = put("PlatformerLadder", {"rotation_degrees": Vector3(0, 90, 0), "scale": Vector3(1, 4, 1)})
	put("CollisionShape3D", {"shape": BoxShape3D.new()}, ladder)
	await frames(5)
	check_near(bounds(ladder, "ladder").position, Vector3(-0.5, -2, -0.5), 0.01, "the rungs are at its -Z")
	check_near(bounds(ladder, "ladder").end, Vector3(1.5, 2, 0.5), 0.01, "it is approached from its +Z")
	check(drawn(ladder, "flow").is_empty())
	edit(ladder, "flow", Vector3(0, 0, 3))
	check(await soon(func(): return absf(bounds(ladder, "flow").end.x - 3.0) < 0.01))
