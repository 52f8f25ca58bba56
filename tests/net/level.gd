extends Node3D
## A small game that keeps the rules for rewinding: a floor, a ferry, a coin and a spring.

const FERRY_TOP := Vector3(0, 1, -10)
const COIN := 0

## Where the spring is. Moving it changes how a run turns out.
@export var spring_x := 6.0
@export var has_hero := true

var world := PlatformerWorld.new()
var ferry := PathPlatform.new()
var coin := Area3D.new()
var spring := Area3D.new()
var hero: PlatformerCharacter


func _ready() -> void:
	add_child(world)
	world.game_state = PackedByteArray([0, 0, 0, 0])
	world.step_ended.connect(_apply_rules)
	world.state_loaded.connect(_show_coin)
	ferry.waypoints = PackedVector3Array([Vector3(4, 1, 0)])
	_add_box(StaticBody3D.new(), Vector3(0, -0.5, 0), Vector3(200, 1, 200))
	_add_box(ferry, FERRY_TOP + Vector3(0, -0.2, 0), Vector3(4, 0.4, 4))
	_add_box(coin, Vector3(3, 1, 0), Vector3.ONE * 0.5)
	_add_box(spring, Vector3(spring_x, 0, 0), Vector3(0.5, 0.2, 1))
	if has_hero:
		hero = preload("player.tscn").instantiate()
		add_child(hero)


## Writes one byte of the game's state.
func store(index: int, value: int) -> void:
	var state := world.game_state
	state[index] = value
	world.game_state = state


func _add_box(body: CollisionObject3D, center: Vector3, size: Vector3) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	holder.shape.size = size
	body.position = center
	body.add_child(holder)
	add_child(body)


func _apply_rules(_delta: float) -> void:
	for character: PlatformerCharacter in find_children("*", "PlatformerCharacter", true, false):
		if character.overlaps(coin):
			store(COIN, 1)
		if character.overlaps(spring):
			character.velocity.y = 6.0
	_show_coin()


func _show_coin() -> void:
	coin.visible = world.game_state[COIN] == 0
