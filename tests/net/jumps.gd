extends "process.gd"
## The rider joins first and stands on the ferry while the runner joins and jumps. Then it walks off and jumps too.

const PRESSES := 4
## The bytes of the game's state in which the server counts jumps, and says that all is still.
const JUMPS := {"rider": 1, "runner": 2}
const OVER := 3

## By part.
var _players := {}
var _report := {"jumps": {"rider": 0, "runner": 0}, "prompt_jumps": 0, "ridden_ticks": 0, "slip": 0.0}


func _run() -> Dictionary:
	_room.host_plays = false
	_room.player_joined.connect(_on_player_joined)
	_watch_rider()
	if _part == "server":
		await _serve()
	else:
		await _play()
	_report.feet = {"rider": _players.rider.position, "runner": _players.runner.position}
	return _report


func _serve() -> void:
	_host()
	await _until(func(): return _players.size() == 2 and _players.values().all(func(it): return it.buttons == 1))
	await _until(func(): return _players.values().all(func(it): return it.is_on_floor() and not it.velocity))
	_level.store(OVER, 1)


func _play() -> void:
	var network := await _join(150, 0.05)
	var own := _room.get_local_player()
	await _until(func(): return _part == "runner" or _confirmed("runner") >= 3)
	own.steer = Vector2(0, -1) if _part == "rider" else Vector2(0.3, 0)
	await _until(func(): return own.position.y < 0.1)
	for presses in PRESSES:
		await _until(own.is_on_floor)
		await _ticks(20)
		var floor_y := own.position.y
		own.get_node("JumpInput").press()
		await _ticks(1)
		_report.prompt_jumps += int(_report.jumps[_part] == presses + 1 and own.position.y > floor_y + 0.05)
		await _until(func(): return _confirmed(_part) > presses)
	own.steer = Vector2.ZERO
	own.buttons = 1
	await _until(func(): return _level.world.game_state[OVER] == 1)
	await _ticks(90)
	_report.merge({"round_trip": _room.get_round_trip(), "lost": network.lost, "dropped": _room.get_dropped_count()})
	_report.corrections = _room.get_correction_count()


func _watch_rider() -> void:
	await _until(func(): return _players.has("runner") and _players.has("rider") and _players.rider.is_on_floor())
	await _ticks(45)
	var place: Vector3 = _players.rider.global_position - _level.ferry.position
	while _confirmed("runner") < 3:
		_report.ridden_ticks += 1
		_report.slip = maxf(_report.slip, place.distance_to(_players.rider.global_position - _level.ferry.position))
		await _ticks(1)


func _on_player_joined(_peer_id: int, character: PlatformerCharacter) -> void:
	if _part == "server" and _players.is_empty():
		character.teleport(_level.ferry.position + Vector3.UP * 0.3)
	var part := "rider" if character.global_position.z < 0.0 else "runner"
	_players[part] = character
	character.jumped.connect(_on_jumped.bind(part))


func _on_jumped(_height: float, _duration: float, part: String) -> void:
	_report.jumps[part] += 1
	if _part == "server":
		_level.store(JUMPS[part], _report.jumps[part])


func _confirmed(part: String) -> int:
	return _level.world.game_state[JUMPS[part]]
