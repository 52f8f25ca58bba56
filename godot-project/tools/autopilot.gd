extends "pilot.gd"
## Plays a level from start to goal.

## A run that takes longer has gone wrong.
const MAX_TICKS := 9000


## `character` is the level's own player unless it is given.
func play(level: Level, character: PlatformerCharacter = null) -> void:
	_level = level
	_hero = character if character else level.player
	_hero.jump_held = true
	await call("_" + level.scene_file_path.get_file().get_basename())
	while not level.is_finished():
		_steer_to(level.goal.global_position)
		await _tick()
	_steer(Vector3.ZERO)


func _meadow() -> void:
	await _run(Vector3(0.5, 0, 19))
	await _run(Vector3(-1.2, 0, 16))
	for place: Vector3 in [Vector3(-4, 1.2, 12), Vector3(-9, 2.4, 8), Vector3(-12, 3.6, 3)]:
		await _leap(place)
	await _ride(_level.get_node("Platforms/Ferry"), Vector3(-12, 3.6, 0.3), Vector3(-12, 3.6, -9.6))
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
	var slime: Node3D = _level.get_node("Pieces/Slime1")
	await _until(func() -> bool: return slime.global_position.x - _hero.global_position.x < 4.0)
	await _leap(slime.global_position + Vector3(2, 0, 0))
	for place: Vector3 in [Vector3(29.6, 1.8, 0), Vector3(30, 3.6, 0), Vector3(33.5, 5.2, 0)]:
		await _leap(place)
	for x: float in [42.8, 46.8, 50.8]:
		await _leap(Vector3(x, 5.2, 0))
	await _leap(Vector3(55.5, 4, 0))
	await _ride(_level.get_node("Platforms/Lift"), Vector3(61.4, 4, 0), Vector3(64, 9.4, 0))
	await _leap(Vector3(78, 9.4, 0))
	await _run(Vector3(88.3, 9.4, 0))
	_steer(Vector3.ZERO)
	_hero.drop_through()
	await _hero.landed
	await _run(Vector3(94.2, 3, 0))
	await _jump_between_walls(14.0)
	await _leap(Vector3(98, 14, 0))
	await _ride(_level.get_node("Platforms/Ferry"), Vector3(103.4, 14, 0), Vector3(113.1, 14, 0))


func _isles() -> void:
	await _to_the_lake()
	await _to_the_rope()
	await _to_the_tower()
	await _run(Vector3(8, 12, -186))
	while not _hero.lane:
		await _run(_hero.global_position + Vector3.FORWARD)
	await _follow_lane()
	var planet: Node3D = _level.get_node("Planet")
	while _hero.get_floor_body() != planet:
		_steer_to(planet.global_position)
		await _tick()
	await _run(planet.global_position + Vector3(0, -2.5, -4.3))
	await _stomp("Enemies/Beetle7")


func _to_the_lake() -> void:
	await _run(Vector3(0, 0, -1.5))
	await _stomp("Enemies/Beetle1")
	await _run(Vector3(0, 0, -7))
	await _leap(Vector3(0, 2.9, -11), 2.4)
	await _leap(Vector3(0, 4.9, -21))
	await _run(Vector3(0, 10, -29.6))
	await _run(Vector3(6, 10, -30.7))
	await _crawl(Vector3(14, 10, -30.7))
	await _run(Vector3(17, 10, -30.7))
	await _stomp("Enemies/Beetle2")
	await _run(Vector3(23, 10, -36))


func _to_the_rope() -> void:
	await _swim(Vector3(23, 10, -54.5))
	var crate: Node3D = _level.get_node("Platforms/Crate")
	var mark := Vector3(27, 10, -65.2)
	await _run(crate.global_position + Vector3(-1.8, 0, 1.8))
	await _push(crate, Vector3.RIGHT, mark)
	await _run(crate.global_position + Vector3(-1.5, 0, 1.8))
	await _push(crate, Vector3.FORWARD, mark)
	await _leap(crate.global_position)
	await _leap(Vector3(crate.global_position.x, 14.5, -68))
	await _run(Vector3(27, 14.5, -71))
	await _leap(Vector3(27, 14.5, -75))
	await _leap(Vector3(27, 15.2, -83.2), 3.2)
	await _stomp("Enemies/Beetle3")
	await _stomp("Enemies/Beetle4")
	await _run(Vector3(27, 15.2, -91))


func _to_the_tower() -> void:
	await _swing(_level.get_node("Platforms/Rope"), Vector3(27, 15.2, -106))
	await _run(Vector3(27, 15.2, -107))
	await _grind(Vector3(27, 15.2, -111))
	await _run(Vector3(8, 11, -143))
	await _stomp("Enemies/Beetle5")
	await _stomp("Enemies/Beetle6")
	await _run(Vector3(8, 11, -156))
	await _glide(Vector3(8, 12, -181))
