extends PlatformerMove
## A low roll along z, each one the other way.

var rolls := 0


func _can_start() -> bool:
	return character.is_action_just_pressed(action)


func _start() -> void:
	rolls += 1
	character.height = 0.9


func _step(_delta: float) -> void:
	character.move_character(Vector3(0, -1, 3 if rolls % 2 else -3))
	if active_seconds > 0.4:
		stop()


func _stop() -> void:
	character.height = 1.8
