extends PlatformerMove
## Grinds along any Path3D in the group "rails" that the character comes down on. A jump leaves it.

## How near the rail the feet must come, in metres.
@export var catch_distance := 0.8
## In m/s. It gains speed downhill.
@export var min_speed := 8.0
@export var max_speed := 14.0
@export var jump_speed := 9.0

# These are saved with the world's state, which is all that it takes to rewind. A node cannot be, but its path can.
var _rail_path := ""
var _offset := 0.0
## Negative toward the rail's start.
var _speed := 0.0


func _can_start() -> bool:
	if character.velocity.y > 0.0:
		return false
	for rail: Path3D in get_tree().get_nodes_in_group(&"rails"):
		_offset = rail.curve.get_closest_offset(rail.to_local(character.global_position))
		var gap := character.global_position - _point(rail, _offset)
		if gap.length() > catch_distance or rail.get_world_3d() != character.get_world_3d():
			continue
		var along := character.velocity.slide(Vector3.UP).dot(_direction(rail))
		_speed = maxf(absf(along), min_speed) * (-1.0 if along < 0.0 else 1.0)
		# Not if it is on its way off an end.
		if _is_on(rail, _offset + signf(_speed) * catch_distance):
			_rail_path = get_path_to(rail)
			return true
	_offset = 0.0
	return false


func _step(delta: float) -> void:
	var rail: Path3D = get_node(_rail_path)
	var forward := _direction(rail) * signf(_speed)
	_speed = signf(_speed) * clampf(absf(_speed) - forward.y * 9.8 * delta, min_speed, max_speed)
	_offset += _speed * delta
	if character.take_jump_press():
		character.launch(forward.slide(Vector3.UP) * absf(_speed) + Vector3.UP * jump_speed)
		stop()
	elif not _is_on(rail, _offset) or character.is_on_wall():
		character.launch(forward * absf(_speed))
		stop()
	else:
		# The limit eases it onto the rail from where it was caught.
		var motion := _point(rail, _offset) - character.global_position
		character.move_character((motion / delta).limit_length(absf(_speed) + 4.0))
		character.look_at(character.global_position + forward)


func _point(rail: Path3D, offset: float) -> Vector3:
	return rail.to_global(rail.curve.sample_baked(offset))


func _direction(rail: Path3D) -> Vector3:
	return _point(rail, _offset - 0.2).direction_to(_point(rail, _offset + 0.2))


func _is_on(rail: Path3D, offset: float) -> bool:
	return offset > 0.0 and offset < rail.curve.get_baked_length()
