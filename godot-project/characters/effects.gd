extends Node3D
## Dust, squash and sounds for its parent character. It only listens, so it cannot change a run.

## A landing this fast, in m/s, squashes the most.
const HARD_LANDING := 20.0

@export var model: Node3D

var _squash := 0.0

@onready var _character: PlatformerCharacter = get_parent()
@onready var _puff: CPUParticles3D = $Puff
@onready var _trail: CPUParticles3D = $Trail


func _ready() -> void:
	_character.jumped.connect(_on_jumped)
	_character.landed.connect(_on_landed)
	_character.air_jumped.connect(_puff.restart.unbind(1))
	_character.wall_jumped.connect(_puff.restart.unbind(1))
	_character.fell_out.connect(($FallSound as Sound).sound)


func _process(delta: float) -> void:
	_squash *= exp(-9.0 * delta)
	model.scale = Vector3(1.0 + _squash * 0.6, 1.0 - _squash, 1.0 + _squash * 0.6)
	var is_running := _character.is_on_floor() and _character.velocity.length() > 3.0
	_trail.emitting = is_running or _character.get_pose() in [&"wall_slide", &"dash", &"grind"]


func _on_jumped(_height: float, _duration: float) -> void:
	_squash = -0.2
	($JumpSound as Sound).sound()


func _on_landed(impact_speed: float) -> void:
	_squash = 0.45 * minf(impact_speed / HARD_LANDING, 1.0)
	if impact_speed > 4.0:
		_puff.restart()
		($LandSound as Sound).sound()
