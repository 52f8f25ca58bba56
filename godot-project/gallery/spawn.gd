extends PlatformerZone
## A pad that spawns a row of coins. A rewind takes them away again, and puts back those that were taken.

const COIN := preload("parts/coin.tscn")


func _ready() -> void:
	character_entered.connect(_on_character_entered)


func _on_character_entered(_character: PlatformerCharacter) -> void:
	for index in 3:
		PlatformerWorld.of(self).spawn(COIN, global_transform.translated(Vector3.RIGHT * (3.0 + index)))
