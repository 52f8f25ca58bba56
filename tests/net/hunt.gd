extends "process.gd"
## A hunter stomps a running enemy and then shoots it, aiming at where it sees it. Then a third machine joins.

const Enemy := preload("enemy.tscn")
const Bullet := preload("bullet.tscn")
const HITS := 5
## The byte of the game's state in which the server says how far things have come.
const STAGE := 1
const HUNTED := 1
const OVER := 2

var _prey: PlatformerCharacter
var _own: PlatformerCharacter
## The hunter keeps this far from the prey.
var _offset := Vector2.ZERO
var _report := {"seen": {"stomps": 0, "shots": 0}, "places": {}, "bullets": 0}


func _run() -> Dictionary:
	_room.host_plays = false
	_room.player_scene = preload("hunter.tscn")
	_level.world.spawnable_scenes = [Enemy, Bullet]
	_level.world.step_ended.connect(_note_places)
	for index in 3:
		var placed := Enemy.instantiate()
		placed.name = "Placed%d" % index
		placed.position = Vector3(index * -30.0, 0, 20 + index * 25)
		_level.add_child(placed)
	await call("_be_" + _part)
	_report.counted = {"stomps": _prey.stomps, "shots": _prey.shots}
	_report.bullets = _level.world.get_children().filter(func(it): return "age" in it).size()
	return _report


func _be_server() -> void:
	_host()
	await _until(_room.get_players)
	var hunter := _room.get_players()[0]
	_prey = _level.world.spawn(Enemy, Transform3D(Basis.IDENTITY, Vector3(-3, 0, 3)))
	_level.world.spawn(Enemy, Transform3D(Basis.IDENTITY, Vector3(-60, 0, -40)))
	_level.world.despawn(_level.get_node("Placed1"))
	await _until(func(): return hunter.buttons == 1)
	_level.store(STAGE, HUNTED)
	_tell("hunted", true)
	await _until(func(): return _room.get_players().size() == 2 and _room.get_players().all(func(it): return it.buttons))
	# The others are ahead, and go on noting places until they hear of this.
	_level.store(STAGE, OVER)
	await _ticks(60)


func _be_hunter() -> void:
	var network := await _join(50, 0.05)
	_own = _room.get_local_player()
	await _until(_find_prey)
	physics_frame.connect(_follow)
	while _report.seen.stomps < HITS:
		await _stomp()
	while _report.seen.shots < HITS:
		await _shoot()
	physics_frame.disconnect(_follow)
	_own.steer = Vector2.ZERO
	await _finish()
	_report.merge({"round_trip": _room.get_round_trip(), "lost": network.lost})


func _be_late() -> void:
	_tell("late_ready", true)
	await _until(func(): return FileAccess.file_exists(_folder.path_join("hunted")))
	await _join(50, 0.05)
	_own = _room.get_local_player()
	await _until(func(): return _find_prey() and _level.world.game_state[STAGE] == HUNTED)
	await _ticks(60)
	await _finish()


func _finish() -> void:
	_report.places.clear()
	await _ticks(30)
	_own.buttons = 1
	await _until(func(): return _level.world.game_state[STAGE] == OVER)


func _stomp() -> void:
	await _get_beside(Vector2(0, 1.0))
	var before: int = _prey.stomps
	_own.jump()
	await _until(func(): return _own.position.y > 0.6)
	_offset = Vector2.ZERO
	await _until(func(): return _prey.stomps > before or _own.position.y < 0.1)
	_report.seen.stomps += int(_prey.stomps > before)


func _shoot() -> void:
	await _get_beside(Vector2(0.55, 3.0))
	var before: int = _prey.shots
	_own.set_action("fire", true)
	_own.set_action("fire", false)
	for tick in 25:
		await _ticks(1)
		if _prey.shots > before:
			_report.seen.shots += 1
			return


func _get_beside(offset: Vector2) -> void:
	_offset = offset
	await _ticks(20)
	await _until(func(): return _own.is_on_floor() and _own.position.y < 0.1 and _gap().length() < 0.1)


func _gap() -> Vector2:
	var apart := _prey.global_position - _own.global_position
	return Vector2(apart.x, apart.z) + _offset


func _follow() -> void:
	_own.steer = (Vector2(_prey.velocity.x, 0) + _gap() * 8.0).limit_length(5.0) / 5.0


func _find_prey() -> bool:
	for enemy in get_nodes_in_group("enemies"):
		if absf(enemy.position.z - 3.0) < 2.0:
			_prey = enemy
	return _prey != null


func _note_places(_delta: float) -> void:
	if not _level.world.is_resimulating():
		var places := {}
		for enemy in get_nodes_in_group("enemies"):
			places[String(enemy.name)] = enemy.global_position
		_report.places[_level.world.tick] = places
