extends Node3D
## A field of characters that run about and jump, either Foothold's or the leanest script on CharacterBody3D.

const SPEED := 5.0
const TURN_TICKS := 75
const HOLD_TICKS := 90
const ACTIONS: Array[StringName] = [&"sprint", &"crouch", &"sprint", &"jump"]

var stock := false
## They block each other.
var solid := false
var standing := false
## A script reads and steers each one on every tick, as an NPC's would.
var scripted := false
## A script gives each its velocity, with `move_character`.
var moved := false
## Each of the peer's bodies has a script that moves it by its `steer`.
var self_moved := false
## Each holds one action after another.
var presses := false
## All run this way, unless it is zero.
var heading := Vector2.ZERO
var bodies: Array
var _ways := PackedVector2Array()
var _homes := PackedVector2Array()
var _tick := 0


func spawn(count: int) -> void:
	var row := ceili(sqrt(count))
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.35
	capsule.height = 1.8
	for i in count:
		var body: PhysicsBody3D = CharacterBody3D.new() if stock else PlatformerCharacter.new()
		if stock:
			var holder := CollisionShape3D.new()
			holder.shape = capsule
			holder.position.y = 0.9
			body.add_child(holder)
		else:
			# The peer pushes no crates, and Jolt's time to move them is not a character's.
			body.movement.push_force = 0
		_homes.append((Vector2(i % row, floorf(float(i) / row)) - Vector2.ONE * floorf(row / 2.0)) * 4)
		body.position = Vector3(_homes[i].x, 2.5, _homes[i].y)
		body.collision_layer = 1 if solid else 2
		add_child(body)
		bodies.append(body)
	_ways.resize(count)


func _physics_process(delta: float) -> void:
	if not standing:
		_decide()
	if stock and not self_moved:
		for i in bodies.size():
			var body: CharacterBody3D = bodies[i]
			var rise := 0.0 if body.is_on_floor() else -9.8 * delta
			body.velocity = Vector3(_ways[i].x * SPEED, body.velocity.y + rise, _ways[i].y * SPEED)
			body.move_and_slide()
	elif moved:
		for i in bodies.size():
			var body: PlatformerCharacter = bodies[i]
			var rise := 0.0 if body.is_on_floor() else -9.8 * delta
			body.move_character(Vector3(_ways[i].x * SPEED, body.velocity.y + rise, _ways[i].y * SPEED))
	elif scripted:
		for i in bodies.size():
			var body: PlatformerCharacter = bodies[i]
			if body.is_on_floor() or body.velocity.y < 0:
				body.steer = _ways[i]
	_tick += 1


func _decide() -> void:
	for i in range(_tick % HOLD_TICKS, bodies.size() if presses else 0, HOLD_TICKS):
		var turn := i + floori(float(_tick) / HOLD_TICKS)
		bodies[i].set_action(ACTIONS[(turn + ACTIONS.size() - 1) % ACTIONS.size()], false)
		bodies[i].set_action(ACTIONS[turn % ACTIONS.size()], true)
	for i in range(_tick % TURN_TICKS, bodies.size(), TURN_TICKS):
		# Those who have strayed head home, so that the field keeps its density.
		var home := _homes[i] - Vector2(bodies[i].position.x, bodies[i].position.z)
		_ways[i] = home.normalized() if home.length() > 12 else Vector2.from_angle(i * 2.4 + _tick * 0.83)
		_ways[i] = heading if heading else _ways[i]
		if self_moved or not stock:
			bodies[i].steer = _ways[i]
	for i in range(_tick % 200, bodies.size(), 200):
		if not stock and not moved:
			bodies[i].jump()
		elif bodies[i].is_on_floor():
			bodies[i].velocity.y = 4.85
