class_name Session
extends Node
## One visit to a level: its screens, cameras and restarts. The rules are the level's own.

signal left(message: String)
signal advanced(next: Options)

const COMPANION := preload("res://companion/companion.tscn")

## Off for runs that must look the same each time: the companion sets off when a thread has baked the level.
static var has_companion := true

var options := Options.new()
var level: Level

var _overlay: PlatformerDebugOverlay
var _view := 0
var _has_finished := false

@onready var _hud: Hud = $Hud
@onready var _race: Race = $Race
@onready var _online: Online = $Online
@onready var _pair: Pair = $Pair
@onready var _save_game: SaveGame = $SaveGame


func _ready() -> void:
	_hud.is_online = options.is_online()
	_hud.has_next_level = options.next_level() != ""
	_hud.tuning.touch_controls = $TouchControls
	_hud.tuning.tuned.connect(_race.disqualify)
	_open_level()


func _process(_delta: float) -> void:
	if level.is_finished() and not _has_finished:
		_has_finished = true
		_hud.show_result(_race.verdict)
		if not _hud.is_online:
			for controls: JumpInput in level.find_children("*", "JumpInput", true, false):
				controls.enabled = false


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"debug_overlay"):
		if is_instance_valid(_overlay):
			_overlay.free()
		else:
			_overlay = PlatformerDebugOverlay.new()
			_overlay.offset.y = 80.0
			level.add_child(_overlay)


func restart() -> void:
	if not _hud.is_online:
		options.continues = false
		level.free()
		_open_level()


func switch_camera() -> void:
	_view = (_view + 1) % level.views.size()
	level.views[_view].call(&"blend_in")


func advance() -> void:
	var next := Options.alone(options.next_level())
	next.mode = options.mode
	advanced.emit(next)


func leave(message := "") -> void:
	left.emit(message)


func follow(...characters: Array) -> void:
	for camera in level.find_children("*", "Camera3D", false):
		camera.set(&"target", characters[0])
		if characters.size() > 1:
			camera.set(&"targets", Array(characters, TYPE_OBJECT, &"Node3D", null))
	for character: PlatformerCharacter in characters:
		_hud.add_hearts(character)


func _open_level() -> void:
	level = Options.load_level(options.level)
	add_child(level)
	level.views[_view].make_current()
	_has_finished = false
	if not _hud.is_online:
		level.player.movement = _hud.tuning.copy_of(level.player.movement)
	match options.mode:
		Options.Mode.ALONE:
			_play_alone()
		Options.Mode.PAIR:
			_pair.open(level)
			follow.callv(_pair.players)
		_:
			_online.open(level, options)
	_hud.open(level, _race.best_seconds)


func _play_alone() -> void:
	if has_companion and level.has_companion:
		level.add_child(COMPANION.instantiate())
	_save_game.watch(level, options.level)
	# Only a run from the start is a race.
	if not (options.continues and SaveGame.restore(level, options.level)):
		_race.open(level, options.level)
		_race.counts = not _hud.tuning.is_tuned()
	follow(level.player)
