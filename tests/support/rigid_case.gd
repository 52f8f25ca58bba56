extends "case.gd"
## What the tests of rigid bodies share.


func rigid_box(center: Vector3, size: Vector3, mass: float, properties := {}) -> RigidBody3D:
	return _weighed(box(center, size, RigidBody3D.new()), mass, properties)


func rigid_ball(center: Vector3, radius: float, mass: float, properties := {}) -> RigidBody3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return _weighed(solid(shape, Transform3D(Basis.IDENTITY, center), RigidBody3D.new()), mass, properties)


## Empties the scene for one turn of a loop, and labels that turn.
func start_over(label: Variant, tick_rate := 60) -> void:
	for child in get_children():
		child.free()
	context = "%s at %d Hz" % [label, tick_rate]
	Engine.physics_ticks_per_second = tick_rate
	await ticks(2)


func any_tick_rate() -> int:
	return [30, 60, 60, 120][rng.randi() % 4]


## Runs for `duration` seconds. Returns the top horizontal `speed` of `hero`, how far it `strayed`, its `rise`, its
## ticks `airborne`, and the top speed of any of `bodies` as `body_speed`.
func watch(hero: Node3D, duration: float, bodies := []) -> Dictionary:
	var seen := {speed = 0.0, strayed = 0.0, rise = 0.0, airborne = 0, body_speed = 0.0}
	var start := hero.position
	for i in roundi(duration * Engine.physics_ticks_per_second):
		var before := hero.position
		await ticks()
		var stride := (hero.position - before) * Vector3(1, 0, 1)
		seen.speed = maxf(seen.speed, stride.length() * Engine.physics_ticks_per_second)
		seen.strayed = maxf(seen.strayed, hero.position.distance_to(start))
		seen.rise = maxf(seen.rise, hero.position.y - start.y)
		seen.airborne += int(not hero.is_on_floor())
		for body: RigidBody3D in bodies:
			seen.body_speed = maxf(seen.body_speed, body.linear_velocity.length())
	return seen


func _weighed(body: RigidBody3D, mass: float, properties: Dictionary) -> RigidBody3D:
	body.mass = mass
	for property: String in properties:
		body.set(property, properties[property])
	return body
