extends Piece
## The first player to touch it stops the level's clock.

@onready var _zone: Area3D = $Zone


func meet(player: PlatformerCharacter) -> void:
	if not triggered_at and player.overlaps(_zone):
		trigger()
