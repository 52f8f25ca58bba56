extends Piece
## An Area3D's signals do not rewind, so a coin asks the character what it overlaps.

@onready var _zone: Area3D = $Zone
@onready var _model: Node3D = $Model


func meet(player: PlatformerCharacter) -> void:
	if not triggered_at and player.overlaps(_zone):
		trigger()


func _process(_delta: float) -> void:
	_model.visible = not triggered_at
