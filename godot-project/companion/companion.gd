class_name Companion
extends PlatformerCharacter
## Follows the player across the level, by the routes that a [PlatformerReach] finds.
##
## It is on no collision layer, so it is in nobody's way. A replay holds its inputs like any other character's.

## It sets off when the leader is farther than this many metres, and rests when nearer than that.
const FAR := 3.5
const NEAR := 2.0
## Past this many metres it is put back beside the leader.
const LOST := 30.0
const TICKS_PER_PLAN := 20

## Empty follows the first character in the group "players".
@export var leader: PlatformerCharacter

var _goal := Vector3.INF

@onready var _reach: PlatformerReach = $PlatformerReach


func _ready() -> void:
	if leader == null:
		leader = get_tree().get_first_node_in_group(&"players")
	if leader == null:
		return
	movement = leader.movement
	plane = leader.plane
	teleport(leader.global_position + Vector3.LEFT * 1.2)
	PlatformerWorld.of(self).step_ended.connect(_on_step_ended)
	# A game that is shipped would save the bake with its level. This one shows a bake at run time.
	_reach.bake_in_background()


## Inside the step, and by positions alone, so that a replay puts it back on the same tick.
func _on_step_ended(_delta: float) -> void:
	if not is_instance_valid(leader):
		return
	respawn_position = leader.respawn_position
	if _leader_is_on_firm_ground() and global_position.distance_to(leader.global_position) > LOST:
		teleport(leader.global_position)


func _physics_process(_delta: float) -> void:
	if not is_instance_valid(leader) or not _reach.is_baked() or not is_on_floor():
		return
	var apart := leader.global_position - global_position
	var is_level := absf(apart.y) < 0.7
	if is_level and apart.length() < NEAR and _shares_its_floor():
		stop_route()
	elif Engine.get_physics_frames() % TICKS_PER_PLAN == 0 and leader.is_on_floor():
		var is_going_there := is_following_route() and _goal.distance_to(leader.global_position) < 1.0
		if not is_going_there and (apart.length() > FAR or not is_level):
			_set_off()


func _set_off() -> void:
	var route := _reach.get_route(global_position, leader.global_position)
	if route:
		_goal = leader.global_position
		follow_route(route)


func _leader_is_on_firm_ground() -> bool:
	return leader.is_on_floor() and leader.get_floor_body() is not AnimatableBody3D


## If not, there may be a gap between them, and it should not stop in its run-up.
func _shares_its_floor() -> bool:
	return get_floor_body() == leader.get_floor_body()
