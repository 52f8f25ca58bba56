extends Node3D
## The companion's looks: it waddles as it runs and flaps in the air.

var _time := 0.0

@onready var _body: PlatformerCharacter = get_parent()
@onready var _left_wing: Node3D = $LeftWing
@onready var _right_wing: Node3D = $RightWing


func _physics_process(delta: float) -> void:
	_time += delta
	var effort := minf(_body.velocity.length() / 4.0, 1.0) if _body.is_on_floor() else 0.0
	rotation.z = 0.18 * effort * sin(_time * 18.0)
	position.y = 0.08 * effort * absf(sin(_time * 18.0))
	var flap := 0.0 if _body.is_on_floor() else 1.2 + 0.6 * sin(_time * 30.0)
	_left_wing.rotation.z = -flap
	_right_wing.rotation.z = flap
