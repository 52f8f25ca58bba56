extends "stopwatch.gd"
## Characters in a gravity area, on a bare ball, on one with boxes as dense as the `boxes` level's, and on hills.

const COUNT := 200
const RADIUS := 30.0


class Orbiters:
	extends Node3D

	const SPEED := 5.0
	const TURN_TICKS := 75

	var stock := false
	var bodies: Array
	var _tick := 0
	## Each runs round an axis of its own.
	var _axes := PackedVector3Array()

	func spawn(places: Array) -> void:
		var capsule := CapsuleShape3D.new()
		capsule.radius = 0.35
		capsule.height = 1.8
		for place: Transform3D in places:
			var body: PhysicsBody3D = CharacterBody3D.new() if stock else PlatformerCharacter.new()
			if stock:
				var holder := CollisionShape3D.new()
				holder.shape = capsule
				holder.position.y = 0.9
				body.add_child(holder)
			else:
				body.use_gravity_areas = true
			body.transform = place.translated_local(Vector3.UP * 2.5)
			body.collision_layer = 2
			add_child(body)
			bodies.append(body)
		_axes.resize(places.size())

	func _physics_process(delta: float) -> void:
		for i in range(_tick % TURN_TICKS, bodies.size(), TURN_TICKS):
			var up: Vector3 = bodies[i].basis.y
			_axes[i] = bodies[i].basis.x.rotated(up.normalized(), i * 2.4 + _tick * 0.83)
		for i in range(_tick % 200, bodies.size(), 200):
			if not stock:
				bodies[i].jump()
			elif bodies[i].is_on_floor():
				bodies[i].velocity = bodies[i].up_direction * 4.85
		if stock:
			_move_stock(delta)
		else:
			# A steer is taken along the floor, so one that is aimed now and then stays good.
			for i in range(_tick % 15, bodies.size(), 15):
				bodies[i].steer_direction = _axes[i].cross(bodies[i].position).normalized()
		_tick += 1

	func _move_stock(delta: float) -> void:
		for i in bodies.size():
			var body: CharacterBody3D = bodies[i]
			var gravity := body.get_gravity()
			var up := -gravity.normalized() if _tick > 2 else body.position.normalized()
			var rise := body.velocity.dot(body.up_direction) - (0.0 if body.is_on_floor() else gravity.length() * delta)
			body.quaternion = (Quaternion(body.up_direction, up) * body.quaternion).normalized() if _tick else body.quaternion
			body.up_direction = up
			body.velocity = _axes[i].cross(up) * SPEED + up * rise
			body.move_and_slide()


func rows() -> Dictionary:
	return {
		planet_ball = _planet.bind(_add_ball),
		planet_boxes = _planet.bind(_add_boxes),
		planet_terrain = _planet.bind(_add_hills),
	}


func _planet(add_ground: Callable) -> Array:
	var level := _add_planet()
	add_ground.call(level)
	var empty := await time_ticks()
	var costs := []
	for stock in [false, true]:
		var field := Orbiters.new()
		field.stock = stock
		level.add_child(field)
		field.spawn(_spread(COUNT))
		costs.append((await time_ticks() - empty) / COUNT)
		if field.bodies.any(func(body): return absf(body.position.length() - RADIUS - 1) > 3):
			push_error("a character left the planet")
		field.free()
	level.free()
	return costs + ["CharacterBody3D on Jolt"]


func _add_planet() -> Node3D:
	var level := Node3D.new()
	add_child(level)
	var pull := Area3D.new()
	pull.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	pull.gravity_point = true
	pull.gravity_point_center = Vector3.ZERO
	pull.collision_mask = 2
	Levels.solid(level, _ball(RADIUS * 2), Transform3D.IDENTITY, pull)
	return level


func _ball(radius: float) -> SphereShape3D:
	var ball := SphereShape3D.new()
	ball.radius = radius
	return ball


func _add_ball(level: Node) -> void:
	Levels.solid(level, _ball(RADIUS), Transform3D.IDENTITY)


func _add_boxes(level: Node) -> void:
	_add_ball(level)
	var places := _spread(roundi(TAU * 2 * RADIUS * RADIUS / 16))
	for i in places.size():
		Levels.solid(level, Levels.cuboid(Vector3(2, 0.2 + fmod(i * 0.77, 2), 1.6)), places[i])


## A cube's six sides, blown up into a ball of cells about 1 m across.
func _add_hills(level: Node) -> void:
	var side := Levels.hill_faces(48, 1.0)
	var faces := PackedVector3Array()
	for up in [Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		var across := Vector3(up.y, up.z, up.x)
		for corner in side:
			var at: Vector3 = (across * corner.x + up * 24 + across.cross(up) * corner.z).normalized() * RADIUS
			faces.append(at + at.normalized() * Levels.hill(at.x + at.y * 0.5, at.z - at.y * 0.5))
	Levels.mesh(level, faces)


## Upright places, evenly over the surface.
func _spread(count: int) -> Array:
	var places := []
	for i in count:
		var turn := Basis(Vector3.UP, i * 2.399963) * Basis(Vector3.RIGHT, acos(1 - (i + 0.5) * 2 / count))
		places.append(Transform3D(turn, turn.y * RADIUS))
	return places
