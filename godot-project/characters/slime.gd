extends PlatformerCharacter
## An NPC is a character with no JumpInput. This one patrols along x, and has a spring on its head.

## How far it goes to each side, and how long it takes from one end to the other.
@export_range(0.0, 10.0, 0.1, "suffix:m") var reach := 2.0
@export_range(0.5, 10.0, 0.1, "suffix:s") var seconds := 3.0

@onready var _level := Level.of(self)
@onready var _crown: Piece = $Crown
@onready var _model: Node3D = $Model


func _ready() -> void:
	step_started.connect(_think)


func _process(_delta: float) -> void:
	var squash := 0.55 * _crown.wobble() + 0.06 * sin(Level.to_seconds(_level.ticks) * 8.0)
	_model.scale = Vector3(1.0 + squash * 0.6, 1.0 - squash, 1.0 + squash * 0.6)


func _think(_delta: float) -> void:
	var offset := reach * (pingpong(Level.to_seconds(_level.ticks) / seconds + 0.5, 1.0) * 2.0 - 1.0)
	steer = Vector2(clampf(respawn_position.x + offset - global_position.x, -1.0, 1.0), 0.0)
