@tool
extends Node3D
## A board with a hint on it.

@export_multiline var text := "":
	set(value):
		text = value
		if is_node_ready():
			($Label as Label3D).text = text


func _ready() -> void:
	text = text
