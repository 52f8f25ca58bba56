extends Node
## The game that `cargo xtask check-web` exports. In a browser, drive.mjs calls its public methods by name. On a desktop
## it records the replay (--record) or hosts a room (--host PORT).

## Values of a room's `transport`.
const ENET := 1
const WEB_SOCKET := 2
const SAVE := "user://saves/slot.state"
const REPLAY := "res://run.fhreplay"
const RUN := [
	["move_right", 110], ["move_left", 100], ["move_forward", 60], ["move_back", 60], ["move_right", 110], ["", 40]
]

var _level: Node3D
var _apex := 0.0
var _callback: JavaScriptObject

@onready var _world := PlatformerWorld.of(self)


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if "--record" in arguments:
		await _record()
		get_tree().quit()
	elif "--host" in arguments:
		var room := _open_room()
		room.transport = WEB_SOCKET
		room.host(int(arguments[1]), "127.0.0.1")
		print("hosting")
	else:
		_open_recipe()
		_callback = JavaScriptBridge.create_callback(func(words): _answer.call_deferred(words[0], words[1]))
		JavaScriptBridge.get_interface("window").ask = _callback


func _physics_process(_delta: float) -> void:
	if _level.has_node("Player"):
		_apex = maxf(_apex, _player().position.y)


func _answer(method: String, argument: Variant) -> void:
	var result = await callv(method, [] if argument == null else [argument])
	JavaScriptBridge.get_interface("window").answer(JSON.stringify(result))


func wait(ticks: int) -> void:
	for tick in ticks:
		await get_tree().physics_frame


## What a player can see, with the controls' places as fractions of the screen.
func look() -> Dictionary:
	var place := func(part: String):
		var middle: Vector2 = _level.get_node("TouchControls/SafeArea/" + part).get_global_rect().get_center()
		middle /= get_viewport().get_visible_rect().size
		return [middle.x, middle.y]
	var feet := _player().position
	return {
		"feet": [feet.x, feet.y, feet.z],
		"apex": _apex,
		"on_floor": _player().is_on_floor(),
		"held": ["move_forward", "jump"].filter(Input.is_action_pressed),
		"yaw": get_viewport().get_camera_3d().global_rotation_degrees.y,
		"stick": place.call("Stick"),
		"jump": place.call("Jump"),
	}


## Pauses once the jump is high, so that a slow browser still shows it.
func freeze_in_the_air() -> void:
	_freeze_in_the_air.call_deferred()


func _freeze_in_the_air() -> void:
	while _player().position.y < 1.0:
		await wait(1)
	_world.auto_step = false


func unfreeze() -> void:
	_world.auto_step = true


func save() -> Array:
	return [_world.save_state_file(SAVE), str(_world.state_hash())]


func restore() -> Array:
	return [_world.load_state_file(SAVE), str(_world.state_hash())]


func play_replay() -> Dictionary:
	await _open_course()
	var player := ReplayPlayer.new()
	player.replay = load(REPLAY)
	player.check_rollback = true
	_level.add_child(player)
	var error := player.play()
	player.paused = true
	player.seek(player.replay.tick_count)
	var result := {"error": error, "ticks": player.tick, "first_difference": player.first_difference}
	result.merge({"hash": str(_world.state_hash()), "recorded_hash": player.replay.note})
	player.stop()
	return result


func bake() -> Dictionary:
	var reach := PlatformerReach.new()
	reach.character = _player()
	_level.add_child(reach)
	reach.bake_in_background()
	var first_frame := Engine.get_process_frames()
	while reach.is_baking():
		await get_tree().process_frame
	var reaches := [Vector3(4, 0.45, 0), Vector3(40, 0, 0)].map(func(to): return reach.can_reach(Vector3.ZERO, to))
	return {"frames": Engine.get_process_frames() - first_frame, "reaches": reaches}


## Each of these needs something that a browser lacks, and must fail without ending the game.
func try_enet() -> Array:
	var room := _open_room()
	room.transport = ENET
	return [room.host(0), room.join("127.0.0.1")].map(error_string)


func load_vrma() -> Dictionary:
	var bytes := FileAccess.get_file_as_bytes("res://clip.bytes")
	var clip := PlatformerHumanoid.parse_vrma(bytes, "jump")
	return {"has_gltf": ClassDB.class_exists("GLTFDocument"), "loaded": clip != null}


func add_every_node() -> int:
	await _open_course()
	var count := 0
	for node_class in ClassDB.get_inheriters_from_class("Node"):
		if ClassDB.class_get_api_type(node_class) == ClassDB.API_EXTENSION and ClassDB.can_instantiate(node_class):
			var node: Node = ClassDB.instantiate(node_class)
			var is_part: bool = node is PlatformerMove or node is PlatformerState or node is ScriptedJump
			(_player() if is_part else _level).add_child(node)
			count += 1
	await wait(30)
	return count


## Runs toward the camera in the desktop's room, clear of the host's player. Null if this template has no WebSocket.
func join_room(port: int) -> Variant:
	if not ClassDB.class_exists("WebSocketMultiplayerPeer"):
		return null
	var room := _open_room()
	room.join("127.0.0.1", port)
	while not room.get_local_player() or room.get_players().size() < 2:
		await wait(1)
	var start := room.get_local_player().position
	Input.action_press("move_back")
	await wait(60)
	Input.action_release("move_back")
	await wait(90)
	return {"players": room.get_players().size(), "ran": room.get_local_player().position.z - start.z}


func _player() -> PlatformerCharacter:
	return _level.get_node("Player")


func _paint(hue: float) -> Material:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color.from_hsv(hue, 0.6, 0.8)
	return paint


func _open(path: String) -> void:
	if _level:
		_level.free()
	_level = load(path).instantiate()
	# The levels have no meshes of their own.
	for holder: CollisionShape3D in _level.find_children("*", "CollisionShape3D"):
		var mesh := MeshInstance3D.new()
		if holder.shape is BoxShape3D:
			mesh.mesh = BoxMesh.new()
			mesh.scale = holder.shape.size
		else:
			mesh.mesh = SphereMesh.new()
			mesh.scale = Vector3.ONE * holder.shape.radius * 2.0
		mesh.material_override = _paint(0.3 + 0.2 * holder.get_index())
		holder.add_child(mesh)


func _open_recipe() -> void:
	_open("res://recipe.tscn")
	_level.get_node("Camera").free()
	_level.get_node("Player/Mesh").position.y = 1.0
	_level.add_child(ChaseCamera.new())
	_level.add_child(load("res://addons/foothold/touch_controls.tscn").instantiate())
	for index in 40:
		var post := MeshInstance3D.new()
		post.mesh = BoxMesh.new()
		post.material_override = _paint(index / 40.0)
		post.position = Vector3(4 if index % 2 else -4, 0.5, -1.2 * index)
		_level.add_child(post)
	add_child(_level)


func _open_course() -> void:
	_open("res://course.tscn")
	add_child(_level)
	await wait(2)


func _open_room() -> PlatformerRoom:
	_open("res://course.tscn")
	_player().free()
	var room := PlatformerRoom.new()
	room.name = "Room"
	room.player_scene = load("res://addons/foothold/player.tscn")
	_level.add_child(room)
	add_child(_level)
	return room


func _record() -> void:
	await _open_course()
	var recorder := ReplayRecorder.new()
	_level.add_child(recorder)
	recorder.start()
	for stretch in RUN:
		for action in ["jump", stretch[0]].filter(InputMap.has_action):
			Input.action_press(action)
		await wait(stretch[1] - 5)
		for action in ["jump", stretch[0]].filter(InputMap.has_action):
			Input.action_release(action)
		await wait(5)
	var replay := recorder.stop()
	replay.note = str(_world.state_hash())
	replay.save(REPLAY)
	DirAccess.copy_absolute("res://addons/foothold/hero/jump.vrma", "res://clip.bytes")
