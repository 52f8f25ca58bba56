extends PlatformerMove
## Bounces off an enemy that it lands on.

var _was_falling := false


func _can_start() -> bool:
	var has_landed := _was_falling and character.is_on_floor()
	_was_falling = character.velocity.y < 0.0
	return has_landed and character.get_floor_body() is PlatformerCharacter


func _step(_delta: float) -> void:
	character.get_floor_body().stomps += 1
	character.bounce(1.0, true)
	stop()
