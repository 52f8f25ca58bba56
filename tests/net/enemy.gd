extends PlatformerCharacter
## Patrols along x at 3 m/s, and counts what hits it.

const SPEED := 3.0
const RANGE := 90.0

var stomps := 0
var shots := 0


func _ready() -> void:
	steer = Vector2.RIGHT * 0.6
	step_started.connect(_think)


func _think(_delta: float) -> void:
	if global_position.x * signf(steer.x) > RANGE:
		steer = -steer
