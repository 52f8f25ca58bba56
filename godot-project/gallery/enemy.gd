extends PlatformerCharacter
## Patrols, knocks back whoever walks into it, and dies of two stomps.

## A PlatformerState child saves it.
var health := 2


func _ready() -> void:
	steer = Vector2.LEFT * 0.4
	step_started.connect(_think)
	($Touch as PlatformerZone).character_entered.connect(_meet)


func _think(_delta: float) -> void:
	if is_at_ledge() or get_wall_normal().x * steer.x < 0.0:
		steer = -steer


func _meet(player: PlatformerCharacter) -> void:
	var apart := player.global_position - global_position
	if apart.y < 0.4:
		player.launch(Vector3(signf(apart.x) * 4.0, 5.0, 0.0), 0.4)
		return
	player.bounce(1.5, true)
	health -= 1
	if health == 0:
		PlatformerWorld.of(self).despawn(self)
