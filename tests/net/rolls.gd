extends "process.gd"
## A host and a guest take turns to tap a key for a scripted move, while the other stands and watches.

const TAPS := 6

var _own: PlatformerCharacter
var _other: PlatformerCharacter
var _report := {"low_ticks": 0, "corrections": 0}


func _run() -> Dictionary:
	InputMap.add_action("roll")
	_room.player_scene = preload("roller.tscn")
	var network: BadNetwork
	if _part == "server":
		_host()
	else:
		network = await _join(100, 0.1)
	await _until(func(): return _room.get_players().size() == 2)
	_own = _room.get_local_player()
	_other = _room.get_players().filter(func(it): return it != _own)[0]
	var starts := [0]
	_own.get_node("Roll").started.connect(func(): starts[0] += 1)
	await _ticks(90)
	for part in ["server", "guest"]:
		if part == _part:
			await _roll()
		else:
			await _watch()
	await _ticks(90)
	_report.rolls = [_own.get_node("Roll").rolls, _other.get_node("Roll").rolls, starts[0]]
	_report.feet = [_own.position, _other.position]
	_report.lost = network.lost if network else 0
	return _report


func _roll() -> void:
	for tap in TAPS:
		await _ticks(60)
		for pressed in [true, false]:
			var event := InputEventAction.new()
			event.action = "roll"
			event.pressed = pressed
			Input.parse_input_event(event)
		await _until(_own.get_move)
		await _until(func(): return not _own.get_move())


func _watch() -> void:
	var move := _other.get_node("Roll")
	await _until(func(): return move.rolls > 0)
	var before := _room.get_correction_count()
	while move.rolls < TAPS or move.is_active():
		_report.low_ticks += int(_other.get_pose() == &"roll" and is_equal_approx(_other.get_current_height(), 0.9))
		await _ticks(1)
	_report.corrections = _room.get_correction_count() - before
