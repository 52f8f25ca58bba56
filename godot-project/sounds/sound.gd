class_name Sound
extends AudioStreamPlayer
## A sound that stays silent on a server, and varies its pitch so that repeats do not grate.

@export_range(0.0, 0.5) var pitch_spread := 0.0
@export var starts_at_once := false


func _ready() -> void:
	if starts_at_once:
		sound()


func sound() -> void:
	if AudioServer.get_driver_name() != "Dummy":
		pitch_scale = 1.0 + randf_range(-pitch_spread, pitch_spread)
		play()
