extends PlatformerZone
## The looks of a rope: it goes to the hands of whoever swings from it, and sways to rest once they let go.

## How hard it pulls straight, in 1/s², and how fast its sway dies, in 1/s.
const STIFFNESS := 5.0
const DAMPING := 1.6

var _direction := Vector3.DOWN
var _sway := Vector3.ZERO

@onready var _model: Node3D = $Model


func _process(delta: float) -> void:
	_sway += ((Vector3.DOWN - _direction) * STIFFNESS - _sway * DAMPING) * delta
	_direction = (_direction + _sway * delta).normalized()
	for player: PlatformerCharacter in get_tree().get_nodes_in_group(&"players"):
		var swing := player.get_move() as RopeSwing
		if swing and swing.anchor == global_position:
			var hands := player.get_global_transform_interpolated() * (RopeSwing.GRIP + Vector3.FORWARD * player.radius)
			_direction = _direction.lerp(global_position.direction_to(hands), minf(swing.active_seconds * 8.0, 1.0))
			_sway = player.velocity / global_position.distance_to(hands)
	_model.quaternion = Quaternion(Vector3.DOWN, _direction.normalized())
