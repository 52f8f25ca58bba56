@tool
extends WorldEnvironment
## Tells the shaders which colour things fade to in the distance.

@export var haze := Color.WHITE:
	set(value):
		haze = value
		RenderingServer.global_shader_parameter_set(&"haze_color", haze)


func _enter_tree() -> void:
	haze = haze
	# Only the hero takes ambient light, and Compatibility adds that to the sun's more strongly than the others do.
	if not Engine.is_editor_hint() and RenderingServer.get_current_rendering_method() != "gl_compatibility":
		environment.ambient_light_energy = 1.1
