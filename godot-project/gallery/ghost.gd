extends PlatformerZone
## The finish line. It gives the run to the ghost, and starts another.

@export var recorder: ReplayRecorder
@export var ghost: ReplayGhost


func _ready() -> void:
	character_entered.connect(_start_again, CONNECT_DEFERRED)


func _start_again(character: PlatformerCharacter) -> void:
	ghost.replay = recorder.stop()
	character.teleport(character.respawn_position)
	recorder.start()
