class_name Checkpoint
extends Piece
## Whoever passes it returns here after a fall. The respawn position is part of a character's saved state.

@onready var _flag: Node3D = $Flag


func meet(player: PlatformerCharacter) -> void:
	player.respawn_position = global_position
	if not triggered_at:
		trigger()


func _process(_delta: float) -> void:
	_flag.position.y = lerpf(0.6, 2.05, smoothstep(0.0, 0.4, age()) if triggered_at else 0.0)
