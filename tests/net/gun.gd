extends PlatformerMove
## Spawns a bullet for each press.


func _can_start() -> bool:
	return character.is_action_just_pressed(action)


func _step(_delta: float) -> void:
	var muzzle := Transform3D(Basis.IDENTITY, character.global_position + Vector3.UP * 0.35)
	PlatformerWorld.of(self).spawn(preload("bullet.tscn"), muzzle)
	stop()
