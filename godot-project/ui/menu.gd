class_name Menu
extends Node
## The title screen, over the meadow.

signal chosen(options: Options)
signal gallery_chosen

## Whether the player last used a finger. The line of keys is no use to them then.
static var is_by_touch := OS.has_feature("mobile")

## Why the last session ended, if it did not end by choice.
var message := ""

@onready var _backdrop: Level = $Backdrop


func _ready() -> void:
	(%Message as Label).text = message
	(%Quit as Control).visible = not OS.has_feature("mobile")
	for level in Options.LEVELS:
		var button: Button = get_node("%" + level.capitalize())
		button.pressed.connect(func() -> void: chosen.emit(Options.alone(level)))
		(%RoomLevel as OptionButton).add_item(button.text)
		var best := Race.best_run(level)
		if best:
			button.text += "   " + Hud.clock(best.duration)
	(%Gallery as Button).pressed.connect(gallery_chosen.emit)
	(%Continue as Button).pressed.connect(_continue)
	(%Continue as Button).visible = SaveGame.latest() != ""
	(%Pair as Button).pressed.connect(_play_together.bind(Options.Mode.PAIR))
	(%Host as Button).pressed.connect(_play_together.bind(Options.Mode.HOST))
	(%Join as Button).pressed.connect(_play_together.bind(Options.Mode.JOIN))
	_label_sound()
	((%Continue if SaveGame.latest() else %Meadow) as Button).grab_focus()
	(_backdrop.player.get_node("JumpInput") as JumpInput).enabled = false
	_backdrop.player.teleport(($Stage as Node3D).position)
	_backdrop.player.rotation.y = ($Stage as Node3D).rotation.y
	($Camera as Camera3D).make_current()


func _process(_delta: float) -> void:
	(%Keys as Control).visible = not is_by_touch


func _notification(what: int) -> void:
	if BackButton.is_press(what):
		_quit()


func _continue() -> void:
	var options := Options.alone(SaveGame.latest())
	options.continues = true
	chosen.emit(options)


func _play_together(mode: Options.Mode) -> void:
	var options := Options.alone(Options.LEVELS[(%RoomLevel as OptionButton).selected])
	options.mode = mode
	var address := (%Address as LineEdit).text.strip_edges()
	if address:
		options.address = address
	chosen.emit(options)


func _show_online(is_shown: bool) -> void:
	(%Alone as Control).visible = not is_shown
	(%Together as Control).visible = is_shown
	((%Pair if is_shown else %Meadow) as Button).grab_focus()


func _toggle_sound() -> void:
	AudioServer.set_bus_mute(0, not AudioServer.is_bus_mute(0))
	_label_sound()


func _label_sound() -> void:
	(%Sound as Button).text = "Sound off" if AudioServer.is_bus_mute(0) else "Sound on"


func _quit() -> void:
	get_tree().quit()
