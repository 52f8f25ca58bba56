extends "stopwatch.gd"
## Props, each row beside the same level with RigidBody3D.

const REWOUND_TICKS := 8


func rows() -> Dictionary:
	return {
		props_awake = _pair.bind(_tumbler, "200 RigidBody3D"),
		props_asleep = _asleep,
		props_save_load = _save_and_load,
		rewind_frame = _pair.bind(_game, "one tick on CharacterBody3D and RigidBody3D"),
	}


func _pair(measure: Callable, peer: String) -> Array:
	return [await measure.call(false), await measure.call(true), peer]


func _add_props(level: Node, places: Array, stock: bool) -> Array:
	var shapes := [Levels.cuboid(Vector3.ONE * 0.8), Levels.cuboid(Vector3(1, 0.5, 0.7)), SphereShape3D.new()]
	var props := []
	for i in places.size():
		var body: PhysicsBody3D = RigidBody3D.new() if stock else PlatformerProp.new()
		body.mass = 10
		props.append(Levels.solid(level, shapes[i % shapes.size()], Levels.at(places[i], i), body))
	return props


## 200 boxes and balls in a pen, which a turning paddle keeps awake.
func _pen(stock: bool) -> Node3D:
	var level := add_level("flat", [40])
	for side in 4:
		var wall := Levels.at(Vector3.ZERO, side * PI / 2).translated_local(Vector3(7.5, 4, 0))
		Levels.solid(level, Levels.cuboid(Vector3(1, 8, 16)), wall)
	var blade := Levels.cuboid(Vector3(11, 0.4, 0.4))
	var paddle := Levels.solid(level, blade, Levels.at(Vector3.UP * 0.25), AnimatableBody3D.new())
	var tween := paddle.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(paddle, "rotation:y", 40.0, 60.0)
	var cells := range(200).map(func(i): return Vector3(i % 10, 1 + floori(i / 100.0), floori(i / 10.0) % 10))
	_add_props(level, cells.map(func(cell): return cell * 1.3 - Vector3(6, 0, 6)), stock)
	return level


func _tumbler(stock: bool) -> float:
	var level := _pen(stock)
	var time := await time_ticks()
	level.free()
	return time


func _asleep() -> Array:
	var level := add_level("flat", [400])
	runners(level, 1, {position = Vector3(150, 0, 150)})
	_add_props(level, Levels.cells(90, 2).slice(0, 2000).map(func(it): return Vector3(it.x, 0.5, it.z)), false)
	await ticks(120)
	var time := await time_ticks()
	level.free()
	return [time, await _tumbler(false), "200 props awake"]


func _save_and_load() -> Array:
	var level := _pen(false)
	var world := PlatformerWorld.of(level)
	await ticks(120)
	var states := [world.save_state()]
	await ticks(1)
	states.append(world.save_state())
	var both := time_calls(func():
		states.reverse()
		world.save_state()
		world.load_state(states[0]))
	var step := await time_ticks()
	level.free()
	return [both, step, "a tick of the same 200 props"]


## 8 players and 50 NPCs run among boxes and 20 props. Each of our frames loads a state and steps to the present again.
func _game(stock: bool) -> float:
	var level := add_level("boxes")
	var field := runners(level, 58, {stock = stock, solid = true})
	for body in [] if stock else field.bodies:
		body.movement.push_force = 600
	_add_props(level, range(20).map(func(i): return Vector3(i % 5 * 4 - 6, 4, floori(i / 5.0) * 4 - 6)), stock)
	var states := []
	var world: PlatformerWorld = null if stock else PlatformerWorld.of(level)
	var rewind := func():
		if states.size() == REWOUND_TICKS:
			world.load_state(states.pop_front())
			for i in REWOUND_TICKS:
				world.step()
		states.append(world.save_state())
	if not stock:
		get_tree().physics_frame.connect(rewind)
	var time := await time_ticks()
	if not stock:
		get_tree().physics_frame.disconnect(rewind)
	level.free()
	return time
