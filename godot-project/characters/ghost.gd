extends ReplayGhost
## Makes the hero under it see-through.

@export var material: Material


func _ready() -> void:
	for part: MeshInstance3D in find_children("*", "MeshInstance3D"):
		part.material_override = material
		part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
