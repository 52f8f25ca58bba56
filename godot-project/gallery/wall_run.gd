extends PlatformerMove
## Runs along a wall for a second. Its variables are saved, so it rewinds, replays and is predicted in a room.

var _normal := Vector3.ZERO
var _has_run := false


func _can_start() -> bool:
	_has_run = _has_run and not character.is_on_floor()
	_normal = character.get_wall_normal()
	var is_fast := character.velocity.slide(Vector3.UP).length() > 3.0
	return is_fast and character.is_on_wall() and not character.is_on_floor() and not _has_run


func _step(_delta: float) -> void:
	_has_run = true
	var along := character.velocity.slide(Vector3.UP).slide(_normal).normalized() * 7.0
	if character.take_jump_press():
		character.launch(along + _normal * 4.0 + Vector3.UP * 5.0, 0.2)
		stop()
	elif active_seconds > 1.0 or not character.cast_motion(-_normal * 0.2):
		stop()
	else:
		character.move_character(along)
