class_name Hurt
extends PlatformerMove
## A player's hearts, and the reel after a hit. It is the first move, so a hit ends any other.

const MAX_HEARTS := 3
const REEL_SECONDS := 0.35
const SAFE_TICKS := 90
## The knockback, away and up, in m/s.
const KNOCKBACK := Vector2(4.0, 6.0)

var hearts := MAX_HEARTS
## The world's tick until which nothing hurts.
var safe_until := 0


static func of(player: PlatformerCharacter) -> Hurt:
	return player.get_node_or_null("Hurt")


func is_safe() -> bool:
	return PlatformerWorld.of(self).tick < safe_until


func hit(from: Vector3) -> void:
	if is_safe():
		return
	safe_until = PlatformerWorld.of(self).tick + SAFE_TICKS
	hearts -= 1
	if hearts == 0:
		hearts = MAX_HEARTS
		character.teleport(character.respawn_position)
		start()
	else:
		var up := character.up_direction
		var away := (character.global_position - from).slide(up).normalized()
		start()
		character.launch(away * KNOCKBACK.x + up * KNOCKBACK.y, REEL_SECONDS)


func heal(count: int) -> void:
	hearts = mini(hearts + count, MAX_HEARTS)


func _can_start() -> bool:
	return false


func _step(_delta: float) -> void:
	if active_seconds >= REEL_SECONDS:
		stop()
