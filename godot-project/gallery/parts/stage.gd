extends Node3D
## The light, floor and touch controls that the gallery's scenes share. No feature needs it.

@export_multiline var caption := ""


func _ready() -> void:
	(%Caption as Label).text = caption
