## The hero's one-shot clips, as key poses in puppet.gd's controls by phase. A jump's apex is at 0.5.

const Loops := preload("loops.gd")

## How far above the floor the landing starts, in metres, as in a clip recorded off a box.
const DROP := 0.7


static func jump() -> Dictionary:
	return {
		0.0: _both(-0.09, 12, -6, Vector3(20, 28, 50), Vector3(0.02, 0, 0), 10),
		0.12: _both(0, -7, -12, Vector3(-38, 30, 12), Vector3(0, -0.06, -0.1), 62),
		0.28: _both(0, -5, -10, Vector3(-42, 48, 18), Vector3(0.01, 0.02, -0.1), 58),
		0.5: _both(0, 20, -10, Vector3(38, 52, 62), Vector3(0.06, 0.31, 0.08), 22),
		0.66: _both(0, 11, 4, Vector3(15, 76, 42), Vector3(0.06, 0.21, 0.07), 20),
		1.0: Loops.fall(0),
	}


static func run_jump() -> Dictionary:
	var leap := {
		"Hips": Vector3(6, -14, 0),
		"Chest": Vector3(-10, 30, 6),
		"Head": Vector3(-14, -14, -4),
		"arm_l": Vector3(-58, 30, 40),
		"arm_r": Vector3(62, 24, 62),
		"foot_l": Vector3(0, 0.33, 0.2),
		"tilt_l": Vector3(18, 0, 0),
		"foot_r": Vector3(0, 0.02, -0.42),
		"tilt_r": Vector3(85, 0, 0),
	}
	var split := {
		"Hips": Vector3(20, -18, 0),
		"arm_l": Vector3(-72, 42, 22),
		"arm_r": Vector3(72, 20, 22),
		"foot_l": Vector3(0, 0.33, 0.43),
		"tilt_l": Vector3(-28, 0, 0),
		"foot_r": Vector3(0, 0.3, -0.58),
		"tilt_r": Vector3(115, 0, 0),
	}
	var reach := {
		"Hips": Vector3(6, -6, 0),
		"Chest": Vector3(2, 8, 0),
		"Head": Vector3(2, -2, 0),
		"arm_l": Vector3(-30, 74, 34),
		"arm_r": Vector3(40, 74, 40),
		"foot_l": Vector3(0.02, 0.12, 0.27),
		"tilt_l": Vector3(-12, 0, 0),
		"foot_r": Vector3(0.02, 0.22, -0.28),
		"tilt_r": Vector3(75, 0, 0),
	}
	return {0.0: Loops.run(0.66), 0.18: leap, 0.5: split.merged(leap), 0.82: reach, 1.0: Loops.fall(0.2)}


static func land() -> Dictionary:
	var spread := Vector3(0.035, 0, 0)
	return {
		0.0: _both(DROP - 0.02, 4, 6, Vector3(0, 80, 40), spread + Vector3.UP * DROP, 0),
		1 / 18.0: _both(DROP / 2 - 0.07, 8, 6, Vector3(6, 76, 40), spread + Vector3.UP * DROP / 2, 0),
		2 / 18.0: _both(-0.16, 16, 4, Vector3(18, 70, 32), spread, 0),
		0.26: _both(-0.27, 32, -8, Vector3(42, 44, 40), spread, 0),
		0.42: _both(-0.2, 23, -8, Vector3(30, 34, 44), spread, 0),
		0.72: _both(-0.01, -4, 0, Vector3(-12, 25, 22), spread, 0),
		1.0: Loops.STAND,
	}


## A pose whose two sides are alike.
static func _both(rise: float, bow: float, nod: float, arm: Vector3, foot: Vector3, heel: float) -> Dictionary:
	return {
		"seat": Vector3(0, rise, -0.003 * bow),
		"Hips": Vector3(bow * 0.5, 0, 0),
		"Spine": Vector3(bow * 0.3, 0, 0),
		"Chest": Vector3(bow * 0.2, 0, 0),
		"Head": Vector3(nod, 0, 0),
		"arm_l": arm,
		"arm_r": arm,
		"foot_l": foot,
		"foot_r": foot,
		"tilt_l": Vector3(heel, 12, 0),
		"tilt_r": Vector3(heel, 12, 0),
	}
