class_name Beetle
extends PlatformerCharacter
## An enemy. It walks the way that it faces, hurts whoever it touches, and dies of a stomp, a pound or a slide.

## A player's feet must be this far above its own for a stomp, in metres.
const STOMP_HEIGHT := 0.35
const BOUNCE_HEIGHT := 1.6

## It turns back this far from where it began, and at a ledge or a wall.
@export_range(0.0, 20.0, 0.1, "suffix:m") var reach := 3.0
@export var health := 1
## Left where it dies. It must be one of the world's spawnable scenes.
@export var loot: PackedScene
@export var burst: PackedScene

## A PlatformerState child saves this and [member health].
var heading := Vector3.ZERO

var _seconds := 0.0

@onready var _model: Node3D = $Model


func _ready() -> void:
	heading = -global_basis.z
	step_started.connect(_think)
	($Touch as PlatformerZone).character_entered.connect(_meet)


func _process(delta: float) -> void:
	_seconds += delta
	_model.rotation.z = 0.09 * sin(_seconds * 15.0)
	_model.position.y = 0.04 * absf(sin(_seconds * 15.0))


func _think(_delta: float) -> void:
	# On a planet this keeps it going right round.
	heading = heading.slide(up_direction).normalized()
	var is_far := (global_position - respawn_position).dot(heading) > reach
	if is_far or is_at_ledge() or get_wall_normal().dot(heading) < 0.0:
		heading = -heading
	steer_direction = heading


func _meet(player: PlatformerCharacter) -> void:
	var is_above := (player.global_position - global_position).dot(up_direction) > STOMP_HEIGHT
	if player.get_move() is PlatformerGroundPound or player.get_move() is PlatformerSlide:
		_hurt(health)
	elif is_above and player.velocity.dot(up_direction) < 0.0:
		player.bounce(BOUNCE_HEIGHT, true)
		_hurt(1)
	else:
		Hurt.of(player).hit(global_position)


func _hurt(damage: int) -> void:
	health -= damage
	Burst.play(burst, $Touch/Shape)
	if health > 0:
		speed_scale = 2.0
		return
	var world := PlatformerWorld.of(self)
	world.spawn(loot, global_transform)
	world.despawn(self)
