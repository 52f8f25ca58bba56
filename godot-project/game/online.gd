class_name Online
extends Node
## Puts a PlatformerRoom in a level, in place of its single player.

signal joined(character: PlatformerCharacter)
signal closed(reason: String)

var room: PlatformerRoom

var _is_dedicated := false


func open(level: Level, options: Options) -> void:
	_is_dedicated = options.mode == Options.Mode.SERVER
	room = PlatformerRoom.new()
	room.name = "Room"
	room.transform = level.player.transform
	room.player_scene = load(level.player.scene_file_path)
	room.host_plays = not _is_dedicated
	room.player_joined.connect(_on_player_joined)
	room.player_left.connect(_on_player_left)
	room.closed.connect(_close)
	level.player.free()
	level.add_child(room)
	var place := "%s, port %d" % [options.address, options.port]
	if options.mode == Options.Mode.JOIN:
		if room.join(options.address, options.port) != OK:
			_close("Cannot join %s." % place)
	elif room.host(options.port, options.address) == OK:
		print("Hosting %s on %s, port %d" % [options.level, options.address, room.get_port()])
	else:
		_close("Cannot host on %s." % place)


func _on_player_joined(peer_id: int, character: PlatformerCharacter) -> void:
	print("Player %d joined" % peer_id)
	if peer_id == multiplayer.get_unique_id():
		joined.emit(character)


func _on_player_left(peer_id: int, _character: PlatformerCharacter) -> void:
	print("Player %d left" % peer_id)


func _close(reason: String) -> void:
	if _is_dedicated or DisplayServer.get_name() == "headless" and OS.get_cmdline_user_args():
		printerr(reason)
		get_tree().quit(1)
	else:
		closed.emit(reason)
