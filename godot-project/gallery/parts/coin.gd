extends PlatformerZone


func _ready() -> void:
	character_entered.connect(_on_character_entered)


func _on_character_entered(_character: PlatformerCharacter) -> void:
	PlatformerWorld.of(self).despawn(self)
