extends SceneTree
## Times whole engine ticks, each figure beside its peer in the same run. `cargo xtask bench` runs it.
##
## A character's cost is the tick with characters less the tick without, divided by their number.

const Levels := preload("levels.gd")
const Runners := preload("runners.gd")

const COUNT := 200
const LEG_TICKS := 10
const LEGS := 36
const ROUNDS := 3
const LEVELS: Array[String] = [
	"boxes", "terrain", "grid_map", "hulls", "height_map", "dense_mesh", "stairs", "platforms"
]


func _initialize() -> void:
	var rows := {}
	for level in LEVELS:
		rows[level] = _against_stock.bind(level, COUNT, {})
	rows["crowd"] = _against_stock.bind("boxes", COUNT, {solid = true})
	rows["scripted"] = _against_stock.bind("boxes", COUNT, {scripted = true})
	rows["lone"] = _against_stock.bind("boxes", 1, {})
	rows.merge({standing = _standing, many = _many, far_boxes = _far.bind("boxes"), far_triangles = _far.bind("terrain")})
	rows.merge({rewind = _rewind, load_boxes = _load_boxes})
	for side in [224, 708]:
		rows["load_%dk_triangles" % (side * side / 500)] = _load_mesh.bind(side)

	await process_frame
	print("%-22s %12s %12s %7s  %s" % ["row", "us", "peer's us", "ratio", "peer"])
	var wanted := Array(OS.get_cmdline_user_args())
	for row: String in rows:
		if wanted.is_empty() or wanted.any(row.contains):
			var rounds := []
			for round in ROUNDS:
				rounds.append(await rows[row].call())
			rounds.sort_custom(func(a, b): return a[1] / a[0] < b[1] / b[0])
			var middle: Array = rounds[ROUNDS >> 1]
			print("%-22s %12.2f %12.2f %6.2fx  %s" % [row, middle[0], middle[1], middle[1] / middle[0], middle[2]])
	quit()


func _ticks(count: int) -> void:
	for i in count:
		await physics_frame
		await process_frame


## Microseconds for one tick: the median leg, so that another program's turn on the processor does not count.
func _time_ticks() -> float:
	await _ticks(90)
	var legs := []
	for leg in LEGS:
		var start := Time.get_ticks_usec()
		await _ticks(LEG_TICKS)
		legs.append(Time.get_ticks_usec() - start)
	legs.sort()
	return float(legs[LEGS >> 1]) / LEG_TICKS


func _level(title: String, arguments := []) -> Node3D:
	var level := Node3D.new()
	root.add_child(level)
	Callable(Levels, title).callv([level] + arguments)
	return level


func _runners(level: Node, count: int, settings: Dictionary) -> Runners:
	var runners := Runners.new()
	for key in settings:
		runners.set(key, settings[key])
	level.add_child(runners)
	runners.spawn(count)
	return runners


## The cost of one character for each of `fields`, which are pairs of a count and settings.
func _costs(level: Node, fields: Array) -> Array:
	var empty := await _time_ticks()
	var costs := []
	for field in fields:
		var runners := _runners(level, field[0], field[1])
		costs.append((await _time_ticks() - empty) / field[0])
		if runners.bodies.any(func(body): return body.position.y < -5):
			push_error("a character fell out of the level")
		runners.free()
	level.free()
	return costs


func _against_stock(title: String, count: int, settings: Dictionary) -> Array:
	var fields := [[count, settings], [count, settings.merged({stock = true})]]
	return await _costs(_level(title), fields) + ["CharacterBody3D on Jolt"]


func _standing() -> Array:
	return await _costs(_level("boxes"), [[COUNT, {standing = true}], [COUNT, {}]]) + ["running"]


func _many() -> Array:
	var fields := [[COUNT * 10, {solid = true}], [COUNT, {solid = true}]]
	return await _costs(_level("boxes", [220]), fields) + ["200 characters, not 2,000"]


func _far(title: String) -> Array:
	var costs := []
	for side in [304, 96]:
		costs += await _costs(_level(title, [side]), [[COUNT, {}]])
	return costs + ["a tenth of the level"]


func _time_calls(call: Callable) -> float:
	var times := []
	for i in 201:
		var start := Time.get_ticks_usec()
		call.call()
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	return times[100]


func _rewind() -> Array:
	var level := _level("boxes")
	_runners(level, COUNT, {})
	await _ticks(150)
	var world := PlatformerWorld.of(level)
	var stepping := _time_calls(func(): world.step()) * 2
	var earlier := [world.save_state()]
	world.step()
	# Each load goes to the other of two states, so that every node has to move.
	var swap := func():
		var now := world.save_state()
		world.load_state(earlier[0])
		earlier[0] = now
	var rewinding := _time_calls(swap)
	level.free()
	return [rewinding, stepping, "two steps"]


## The time that the first character adds to a level's first ticks, and the time that Godot took to build it.
func _load(build: Callable) -> Array:
	var start := Time.get_ticks_usec()
	var level: Node = build.call()
	await _ticks(2)
	var built := Time.get_ticks_usec()
	var runners := _runners(level, 1, {standing = true})
	runners.bodies[0].position.y = 0.5
	await _ticks(2)
	var mirrored := Time.get_ticks_usec()
	level.free()
	return [mirrored - built, built - start, "Godot building the colliders"]


func _load_boxes() -> Array:
	return await _load(_level.bind("boxes", [320]))


func _load_mesh(side: int) -> Array:
	return await _load(_level.bind("mesh", [Levels.hill_faces(side, 1.0)]))
