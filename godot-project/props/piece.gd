class_name Piece
extends Node3D
## A part of a level that has rules. They run inside the step, so replays, rollback and rooms all agree on them.
##
## A piece may remember one thing, [member triggered_at], which its level saves with the world's state.

## For sounds and particles. It does not fire again when a tick is re-simulated.
signal triggered

## Players farther than this from its origin are not met, which saves most of the overlap tests.
@export_range(0.0, 50.0, 0.5, "or_greater", "suffix:m") var notice_distance := 8.0

var level: Level
## The level's tick when this piece last went off, or 0.
var triggered_at := 0


## Runs in each step before anything moves, and after a state has been loaded.
func prepare() -> void:
	pass


## Runs in each step for each player nearby, after they have moved.
func meet(_player: PlatformerCharacter) -> void:
	pass


func trigger() -> void:
	triggered_at = level.ticks
	if not level.world.is_resimulating():
		triggered.emit()


## Seconds since it went off; INF if it has not. Looks that follow from this rewind by themselves.
func age() -> float:
	return Level.to_seconds(level.ticks - triggered_at) if triggered_at else INF


## A shake that dies away, from -1 to 1, for looks.
func wobble() -> float:
	return cos(age() * 22.0) * exp(-age() * 6.0) if age() < 1.0 else 0.0
