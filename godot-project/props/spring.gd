extends Piece
## A PlatformerSpring launches by itself. This only makes it wobble.

@onready var _model: Node3D = $Model


func _process(_delta: float) -> void:
	_model.scale.y = 1.0 + 0.9 * wobble()
