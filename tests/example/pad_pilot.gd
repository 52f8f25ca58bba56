extends "res://tools/autopilot.gd"
## The autopilot with a player's means: a gamepad, whose stick it aims by what the camera shows.

var input: RefCounted


func _steer(direction: Vector3) -> void:
	var stick := Vector2(direction.x, 0.0)
	if _hero.plane == PlatformerCharacter.PLANE_FREE:
		var right := get_viewport().get_camera_3d().global_basis.x.slide(_hero.up_direction).normalized()
		stick = Vector2(direction.dot(right), direction.dot(right.cross(_hero.up_direction)))
		# A held stick keeps its heading as the camera swings. Off course, a player lets go and pushes again.
		if direction and _hero.steer_direction and _hero.steer_direction.angle_to(direction) > 0.15:
			stick = Vector2.ZERO
	# Past the dead zone.
	stick = stick.normalized() * lerpf(0.2, 1.0, minf(stick.length(), 1.0))
	input.pad_axis(JOY_AXIS_LEFT_X, stick.x)
	input.pad_axis(JOY_AXIS_LEFT_Y, stick.y)


func _press_jump() -> void:
	input.pad_button(JOY_BUTTON_A, false)
	input.pad_button(JOY_BUTTON_A)


func _hold_crouch(is_held: bool) -> void:
	input.pad_button(JOY_BUTTON_B, is_held)
