## Injects events as devices would. Each is delivered before its call returns.

var _releases: Dictionary[String, InputEvent] = {}


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func key(code: Key, pressed := true, echo := false) -> void:
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.echo = echo
	_send_button("key %d" % code, event, pressed)


## Presses and releases a key, with no frame in between.
func tap(code: Key) -> void:
	key(code)
	key(code, false)


func action(action_name: StringName, pressed := true, strength := 1.0) -> void:
	var event := InputEventAction.new()
	event.action = action_name
	event.strength = strength
	_send_button("action " + action_name, event, pressed)


func pad_button(button: JoyButton, pressed := true, device := 0) -> void:
	var event := InputEventJoypadButton.new()
	event.device = device
	event.button_index = button
	_send_button("pad %d %d" % [device, button], event, pressed)


func pad_axis(axis: JoyAxis, value: float, device := 0) -> void:
	var event := InputEventJoypadMotion.new()
	event.device = device
	event.axis = axis
	_releases["axis %d %d" % [device, axis]] = event.duplicate()
	event.axis_value = value
	send(event)


func mouse_button(button: MouseButton, pressed := true, at := Vector2(500, 300)) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.position = at
	event.global_position = at
	_send_button("mouse %d" % button, event, pressed)


func mouse_move(by: Vector2, to := Vector2(500, 300)) -> void:
	var event := InputEventMouseMotion.new()
	event.position = to
	event.global_position = to
	event.relative = by
	event.screen_relative = by
	event.button_mask = Input.get_mouse_button_mask()
	send(event)


func touch(finger: int, at: Vector2, pressed := true) -> void:
	var event := InputEventScreenTouch.new()
	event.index = finger
	event.position = at
	_send_button("finger %d" % finger, event, pressed)


func drag(finger: int, from: Vector2, to: Vector2) -> void:
	var event := InputEventScreenDrag.new()
	event.index = finger
	event.position = to
	event.relative = to - from
	event.screen_relative = to - from
	send(event)


## Lets go of whatever is still held.
func release_all() -> void:
	for event in _releases.values():
		send(event)
	_releases.clear()


func _send_button(id: String, event: InputEvent, pressed: bool) -> void:
	if pressed:
		_releases[id] = event.duplicate()
	else:
		_releases.erase(id)
	event.set("pressed", pressed)
	send(event)
