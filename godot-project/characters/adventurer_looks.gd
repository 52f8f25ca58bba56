extends Node
## Leans its character's model along a rope, opens its parasol in a glide, and blinks it after a hit.
##
## A move's own variables are saved and compared, so whatever changes with the frame is kept here instead.

@export var model: Node3D
@export var parasol: Node3D

var _lean := Quaternion.IDENTITY
var _openness := 0.0

@onready var _character: PlatformerCharacter = get_parent()
@onready var _rest := model.quaternion


func _process(delta: float) -> void:
	var swing := _character.get_move() as RopeSwing
	var up := RopeSwing.GRIP.direction_to(_character.to_local(swing.anchor)) if swing else Vector3.UP
	_lean = _lean.slerp(Quaternion(Vector3.UP, up), 1.0 - exp(-20.0 * delta)).normalized()
	var pivot := RopeSwing.GRIP + Vector3.FORWARD * _character.radius
	model.quaternion = _lean * _rest
	model.position = pivot - _lean * pivot
	model.visible = not Hurt.of(_character).is_safe() or PlatformerWorld.of(self).tick % 10 < 7
	_openness = move_toward(_openness, float(_character.get_pose() == &"glide"), 7.0 * delta)
	parasol.visible = _openness > 0.0
	parasol.scale = Vector3.ONE * maxf(ease(_openness, 0.4), 0.01)
