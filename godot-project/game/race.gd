class_name Race
extends Node
## Records each run, keeps the fastest, and shows it as a ghost.

const GHOST := preload("res://characters/ghost.tscn")
## A replay plays back only among the characters that it was recorded with, so its note says who they were.
const WITH_COMPANION := "with companion"

static var folder := "user://best"

## Off for a run with tuned movement, which is not comparable.
var counts := true
var best_seconds := INF
## What to tell the player at the goal.
var verdict := ""

var _level: Level
var _path: String
var _recorder: ReplayRecorder


static func best_path(level_name: String) -> String:
	return folder.path_join(level_name + ".fhreplay")


static func best_run(level_name: String) -> PlatformerReplay:
	return PlatformerReplay.open(best_path(level_name)) if FileAccess.file_exists(best_path(level_name)) else null


func open(level: Level, level_name: String) -> void:
	_level = level
	_path = best_path(level_name)
	_recorder = ReplayRecorder.new()
	_recorder.character = level.player
	level.add_child(_recorder)
	_recorder.owner = level
	var best := best_run(level_name)
	best_seconds = best.duration if best else INF
	if best:
		var ghost: Ghost = GHOST.instantiate()
		ghost.player = level.player
		ghost.replay = best
		level.add_child(ghost)
	# The world, and so the clock and the ghost, wait for the first move.
	level.world.auto_step = false
	level.world.step_ended.connect(_on_step_ended)


func disqualify() -> void:
	counts = false


func _physics_process(_delta: float) -> void:
	if not _level or _level.world.auto_step:
		return
	if _level.player.steer or _level.player.jump_held or Input.is_action_just_pressed(&"jump"):
		_level.world.auto_step = true
		_recorder.start()


func _on_step_ended(_delta: float) -> void:
	if not _level.is_finished() or not _recorder.is_recording():
		return
	var run := _recorder.stop()
	if _level.has_node("Companion"):
		run.note = WITH_COMPANION
	if not counts:
		verdict = "Tuned runs set no record."
	elif run.duration >= best_seconds:
		verdict = "Your best is %s." % Hud.clock(best_seconds)
	elif run.save(_path) == OK:
		verdict = "A new best! Race its ghost next time."
	else:
		verdict = "A new best, but it could not be saved."
