extends Area3D
## Flies along -z until it meets an enemy or has gone far enough.

const SPEED := 15.0

var age := 0

@onready var _world := PlatformerWorld.of(self)


func _ready() -> void:
	_world.step_ended.connect(_fly)


func _fly(delta: float) -> void:
	position.z -= SPEED * delta
	age += 1
	for enemy in _world.get_parent().find_children("*", "PlatformerCharacter", true, false):
		if enemy.is_in_group("enemies") and enemy.overlaps(self):
			enemy.shots += 1
			_world.despawn(self)
			return
	if age == 20:
		_world.despawn(self)
