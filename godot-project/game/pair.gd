class_name Pair
extends Node
## Two players on one screen. The cameras keep both in the frame, and one who is left behind is brought along.

## They may be this many metres apart.
const MAX_APART := 20.0
const JACKET := Color(0.93, 0.33, 0.62)

var players: Array[PlatformerCharacter] = []

var _level: Level


func open(level: Level) -> void:
	_level = level
	var second: PlatformerCharacter = (load(level.player.scene_file_path) as PackedScene).instantiate()
	second.name = "Player2"
	second.movement = level.player.movement
	second.transform = level.player.transform.translated(Vector3.RIGHT * 1.5)
	level.add_child(second)
	var fox: MeshInstance3D = second.find_child("Fox")
	var jacket: BaseMaterial3D = fox.get_active_material(1).duplicate()
	jacket.albedo_color = JACKET
	fox.set_surface_override_material(1, jacket)
	players = [level.player, second]
	_share_devices()
	level.world.step_ended.connect(_on_step_ended)


func _ready() -> void:
	Input.joy_connection_changed.connect(_share_devices.unbind(2))


## The second player has the last gamepad. The first has another if there is one, and otherwise the keyboard.
func _share_devices() -> void:
	var pads := Input.get_connected_joypads()
	var devices := [pads[0] if pads.size() > 1 else JumpInput.DEVICE_KEYBOARD, pads[-1] if pads else 0]
	for index in players.size():
		(players[index].get_node("JumpInput") as JumpInput).device = devices[index]


func _on_step_ended(_delta: float) -> void:
	if players[0].global_position.distance_to(players[1].global_position) < MAX_APART:
		return
	var flags := _level.checkpoints()
	var passed := flags.rfind_custom(func(flag: Checkpoint) -> bool: return flag.triggered_at > 0)
	var next: Node3D = flags[passed + 1] if passed + 1 < flags.size() else _level.goal
	var to_go := players.map(func(it: Node3D) -> float: return it.global_position.distance_to(next.global_position))
	var leader := players[0] if to_go[0] < to_go[1] else players[1]
	var straggler := players[1] if leader == players[0] else players[0]
	if leader.is_on_floor() and leader.get_floor_body() is not AnimatableBody3D:
		straggler.respawn_position = leader.respawn_position
		straggler.teleport(leader.global_position)
