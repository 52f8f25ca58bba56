class_name RopeSwing
extends PlatformerMove
## Swings from the origin of any PlatformerZone in the group "ropes" that the character jumps into. A jump lets go.

## From its feet to its hands.
const GRIP := Vector3(0, 1.1, 0)

## In m/s².
@export var gravity := 16.0
## How hard the stick pushes the swing, in m/s².
@export var pump := 5.0
## What a jump adds upward, in m/s.
@export var jump_speed := 7.5

# These are saved with the world's state, which is all that it takes to rewind.
var anchor := Vector3.ZERO
var _length := 0.0
## It must leave one rope's zone before it takes another, or it could never let go.
var _is_ready := true


func _can_start() -> bool:
	for zone: PlatformerZone in character.get_zones():
		if zone.is_in_group(&"ropes"):
			anchor = zone.global_position
			return _is_ready and not character.is_on_floor()
	_is_ready = true
	return false


func _start() -> void:
	_is_ready = false
	_length = anchor.distance_to(character.global_position + GRIP)


func _step(delta: float) -> void:
	if character.take_jump_press():
		character.launch(character.velocity + Vector3.UP * jump_speed)
		stop()
	elif character.is_on_floor():
		stop()
	else:
		var hands := character.global_position + GRIP
		var pull := Vector3(character.steer.x * pump, -gravity, character.steer.y * pump)
		var unbound := hands + (character.velocity + pull * delta) * delta
		character.move_character((anchor + anchor.direction_to(unbound) * _length - hands) / delta)
