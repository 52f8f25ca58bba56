class_name Level
extends Node3D
## Runs a level's pieces inside each step, and keeps what they remember in the world's saved state.

@export var title := ""
@export_multiline var hint := ""
## The cameras that the camera key goes through.
@export var views: Array[Camera3D] = []

## Steps since the level began.
var ticks := 0

var _pieces: Array[Piece] = []

@onready var world: PlatformerWorld = $World
@onready var player: PlatformerCharacter = $Player
@onready var goal: Piece = $Goal


static func to_seconds(tick_count: int) -> float:
	return float(tick_count) / Engine.physics_ticks_per_second


func _ready() -> void:
	_pieces.assign(find_children("*", "Piece"))
	for piece in _pieces:
		piece.level = self
	world.step_started.connect(_on_step_started)
	world.step_ended.connect(_on_step_ended)
	world.state_loaded.connect(_on_state_loaded)
	_save()


func is_finished() -> bool:
	return goal.triggered_at > 0


## The clock, which stops at the goal.
func seconds() -> float:
	return to_seconds(goal.triggered_at if is_finished() else ticks)


func coins() -> Array[Piece]:
	return _pieces.filter(func(piece: Piece) -> bool: return piece.is_in_group(&"coins"))


func coins_taken() -> int:
	return coins().filter(func(coin: Piece) -> bool: return coin.triggered_at > 0).size()


func _on_step_started(_delta: float) -> void:
	ticks += 1
	for piece in _pieces:
		piece.prepare()


func _on_step_ended(_delta: float) -> void:
	for character: PlatformerCharacter in get_tree().get_nodes_in_group(&"players"):
		if is_ancestor_of(character):
			for piece in _pieces:
				if piece.global_position.distance_to(character.global_position) < piece.notice_distance:
					piece.meet(character)
	_save()


func _save() -> void:
	var numbers := PackedInt32Array([ticks])
	for piece in _pieces:
		numbers.append(piece.triggered_at)
	world.game_state = numbers.to_byte_array()


func _on_state_loaded() -> void:
	var numbers := world.game_state.to_int32_array()
	if numbers.size() != _pieces.size() + 1:
		push_error("The state was saved in another version of %s" % title)
		return
	ticks = numbers[0]
	for index in _pieces.size():
		_pieces[index].triggered_at = numbers[index + 1]
		_pieces[index].prepare()
