# meta-name: Move
# meta-description: A move that rewinds, replays and networks: a glide, to start from
# meta-default: true
extends PlatformerMove
## Set `action` and `pose` in the inspector. Moves higher in the tree take over from those below.

## Exported variables are settings, and are not saved.
@export var fall_speed := 2.0

## The rest are part of the state. Keep here all that the move must remember.
var uses := 0


func _can_start() -> bool:
	return character.velocity.y < 0.0 and character.is_action_held(action)


func _start() -> void:
	uses += 1


# Change the velocity or the scales, or call character.move_character() to do all the moving.
# Play sounds and effects from the `started` signal: a rewind runs these methods again.
func _step(_delta: float) -> void:
	character.velocity.y = maxf(character.velocity.y, -fall_speed)
	if character.is_on_floor() or not character.is_action_held(action):
		stop()


func _stop() -> void:
	pass
