class_name ReplayCheck
extends Node
## Plays a replay, prints the state's hash and quits: with 0 only if no tick differed and the goal was reached.

var _path: String
var _level: Level
var _player: ReplayPlayer


## `source` is a level's name, for the replay that comes with the game, or a file.
func _init(source: String) -> void:
	_path = "res://replays/%s.fhreplay" % source if source in Options.LEVELS else source


func _ready() -> void:
	var replay := PlatformerReplay.open(_path)
	if not replay:
		_fail("cannot be opened")
		return
	var level_name := replay.scene_path.get_file().get_basename()
	if level_name not in Options.LEVELS:
		_fail("is not of one of this game's levels")
		return
	_level = Options.load_level(level_name)
	add_child(_level)
	if replay.note == Race.WITH_COMPANION:
		_level.add_child(Session.COMPANION.instantiate())
	_player = ReplayPlayer.new()
	_player.replay = replay
	_level.add_child(_player)
	if _player.play() != OK:
		_fail("does not fit the level")
		return
	if DisplayServer.get_name() == "headless":
		_player.seek(replay.tick_count)
	else:
		await _player.finished
	_report()


func _report() -> void:
	var state := String.num_uint64(_level.world.state_hash(), 16).lpad(16, "0")
	print("%s: %d ticks, %d coins, hash %s" % [_path, _player.tick, _level.coins_taken(), state])
	if _player.first_difference >= 0:
		_fail("first differs at tick %d" % _player.first_difference)
	elif not _level.is_finished():
		_fail("does not reach the goal")
	else:
		get_tree().quit()


func _fail(reason: String) -> void:
	printerr("%s %s" % [_path, reason])
	get_tree().quit(1)
