extends SceneTree
## What the processes of room_processes_test.gd share. Their arguments are a part and a folder for files to and from it.
##
## Each waits for what the server has confirmed and never for a time, so that a busy machine only makes it slower.

const Level := preload("level.gd")
const BadNetwork := preload("bad_network.gd")
const LIFETIME_SECONDS := 110.0

var _part := OS.get_cmdline_user_args()[0]
var _folder := OS.get_cmdline_user_args()[1]
var _level := Level.new()
var _room := PlatformerRoom.new()


func _initialize() -> void:
	Engine.max_fps = 120
	create_timer(LIFETIME_SECONDS).timeout.connect(quit.bind(1))
	await process_frame
	_level.name = "Level"
	_level.has_hero = false
	_room.name = "Room"
	_room.position.z = 5.0
	_room.player_scene = preload("player.tscn")
	_room.closed.connect(_on_closed)
	root.add_child(_level)
	_level.add_child(_room)
	_tell(_part, await call("_run"))
	await _until(func(): return FileAccess.file_exists(_folder.path_join("stop")))
	quit()


func _host() -> void:
	_room.host(0)
	_tell("server_ready", _room.get_port())


func _join(delay_msec: int, loss: float) -> BadNetwork:
	var network := BadNetwork.new()
	network.delay_msec = delay_msec
	network.loss = loss
	root.add_child(network)
	_room.join(BadNetwork.LOOPBACK, network.open(_hear("server_ready"), _part.hash()))
	await _until(_room.get_local_player)
	_tell(_part + "_ready", true)
	return network


func _on_closed(reason: String) -> void:
	if not FileAccess.file_exists(_folder.path_join("stop")):
		push_error(reason)
		quit(1)


func _ticks(count: int) -> void:
	for i in count:
		await physics_frame


func _until(condition: Callable) -> void:
	while not condition.call():
		await physics_frame


func _tell(file: String, value: Variant) -> void:
	var path := _folder.path_join(file)
	FileAccess.open(path + ".partial", FileAccess.WRITE).store_var(value)
	DirAccess.rename_absolute(path + ".partial", path)


func _hear(file: String) -> Variant:
	return FileAccess.open(_folder.path_join(file), FileAccess.READ).get_var()
