class_name Ghost
extends ReplayGhost
## Makes the hero under it see-through, and fades it out near the player, whom it would otherwise wash out.

## It cannot be seen within the first of these distances from the player, and is whole past the second, in metres.
const FADE := Vector2(1.0, 2.5)

@export var material: ShaderMaterial

var player: PlatformerCharacter

@onready var _parts := find_children("*", "MeshInstance3D")


func _ready() -> void:
	for part: MeshInstance3D in _parts:
		part.material_override = material
		part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func _process(_delta: float) -> void:
	var presence := smoothstep(FADE.x, FADE.y, global_position.distance_to(player.global_position))
	material.set_shader_parameter(&"presence", presence)
	for part: MeshInstance3D in _parts:
		part.visible = presence > 0.0
