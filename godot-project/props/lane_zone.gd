extends PlatformerZone
## Keeps whoever is inside to a lane, and frees them as they leave.

@export var lane: Path3D


func _ready() -> void:
	character_entered.connect(_set_lane.bind(lane, PlatformerCharacter.PLANE_SIDE))
	character_exited.connect(_set_lane.bind(null, PlatformerCharacter.PLANE_FREE))


func _set_lane(character: PlatformerCharacter, path: Path3D, plane: int) -> void:
	character.lane = path
	character.plane = plane
