extends "process.gd"
## The server changes its scene twice. The guest follows when it is told to, and walks a little in each.

const STAGES := ["res://net/stage.tscn", "res://net/next_stage.tscn"]


func _run() -> Dictionary:
	var report := {"scenes": [], "peers": [], "feet": []}
	current_scene = _level
	_room.level_name = "lobby"
	if _part == "server":
		_host()
		await _until(func(): return FileAccess.file_exists(_folder.path_join("guest_ready")))
	else:
		_room.level_changed.connect(change_scene_to_file)
		await _join(50, 0.05)
	for stage: String in STAGES:
		if _part == "server":
			change_scene_to_file(stage)
		await scene_changed
		_room = current_scene.get_node("Room")
		_room.closed.connect(_on_closed)
		_room.level_changed.connect(change_scene_to_file)
		await _until(func(): return _room.get_players().size() == 2)
		var guest := await _walk()
		report.scenes.append(current_scene.scene_file_path)
		report.peers.append(_room.get_peer_of(guest))
		report.feet.append(guest.position)
		if _part == "guest":
			_tell(stage.get_file(), true)
		await _until(func(): return FileAccess.file_exists(_folder.path_join(stage.get_file())))
	return report


## Returns the guest, once the server has said that it has stopped.
func _walk() -> PlatformerCharacter:
	var guest := _room.get_players()[1]
	if _part == "guest":
		guest.steer = Vector2.DOWN
		await _ticks(20)
		guest.steer = Vector2.ZERO
		await _ticks(20)
		guest.buttons = 1
	else:
		await _until(func(): return guest.buttons == 1 and not guest.velocity)
		current_scene.store(1, 1)
	await _until(func(): return current_scene.world.game_state[1] == 1)
	return guest
