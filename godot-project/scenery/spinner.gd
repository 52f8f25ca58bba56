extends Merged
## Turns and bobs, for show only.

## Radians a second about its own axes.
@export var spin := Vector3.ZERO
@export var bob_height := 0.0

@onready var _rest := position
@onready var _seconds := (global_position.x + global_position.z) * 0.15


func _process(delta: float) -> void:
	_seconds += delta
	rotation = spin * _seconds
	position.y = _rest.y + bob_height * sin(_seconds * 3.0)
