extends PlatformerWorld
## Keeps the last ten seconds of states, and goes back through them while a button is held.

const MAX_STATES := 600

@export var button: Button

var _states: Array[PackedByteArray] = []


func _physics_process(_delta: float) -> void:
	auto_step = not button.button_pressed and not Input.is_physical_key_pressed(KEY_R)
	if auto_step:
		_states.append(save_state())
		if _states.size() > MAX_STATES:
			_states.pop_front()
	elif _states:
		load_state(_states.pop_back())
