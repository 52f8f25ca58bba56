extends PlatformerGroundPound
## A script may extend a ready move. This one breaks what it lands on, if that is in the group "breakable".


func _stop() -> void:
	var body := character.get_floor_body()
	if body and body.is_in_group(&"breakable"):
		PlatformerWorld.of(self).despawn(body)
