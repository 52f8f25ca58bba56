extends Piece
## Trembles when stood on, falls, and comes back. The zone is a thin skin over its top.

const HOLD_SECONDS := 0.7
const RETURN_SECONDS := 3.0
const FALL_ACCELERATION := 14.0

@onready var _body: AnimatableBody3D = $Body
@onready var _model: Node3D = $Body/Model


func _ready() -> void:
	super()
	var world := PlatformerWorld.of(self)
	world.step_started.connect(_place.unbind(1))
	world.state_loaded.connect(_place)


func meet(_player: PlatformerCharacter) -> void:
	if age() >= RETURN_SECONDS:
		trigger()


func _process(_delta: float) -> void:
	_model.rotation.z = 0.05 * sin(age() * 50.0) if age() < HOLD_SECONDS else 0.0
	_model.scale = Vector3.ONE * (1.0 if age() < RETURN_SECONDS else clampf((age() - RETURN_SECONDS) * 6.0, 0.1, 1.0))


## Its place is a function of its age, so it rewinds.
func _place() -> void:
	var falling := maxf(age() - HOLD_SECONDS, 0.0) if age() < RETURN_SECONDS else 0.0
	var was := _body.position.y
	_body.position.y = -0.5 * FALL_ACCELERATION * falling * falling
	if _body.position.y > was:
		_body.reset_physics_interpolation()
