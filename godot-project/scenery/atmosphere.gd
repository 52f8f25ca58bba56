@tool
extends WorldEnvironment
## Tells the shaders which colour things fade to in the distance.

@export var haze := Color.WHITE:
	set(value):
		haze = value
		RenderingServer.global_shader_parameter_set(&"haze_color", haze)


func _enter_tree() -> void:
	haze = haze
