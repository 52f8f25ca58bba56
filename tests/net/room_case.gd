extends "../support/case.gd"
## The base of tests of rooms in one process, each in a world and a MultiplayerAPI of its own, on loopback.

const Level := preload("level.gd")
const Player := preload("player.tscn")
const LOOPBACK := "127.0.0.1"

var server: PlatformerRoom


func before_each():
	server = _machine()


func _machine() -> PlatformerRoom:
	var viewport: SubViewport = add("SubViewport", {"own_world_3d": true})
	var path := viewport.get_path()
	get_tree().set_multiplayer(SceneMultiplayer.new(), path)
	var tree := get_tree()
	viewport.tree_exited.connect(tree.set_multiplayer.bind(null, path))
	return _load_level(viewport)


func _load_level(viewport: Viewport, level_name := "") -> PlatformerRoom:
	var level: Level = add(Level.new(), {"name": "Level", "has_hero": false}, viewport)
	return add("PlatformerRoom", {"name": "Room", "player_scene": Player, "level_name": level_name}, level)


func _client(room := _machine()) -> PlatformerRoom:
	room.join(LOOPBACK, server.get_port())
	await _soon(room.get_local_player)
	return room


## Frames outrun real time here, so this gives the sockets some.
func _soon(condition: Callable) -> void:
	for i in 500:
		if condition.call():
			break
		OS.delay_msec(1)
		await ticks(1)
	check(true if condition.call() else false, "it came about")
