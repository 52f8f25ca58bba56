extends Node
## Plays recipe.tscn, which has no script, by key presses. `cargo xtask check-package` runs this in an empty project.

var _ticks := 0
var _apex := 0.0

@onready var _player: Node3D = $Level/Player
@onready var _camera: Camera3D = $Level/Camera


func _physics_process(_delta: float) -> void:
	_ticks += 1
	_apex = maxf(_apex, _player.position.y)
	if _ticks == 10:
		_hold(KEY_D)
		_hold(KEY_SPACE)
	elif _ticks == 130:
		_judge()


func _hold(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = true
	Input.parse_input_event(event)


func _judge() -> void:
	var feet := _player.position
	var followed := absf(_camera.position.x - feet.x) < 0.5
	var summary := "ran %.2f m, jumped %.2f m, camera at x = %.2f" % [feet.x, _apex, _camera.position.x]
	if feet.x > 9.0 and absf(_apex - 1.2) < 0.05 and absf(feet.y) < 0.03 and followed:
		print("The recipe works: ", summary)
	else:
		push_error("The recipe does not work: ", summary)
	get_tree().quit()
