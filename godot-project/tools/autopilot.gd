extends Node
## Plays a level from start to goal with the same few calls that steer any NPC.
##
## It looks where it is on every tick, so it still finishes after the movement has been tuned a little.

## It jumps once the place to land is this near, in metres, or at an edge.
const TAKE_OFF_DISTANCE := 4.0
## A run that takes longer has gone wrong.
const MAX_TICKS := 9000

var _level: Level
var _hero: PlatformerCharacter


## `character` is the level's own player unless it is given.
func play(level: Level, character: PlatformerCharacter = null) -> void:
	_level = level
	_hero = character if character else level.player
	_hero.jump_held = true
	await call("_" + level.name.to_snake_case())
	while not level.is_finished():
		_steer_to(level.goal.global_position)
		await get_tree().physics_frame
	_hero.steer = Vector2.ZERO


func _meadow() -> void:
	await _run(Vector3(0.5, 0, 19))
	await _run(Vector3(-1.2, 0, 16))
	for place: Vector3 in [Vector3(-4, 1.2, 12), Vector3(-9, 2.4, 8), Vector3(-12, 3.6, 3)]:
		await _leap(place)
	await _ride("Ferry", Vector3(-12, 3.6, 0.3), Vector3(-12, 3.6, -9.6))
	await _run(Vector3(-12, 3.6, -12.4))
	await _leap(Vector3(-9.7, 3.6, -16.6))
	await _leap(Vector3(-7, 5.2, -21))
	for x: float in [-1.7, 2.5, 6.7, 11.0]:
		await _leap(Vector3(x, 5.2, -21))
	await _run(Vector3(12, 5.2, -18))
	for place: Vector3 in [Vector3(11.5, 5.6, -12), Vector3(10.5, 6.6, -5.3), Vector3(4.5, 8, -5)]:
		await _leap(place)


func _ridge() -> void:
	await _run(Vector3(7.5, 0, 0))
	await _leap(Vector3(11.5, 1.6, 0))
	await _run(Vector3(19, 0, 0))
	var slime: Node3D = _level.get_node("Pieces/Slime1/Body")
	await _until(func() -> bool: return slime.global_position.x - _hero.global_position.x < 4.0)
	await _leap(slime.global_position + Vector3(2, 0, 0))
	for place: Vector3 in [Vector3(29.6, 1.8, 0), Vector3(30, 3.6, 0), Vector3(33.5, 5.2, 0)]:
		await _leap(place)
	for x: float in [42.8, 46.8, 50.8]:
		await _leap(Vector3(x, 5.2, 0))
	await _leap(Vector3(55.5, 4, 0))
	await _ride("Lift", Vector3(61.4, 4, 0), Vector3(64, 9.4, 0))
	await _leap(Vector3(78, 9.4, 0))
	await _run(Vector3(88.3, 9.4, 0))
	_hero.steer = Vector2.ZERO
	_hero.drop_through()
	await _hero.landed
	await _run(Vector3(94.2, 3, 0))
	await _climb(14.0)
	await _leap(Vector3(98, 14, 0))
	await _ride("Ferry", Vector3(103.4, 14, 0), Vector3(113.1, 14, 0))


func _run(place: Vector3) -> void:
	while _steer_to(place) > 0.5:
		await get_tree().physics_frame


## Runs toward a place, jumps in time, and steers until it lands.
func _leap(place: Vector3) -> void:
	while _steer_to(place) > TAKE_OFF_DISTANCE and _has_floor_ahead() or not _hero.is_on_floor():
		await get_tree().physics_frame
	_hero.jump()
	await get_tree().physics_frame
	while not _hero.is_on_floor():
		var distance := _steer_to(place)
		if distance > 1.8 and _hero.velocity.y < -2.0 and _hero.global_position.y < place.y + 0.9:
			_hero.jump()
		await get_tree().physics_frame
	await _run(place)


## Waits at `stop` for a platform, and stays on it until it is at `end`.
func _ride(platform_name: String, stop: Vector3, end: Vector3) -> void:
	var platform: Node3D = _level.get_node("Platforms/" + platform_name)
	await _run(stop)
	await _until(func() -> bool: return platform.global_position.distance_to(stop) < 2.9)
	await _run(platform.global_position)
	await _until(func() -> bool: return platform.global_position.distance_to(end) < 0.3)


## Jumps from wall to wall.
func _climb(height: float) -> void:
	_hero.steer = Vector2.RIGHT
	_hero.jump()
	while not (_hero.is_on_floor() and _hero.global_position.y > height - 0.1):
		await get_tree().physics_frame
		if _hero.is_on_wall() and _hero.velocity.y < 2.0:
			_hero.steer = Vector2(_hero.get_wall_normal().x, 0.0)
			_hero.jump()


func _until(condition: Callable) -> void:
	_hero.steer = Vector2.ZERO
	while not condition.call():
		await get_tree().physics_frame


## Returns how far there is to go, leaving out height.
func _steer_to(place: Vector3) -> float:
	var way := place - _hero.global_position
	_hero.steer = (Vector2(way.x, way.z) * 1.5).limit_length()
	return Vector2(way.x, way.z).length()


func _has_floor_ahead() -> bool:
	var ahead := _hero.global_position + Vector3(_hero.steer.x, 1.0, _hero.steer.y) * 0.3
	var ray := PhysicsRayQueryParameters3D.create(ahead, ahead + Vector3.DOWN, 1, [_hero.get_rid()])
	return not _hero.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
