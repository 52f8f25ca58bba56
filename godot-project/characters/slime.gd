extends Piece
## An NPC is a character with no JumpInput. This one patrols along x, and bounces whoever lands on it.

## How far it goes to each side, and how long it takes from one end to the other.
@export_range(0.0, 10.0, 0.1, "suffix:m") var reach := 2.0
@export_range(0.5, 10.0, 0.1, "suffix:s") var seconds := 3.0
@export_range(0.0, 10.0, 0.1, "suffix:m") var bounce_height := 3.5
@export var side_locked := false

@onready var _body: PlatformerCharacter = $Body
@onready var _crown: Area3D = $Body/Crown
@onready var _model: Node3D = $Body/Model


func _ready() -> void:
	if side_locked:
		_body.plane = PlatformerCharacter.PLANE_SIDE


func prepare() -> void:
	var wanted := reach * (pingpong(Level.to_seconds(level.ticks) / seconds + 0.5, 1.0) * 2.0 - 1.0)
	_body.steer = Vector2(clampf(wanted - _body.position.x, -1.0, 1.0), 0.0)


func meet(player: PlatformerCharacter) -> void:
	var is_above := player.global_position.y > _body.global_position.y + _body.radius
	if is_above and player.velocity.y <= 0.0 and player.overlaps(_crown):
		player.velocity.y = sqrt(2.0 * level.world.gravity * bounce_height)
		trigger()


func _process(_delta: float) -> void:
	var squash := 0.55 * wobble() + 0.06 * sin(Level.to_seconds(level.ticks) * 8.0)
	_model.scale = Vector3(1.0 + squash * 0.6, 1.0 - squash, 1.0 + squash * 0.6)
