extends "stopwatch.gd"
## The character, the mirror and saved states.
##
## A character's cost is the tick with characters less the tick without, divided by their number.

const COUNT := 200
const LEVELS: Array[String] = [
	"boxes", "terrain", "grid_map", "hulls", "height_map", "dense_mesh", "stairs", "platforms", "crates", "busy"
]


func rows() -> Dictionary:
	var all := {}
	for level in LEVELS:
		all[level] = _against_stock.bind(level, COUNT, {})
	all["crowd"] = _against_stock.bind("boxes", COUNT, {solid = true})
	all["scripted"] = _against_stock.bind("boxes", COUNT, {scripted = true})
	all["moved"] = _against_stock.bind("boxes", COUNT, {moved = true})
	all["lone"] = _against_stock.bind("boxes", 1, {})
	all.merge({standing = _standing, many = _many, path_platform = _path_platform})
	all.merge({far_boxes = _far.bind("boxes"), far_triangles = _far.bind("terrain")})
	all.merge({rewind = _rewind, spawn = _spawn, far_mesh_edit = _far_mesh_edit, far_cell_edit = _far_cell_edit})
	all["load_boxes"] = _load.bind(add_level.bind("boxes", [320]))
	all["load_boxes_in_play"] = _load_boxes_in_play
	all["load_hulls"] = _load.bind(add_level.bind("hulls", [false]))
	all["load_grid_map"] = _load.bind(add_level.bind("grid_map"))
	all["load_tiles"] = _load.bind(add_level.bind("tiles", [Levels.hill_faces(22, 1.0)]))
	for side in [224, 708]:
		all["load_%dk_triangles" % (side * side / 500)] = _load_mesh.bind(side)
	return all


## The cost of one character for each of `fields`, which are pairs of a count and settings.
func _costs(level: Node, fields: Array) -> Array:
	var empty := await time_ticks()
	var costs := []
	for field in fields:
		var runners := runners(level, field[0], field[1])
		costs.append((await time_ticks() - empty) / field[0])
		if runners.bodies.any(func(body): return body.position.y < -5):
			push_error("a character fell out of the level")
		runners.free()
	level.free()
	return costs


func _against_stock(title: String, count: int, settings: Dictionary) -> Array:
	var fields := [[count, settings], [count, settings.merged({stock = true})]]
	return await _costs(add_level(title), fields) + ["CharacterBody3D on Jolt"]


func _standing() -> Array:
	return await _costs(add_level("boxes"), [[COUNT, {standing = true}], [COUNT, {}]]) + ["running"]


func _many() -> Array:
	var fields := [[COUNT * 10, {solid = true}], [COUNT, {solid = true}]]
	return await _costs(add_level("boxes", [220]), fields) + ["200 characters, not 2,000"]


## One of 324 lifts, with one character among them.
func _path_platform() -> Array:
	var costs := []
	for title in ["paths", "platforms"]:
		var home := add_level("flat")
		runners(home, 1, {})
		var without := await time_ticks()
		var level := add_level(title)
		costs.append((await time_ticks() - without) / 324)
		level.free()
		home.free()
	return costs + ["an AnimatableBody3D that a script moves"]


func _far(title: String) -> Array:
	var costs := []
	for side in [304, 96]:
		costs += await _costs(add_level(title, [side]), [[COUNT, {}]])
	return costs + ["a tenth of the level"]


func _rewind() -> Array:
	var level := add_level("boxes")
	runners(level, COUNT, {})
	await ticks(150)
	var world := PlatformerWorld.of(level)
	var stepping := time_calls(func(): world.step()) * 2
	var earlier := [world.save_state()]
	world.step()
	# Each load goes to the other of two states, so that every node has to move.
	var swap := func():
		var now := world.save_state()
		world.load_state(earlier[0])
		earlier[0] = now
	var rewinding := time_calls(swap)
	level.free()
	return [rewinding, stepping, "two steps"]


## Adding a character, its first two ticks, and freeing it.
func _spawn() -> Array:
	var level := add_level("boxes")
	var costs := []
	for stock in [false, true]:
		# One stays, so that the level is mirrored only once.
		var keeper := runners(level, 1, {stock = stock, standing = true})
		var times := []
		for turn in 9:
			await ticks(2)
			var start := Time.get_ticks_usec()
			var field := runners(level, COUNT, {stock = stock})
			await ticks(2)
			field.free()
			times.append(float(Time.get_ticks_usec() - start) / COUNT)
		times.sort()
		costs.append(times[4])
		keeper.free()
	level.free()
	return costs + ["CharacterBody3D on Jolt"]


## The time that the first character adds to a level's first ticks, and the time that Godot took to build it.
func _load(build: Callable) -> Array:
	var start := Time.get_ticks_usec()
	var level: Node = build.call()
	await ticks(2)
	var built := Time.get_ticks_usec()
	var runners := runners(level, 1, {standing = true})
	runners.bodies[0].position.y = 0.5
	await ticks(2)
	var mirrored := Time.get_ticks_usec()
	level.free()
	return [float(mirrored - built), built - start, "Godot building the colliders"]


## What a character that is already there adds to building a level, and the time to build it with none.
func _load_boxes_in_play() -> Array:
	var home := add_level("flat")
	var costs := []
	for count in [0, 1]:
		var field := runners(home, count, {standing = true})
		await ticks(30)
		var start := Time.get_ticks_usec()
		var level := add_level("boxes", [320])
		await ticks(2)
		costs.append(float(Time.get_ticks_usec() - start))
		level.free()
		field.free()
	home.free()
	return [costs[1] - costs[0], costs[0], "Godot building the colliders"]


func _load_mesh(side: int) -> Array:
	return await _load(add_level.bind("mesh", [Levels.hill_faces(side, 1.0)]))


## The ticks that take in an edit, with a character far from it and with none.
func _edit_cost(level: Node3D, edit: Callable) -> Array:
	level.position.x = 2000
	var home := add_level("flat")
	var costs := []
	for count in [1, 0]:
		var field := runners(home, count, {})
		await ticks(30)
		var times := []
		for turn in 5:
			var start := Time.get_ticks_usec()
			edit.call(turn)
			await ticks(2)
			times.append(float(Time.get_ticks_usec() - start))
		times.sort()
		costs.append(times[2])
		field.free()
	level.free()
	home.free()
	return costs + ["the same edit with no character"]


func _far_mesh_edit() -> Array:
	var faces := Levels.hill_faces(224, 1.0)
	var level := add_level("mesh", [faces])
	var edit := func(_turn):
		faces[0].y += 0.1
		level.get_child(0).get_child(0).shape.set_faces(faces)
	return await _edit_cost(level, edit)


func _far_cell_edit() -> Array:
	var level := add_level("grid_map")
	var grid: GridMap = level.get_child(0)
	var edit := func(turn): grid.set_cell_item(Vector3i(turn, 1, 0), -1 - grid.get_cell_item(Vector3i(turn, 1, 0)))
	return await _edit_cost(level, edit)
