extends PlatformerProp
## A crate that goes back to where it began if it is pushed off its floor, so that its puzzle can always be solved.

@onready var _home := transform


func _ready() -> void:
	PlatformerWorld.of(self).step_ended.connect(_on_step_ended)


func _on_step_ended(_delta: float) -> void:
	if position.y < _home.origin.y - 6.0:
		transform = _home.translated(Vector3.UP * 4.0)
		linear_velocity = Vector3.ZERO
		reset_physics_interpolation()
