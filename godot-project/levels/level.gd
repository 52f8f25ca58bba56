class_name Level
extends Node3D
## A level's clock and score. Its rules are in its pieces, and what they remember is in the world's saved state.

@export var title := ""
@export_multiline var hint := ""
## The cameras that the camera key goes through.
@export var views: Array[Camera3D] = []
## Off where the chick could not follow.
@export var has_companion := true

## Steps since the level began. A PlatformerState child saves it.
var ticks := 0

@onready var world: PlatformerWorld = $World
@onready var player: PlatformerCharacter = $Player
@onready var goal: Piece = $Goal
@onready var coin_count := $Coins.get_child_count()


static func of(node: Node) -> Level:
	return PlatformerWorld.of(node).get_parent()


static func to_seconds(tick_count: int) -> float:
	return float(tick_count) / Engine.physics_ticks_per_second


## Its pieces connect later, so they see the new count.
func _enter_tree() -> void:
	($World as PlatformerWorld).step_started.connect(func(_delta: float) -> void: ticks += 1)


func is_finished() -> bool:
	return goal.triggered_at > 0


## The clock, which stops at the goal.
func seconds() -> float:
	return to_seconds(goal.triggered_at if is_finished() else ticks)


func coins_taken() -> int:
	return coin_count - $Coins.get_child_count()


## In the order in which they are passed.
func checkpoints() -> Array[Node]:
	return find_children("*", "Checkpoint")
