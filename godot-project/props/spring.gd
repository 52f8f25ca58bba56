extends Piece
## Launches a character by writing its velocity.

@export_range(0.0, 20.0, 0.1, "suffix:m") var height := 6.0

@onready var _zone: Area3D = $Zone
@onready var _model: Node3D = $Model


func meet(player: PlatformerCharacter) -> void:
	if player.velocity.y <= 0.0 and player.overlaps(_zone):
		player.velocity.y = sqrt(2.0 * level.world.gravity * height)
		trigger()


func _process(_delta: float) -> void:
	_model.scale.y = 1.0 + 0.9 * wobble()
