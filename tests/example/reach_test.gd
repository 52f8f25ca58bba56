extends "../support/case.gd"
## The check command and the companion, on the example's levels.

const LEVELS := ["res://levels/meadow.tscn", "res://levels/ridge.tscn"]


func _run_check(arguments: Array) -> Dictionary:
	var project := ProjectSettings.globalize_path("res://")
	var command := ["--headless", "--path", project, "-s", "addons/foothold/check_reach.gd", "--"]
	var output := []
	var status := OS.execute(OS.get_executable_path(), command + arguments, output, true)
	return {"status": status, "text": output[0]}


func test_every_coin_and_goal_can_be_reached():
	var result := _run_check(LEVELS + ["--group", "coins", "--group=goal"])
	check_eq(result.status, 0, result.text)
	check_eq(result.text.count("can be reached"), 4, result.text)
	check(not "ERROR" in result.text and not "WARNING" in result.text, result.text)


func test_a_lower_jump_is_caught_and_the_coins_are_named():
	var level: Node = load(LEVELS[1]).instantiate()
	var player = level.get_node("Player")
	player.movement = player.movement.duplicate()
	player.movement.jump_height = 0.5
	player.movement.wall_jump_speed = 0.0
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	var folder := DirAccess.create_temp("reach")
	var path := folder.get_current_dir().path_join("low.tscn")
	ResourceSaver.save(scene, path)
	var result := _run_check([path, "--group", "coins"])
	check_eq(result.status, 1, result.text)
	check("cannot reach Coins/Coin10 at" in result.text and not "Coins/Coin1 at" in result.text, result.text)


func test_the_command_fails_when_it_cannot_tell():
	var mistakes := {
		"Usage": [],
		"not a scene": ["res://nowhere.tscn", "--group", "coins"],
		"is empty": [LEVELS[1], "--group", "cions"],
	}
	for words in mistakes:
		var result := _run_check(mistakes[words])
		check(result.status == 2 and words in result.text, result.text)


func test_the_companion_follows_the_player_across_the_meadow():
	await _check_companion(LEVELS[0])


func test_the_companion_follows_the_player_across_the_ridge():
	await _check_companion(LEVELS[1])


## The player is put at each checkpoint and the goal in turn, by stages too short for the companion to be put back.
func _check_companion(path: String):
	var level: Node = add(load(path).instantiate())
	var companion = add(load("res://companion/companion.tscn").instantiate(), {}, level)
	var reach = companion.get_node("PlatformerReach")
	while reach.is_baking():
		OS.delay_msec(50)
		await frames()
	var player = level.get_node("Player")
	var route = reach.get_route(player.global_position, level.get_node("Goal").global_position)
	if not check(route != null, "there is a way to the goal"):
		return
	var falls := record(companion.fell_out)
	var jumps := record(companion.jumped)
	var points: PackedVector3Array = route.get_points()
	var last: Vector3 = points[0]
	for index in points.size():
		var point := points[index]
		if (point.distance_to(last) > 12.0 or index == points.size() - 1) and _is_firm(point):
			last = point
			context = "at %s" % point
			player.teleport(point)
			var is_near := func(): return companion.global_position.distance_to(player.global_position) < 3.6
			check_lt(companion.global_position.distance_to(point), companion.LOST)
			check(await until(is_near, 2400), "it is at %s" % companion.global_position)
	check_lt(companion.global_position.distance_to(points[-1]), 4.0)
	check_gt(jumps.size(), 2)
	check_eq(falls.size(), 0)


func _is_firm(point: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP * 0.05, point + Vector3.DOWN * 0.05)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return not hit.is_empty() and hit.collider is not AnimatableBody3D
