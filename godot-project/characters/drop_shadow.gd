class_name DropShadow
extends RayCast3D
## Has the shaders paint a spot straight below a character, to judge landings by.

var character: PlatformerCharacter


func _physics_process(_delta: float) -> void:
	if is_instance_valid(character):
		global_position = character.global_position + Vector3.UP * 0.5


func _process(_delta: float) -> void:
	if is_instance_valid(character):
		var feet := character.get_global_transform_interpolated().origin
		var floor_height := minf(get_collision_point().y, feet.y) if is_colliding() else feet.y + target_position.y
		RenderingServer.global_shader_parameter_set(&"drop_shadow", Vector4(feet.x, feet.y, feet.z, floor_height))
