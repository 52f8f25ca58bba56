## The hero's loops. Each function returns the pose, in puppet.gd's controls, at a phase from 0 to 1.

const Puppet := preload("puppet.gd")

const RUN_SECONDS := 16 / 30.0
## The speed at which a planted foot does not slide, in m/s.
const RUN_SPEED := 4.6
## The share of the cycle for which each foot is planted.
const RUN_CONTACT := 0.2
const STAND := {
	"seat": Vector3(0, -0.008, 0),
	"arm_l": Vector3(-4, 22, 24),
	"arm_r": Vector3(-4, 22, 24),
	"foot_l": Vector3(0.035, 0, 0),
	"foot_r": Vector3(0.035, 0, 0),
	"tilt_l": Vector3(0, 12, 0),
	"tilt_r": Vector3(0, 12, 0),
}


static func idle(phase: float) -> Dictionary:
	var breath := wave(phase * 2)
	var arm := Vector3(-4 + 3 * wave(phase * 2 - 0.15), 22 + 2 * breath, 24 + 5 * wave(phase * 2 - 0.2))
	var pose := {
		"seat": Vector3(0.012 * wave(phase), -0.012 + 0.008 * breath, 0),
		"Hips": Vector3(0, 0, 1.5 * wave(phase)),
		"Chest": Vector3(-2 - 2 * wave(phase * 2 - 0.1), 3 * wave(phase - 0.05), -2 * wave(phase)),
		"Head": Vector3(2 * wave(phase * 2 - 0.25), 9 * wave(phase), 3 * wave(phase - 0.15)),
		"Tail": Vector3(3 * breath, 18 * wave(phase * 2), 0),
		"TailTip": Vector3(0, 20 * wave(phase * 2 - 0.18), 0),
		"ears": Vector3(3 * wave(phase * 2 - 0.35), 0, -16 * _pulse(phase, 0.3, 0.04)),
		"eyes": Vector3(0, -0.9 * _pulse(phase, 0.7, 0.04), 0),
		"arm_l": arm,
		"arm_r": arm,
	}
	return pose.merged(STAND)


static func run(phase: float) -> Dictionary:
	# The left foot is planted from phase 0, so the left arm is forward half a cycle later.
	var swing := wave(phase - 0.12)
	var bounce := wave(phase * 2 - 0.45)
	var pose := {
		"seat": Vector3(0.012 * wave(phase + 0.15), -0.035 + 0.04 * bounce, 0.02),
		"Hips": Vector3(15, 11 * swing, 0),
		"Spine": Vector3(4 - 2 * bounce, -10 * swing, 0),
		"Chest": Vector3(2, -14 * swing, 2 * wave(phase + 0.15)),
		"Head": Vector3(-16 + 2.5 * wave(phase * 2 - 0.1), 11 * swing, 0),
		"Tail": Vector3(-12 + 10 * wave(phase * 2 - 0.15), -16 * swing, 0),
		"TailTip": Vector3(-8 + 14 * wave(phase * 2 - 0.35), -14 * wave(phase - 0.3), 0),
		"ears": Vector3(-14 - 9 * wave(phase * 2 - 0.5), 0, 0),
		"arm_l": Vector3(-8 + 58 * swing, 30, 78 + 20 * swing),
		"arm_r": Vector3(-8 - 58 * swing, 30, 78 - 20 * swing),
	}
	return pose.merged(_stride(phase, "_l")).merged(_stride(fposmod(phase + 0.5, 1), "_r"))


## Steps round on the spot, looking into the turn. `way` is 1 for left and -1 for right.
static func turn(phase: float, way: float) -> Dictionary:
	var pose := {
		"seat": Vector3(-0.025 * wave(phase), -0.016 - 0.008 * wave(phase * 2 + 0.25), 0),
		"Hips": Vector3(0, 6 * way, 3 * wave(phase)),
		"Chest": Vector3(2, 14 * way, -3 * wave(phase)),
		"Head": Vector3(0, 20 * way, -4 * way),
		"Tail": Vector3(6, -24 * way + 6 * wave(phase), 0),
		"TailTip": Vector3(0, -22 * way + 8 * wave(phase - 0.2), 0),
	}
	for side: float in [1, -1]:
		var suffix := "_l" if side > 0 else "_r"
		var lift := maxf(side * wave(phase), 0)
		var round_by := -way * wave(phase + 0.25)
		pose["foot" + suffix] = Vector3(0.035, 0.09 * lift, -0.05 * round_by)
		pose["tilt" + suffix] = Vector3(14 * lift, 12 + 18 * round_by, 0)
		pose["arm" + suffix] = Vector3(-side * (14 * way + 10 * wave(phase)), 30, 42)
	return pose


static func fall(phase: float) -> Dictionary:
	var pose := {
		"seat": Vector3(0, -0.01, 0),
		"Hips": Vector3(6, 4 * wave(phase), 0),
		"Chest": Vector3(-6, -5 * wave(phase), 0),
		"Head": Vector3(12, 0, 2 * wave(phase)),
		"Tail": Vector3(10, 10 * wave(phase), 0),
		"TailTip": Vector3(18, 16 * wave(phase - 0.2), 0),
		"ears": Vector3(-6 + 7 * wave(phase * 2), 0, 8),
		"palms": Vector3(85, 0, 0),
		"eyes": Vector3(0.1, 0.12, 0),
	}
	for side: float in [1, -1]:
		var suffix := "_l" if side > 0 else "_r"
		var pedal := Vector2(wave(phase), wave(phase + 0.25)) * side
		pose["foot" + suffix] = Vector3(0.06, 0.09 + 0.07 * pedal.y, 0.12 * pedal.x - 0.03)
		pose["tilt" + suffix] = Vector3(28 - 12 * pedal.x, 10, 0)
		pose["arm" + suffix] = Vector3(-20, 84 + 18 * pedal.x, 42 + 16 * pedal.y)
	return pose


static func _stride(phase: float, suffix: String) -> Dictionary:
	var push := RUN_SPEED * RUN_SECONDS * RUN_CONTACT
	var front := 0.2
	var keys := {
		RUN_CONTACT: {"foot": Vector3(0, 0, front - push), "tilt": Vector3(40, 0, 0)},
		0.34: {"foot": Vector3(0, 0.17, -0.55), "tilt": Vector3(95, 0, 0)},
		0.52: {"foot": Vector3(0, 0.25, -0.34), "tilt": Vector3(95, 0, 0)},
		0.70: {"foot": Vector3(0, 0.25, 0.14), "tilt": Vector3(30, 0, 0)},
		0.86: {"foot": Vector3(0, 0.16, 0.39), "tilt": Vector3(-24, 0, 0)},
		1.0: {"foot": Vector3(0, 0, front), "tilt": Vector3(-6, 0, 0)},
	}
	var planted := phase / RUN_CONTACT
	var leg := {"foot": Vector3(0, 0, front - push * planted), "tilt": Vector3(-6 + 46 * planted * planted, 0, 0)}
	if planted > 1:
		leg = Puppet.between(keys, phase)
	return {"foot" + suffix: leg.foot, "tilt" + suffix: leg.tilt}


static func wave(phase: float) -> float:
	return sin(TAU * phase)


static func _pulse(phase: float, at: float, width: float) -> float:
	return smoothstep(width, 0, absf(phase - at))
