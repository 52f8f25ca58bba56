extends PlatformerZone
## A coin or a heart. A rewind undoes a despawn, so it has nothing of its own to save.

@export var hearts := 0
@export var burst: PackedScene


func _ready() -> void:
	character_entered.connect(_on_character_entered)


func _on_character_entered(player: PlatformerCharacter) -> void:
	if hearts:
		Hurt.of(player).heal(hearts)
	Burst.play(burst, $Model)
	PlatformerWorld.of(self).despawn(self)
