class_name Piece
extends PlatformerZone
## A zone that goes off. Zones fire inside the step, so replays, rollback and rooms all agree on when.
##
## A PlatformerState child saves [member triggered_at].

## For sounds and particles. It does not fire again when a tick is re-simulated.
signal triggered

## The level's tick when this piece last went off, or 0.
var triggered_at := 0

@onready var level := Level.of(self)


func _ready() -> void:
	character_entered.connect(meet)


## Runs inside the step in which a player enters.
func meet(_player: PlatformerCharacter) -> void:
	trigger()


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
