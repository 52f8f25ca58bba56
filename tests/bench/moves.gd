extends "stopwatch.gd"
## Moves and zones.

const COUNT := 200
const GLIDE := """extends PlatformerMove
func _can_start() -> bool:
	return character.velocity.y < 0.0 and character.is_action_held(action)
func _step(_delta: float) -> void:
	character.velocity.y = maxf(character.velocity.y, -2.0)
	if character.is_on_floor() or not character.is_action_held(action):
		stop()
"""
const STOCK_GLIDE := """extends CharacterBody3D
var steer := Vector2.ZERO
var is_held := true
func _physics_process(delta: float) -> void:
	velocity = Vector3(steer.x * 5.0, velocity.y - (0.0 if is_on_floor() else 9.8 * delta), steer.y * 5.0)
	if is_held and velocity.y < 0.0:
		velocity.y = maxf(velocity.y, -2.0)
	move_and_slide()
"""
const READY_MOVES := ["Swim", "Climb", "LedgeGrab", "GroundPound", "Glide", "Slide", "Crouch", "Sprint"]


func rows() -> Dictionary:
	return {glide = _glide, ready_moves = _ready_moves, far_zones = _far_zones, free_many = _free_many}


func _script(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script


## The cost of one character among boxes, once `equip` has been called with it.
func _cost(settings: Dictionary, equip: Callable) -> float:
	var level := add_level("boxes")
	var empty := await time_ticks()
	var field := runners(level, COUNT, settings)
	for body in field.bodies:
		equip.call(body)
	var cost := (await time_ticks() - empty) / COUNT
	level.free()
	return cost


## Each has a script of its own, and glides down from every jump.
func _glide() -> Array:
	var scripts := [_script(GLIDE), _script(STOCK_GLIDE)]
	var add_glide := func(body):
		var move: PlatformerMove = scripts[0].new()
		move.action = &"glide"
		body.add_child(move)
		body.set_action(&"glide", true)
	var add_script := func(body):
		body.set_script(scripts[1])
		body.set_physics_process(true)
	var costs := [await _cost({}, add_glide), await _cost({stock = true, self_moved = true}, add_script)]
	return costs + ["the same glide on CharacterBody3D"]


## Each sprints, crouches and holds jump by turns, among 64 zones of four kinds.
func _ready_moves() -> Array:
	var add_moves := func(body):
		for title in READY_MOVES:
			body.add_child(ClassDB.instantiate("Platformer" + title))
	var add_script := func(body):
		body.get_child(0).shape = body.get_child(0).shape.duplicate()
		body.set_script(preload("stock_adventurer.gd"))
		body.set_physics_process(true)
	var costs := []
	for stock in [false, true]:
		var zones := _add_zones(stock)
		var settings := {stock = stock, self_moved = stock, presses = true}
		costs.append(await _cost(settings, add_script if stock else add_moves))
		zones.free()
	return costs + ["the same moves on CharacterBody3D"]


func _add_zones(stock: bool) -> Node3D:
	var zones := Node3D.new()
	add_child(zones)
	var kinds := [&"PlatformerWater", &"PlatformerLadder", &"PlatformerZone", &"PlatformerZone"]
	var sizes := [Vector3(4, 3.2, 4), Vector3(1, 6, 0.5), Vector3(5, 2, 5), Vector3(5, 2, 5)]
	for cell in Levels.cells(64, 8):
		var kind := zones.get_child_count() % 4
		var zone: Area3D = Area3D.new() if stock else ClassDB.instantiate(kinds[kind])
		var effects := {kind = kinds[kind], traction = 0.1 if kind == 2 else 1.0, flow = Vector3.RIGHT * int(kind == 3)}
		for key in effects:
			zone.set_meta(key, effects[key])
			zone.set(key, effects[key])
		zone.collision_mask = 2
		if stock:
			zone.body_entered.connect(func(body): body.zones.append(zone))
			zone.body_exited.connect(func(body): body.zones.erase(zone))
		Levels.solid(zones, Levels.cuboid(sizes[kind]), Levels.at(Vector3(cell.x, 0, cell.z)), zone)
	return zones


func _far_zones() -> Array:
	var zones := Node3D.new()
	add_child(zones)
	var without := await _cost({}, func(_body): pass)
	for i in 1000:
		var place := Levels.at(Vector3(i % 32 * 3, 50, (i >> 5) * 3))
		Levels.solid(zones, Levels.cuboid(Vector3.ONE), place, PlatformerZone.new())
	var with_zones := await _cost({}, func(_body): pass)
	zones.free()
	return [with_zones, without, "no zones"]


func _free_many() -> Array:
	var costs := []
	for count in [8000, 1000]:
		var level := add_level("flat", [400])
		var field := runners(level, count, {standing = true})
		await ticks(2)
		var start := Time.get_ticks_usec()
		for body in field.bodies:
			body.free()
		costs.append(float(Time.get_ticks_usec() - start) / count)
		level.free()
	return costs + ["freeing 1,000, not 8,000"]
