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


func _ready_moves() -> Array:
	var add_moves := func(body):
		for title in READY_MOVES:
			body.add_child(ClassDB.instantiate("Platformer" + title))
	return [await _cost({}, add_moves), await _cost({stock = true}, func(_body): pass), "CharacterBody3D on Jolt"]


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
