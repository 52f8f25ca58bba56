extends PlatformerCharacter
## Goes to wherever the player stands, by the jumps that a bake has found.

@export var player: PlatformerCharacter

@onready var _reach: PlatformerReach = $Reach


func _ready() -> void:
	# CSG nodes make their colliders a frame late.
	await get_tree().process_frame
	_reach.bake_in_background()


func _on_timer_timeout() -> void:
	if _reach.is_baked() and not is_following_route() and position.distance_to(player.position) > 2.0:
		var route := _reach.get_route(global_position, player.global_position)
		if route:
			follow_route(route)
