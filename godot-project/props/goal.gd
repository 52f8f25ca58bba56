extends Piece
## The first player to touch it stops the level's clock.


func meet(_player: PlatformerCharacter) -> void:
	if not triggered_at:
		trigger()
