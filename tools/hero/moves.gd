## The hero's clips for poses beyond the basic ones. Each function returns the pose, in puppet.gd's controls, at a phase.

const Loops := preload("loops.gd")
const Puppet := preload("puppet.gd")

## The default capsule: a wall or a ladder is its radius ahead, and a ledge is level with its top.
const WALL := 0.35
const LEDGE := 1.8
const CRAWL_SECONDS := 12 / 30.0
## The animator takes a climb to be made for this speed, in m/s.
const CLIMB_SPEED := 2.5
const CLIMB_SECONDS := 10 / 30.0
const EARS_FLAT := Vector3(-85, 0, -15)


## A somersault.
static func air_jump(phase: float) -> Dictionary:
	var tuck := Puppet.both({"arm": Vector3(50, 22, 70), "foot": Vector3(0.05, 0.36, 0.12), "tilt": Vector3(25, 0, 0)})
	tuck.merge({"Spine": Vector3(22, 0, 0), "Chest": Vector3(20, 0, 0), "Head": Vector3(14, 0, 0)})
	tuck.merge({"Tail": Vector3(-50, 0, 0), "TailTip": Vector3(-40, 0, 0), "ears": Vector3(-35, 0, 0)})
	var spring := Puppet.both({"arm": Vector3(10, 70, 30), "foot": Vector3(0, 0.14, -0.05), "tilt": Vector3(40, 0, 0)})
	var pose := Puppet.between({0.0: spring, 0.14: tuck, 0.42: tuck, 0.72: Loops.fall(0.7), 1.0: Loops.fall(0)}, phase)
	return _tumbled(pose, smoothstep(-0.04, 0.62, phase))


## It leans back and looks aside, since its muzzle is longer than the capsule's radius.
static func wall_slide(phase: float) -> Dictionary:
	var judder := Loops.wave(phase * 2)
	return {
		"seat": Vector3(0, -0.03 + 0.006 * judder, -0.04),
		"Hips": Vector3(-5, 0, 0),
		"Chest": Vector3(0, -8, 0),
		"Head": Vector3(-4, -76, -10),
		"Tail": Vector3(40, 6 * Loops.wave(phase), 0),
		"TailTip": Vector3(25, 14 * Loops.wave(phase - 0.2), 0),
		"ears": Vector3(-8 + 6 * judder, 0, 8),
		"hand_l": Vector3(0.3, 1.14 + 0.01 * judder, WALL - 0.1),
		"hand_r": Vector3(0.26, 0.92 - 0.01 * judder, WALL - 0.12),
		"foot_l": Vector3(0.04, 0.3, 0.26),
		"tilt_l": Vector3(-62, 0, 0),
		"foot_r": Vector3(0.04, 0.08, 0.18),
		"tilt_r": Vector3(-40, 0, 0),
	}


static func dash(phase: float) -> Dictionary:
	var flutter := Loops.wave(phase)
	var pose := {
		"seat": Vector3(0, -0.08, -0.08),
		"Hips": Vector3(42, 0, 0),
		"Chest": Vector3(6, 0, 0),
		"Head": Vector3(-36, 0, 0),
		"Tail": Vector3(-36 + 3 * flutter, 0, 0),
		"TailTip": Vector3(8 * Loops.wave(phase - 0.25), 0, 0),
		"ears": Vector3(-45 + 6 * flutter, 0, 0),
		"foot_l": Vector3(0, 0.2, -0.02),
		"tilt_l": Vector3(45, 0, 0),
		"foot_r": Vector3(0, 0.14, -0.66),
		"tilt_r": Vector3(105, 0, 0),
	}
	return pose.merged(Puppet.both({"arm": Vector3(-38 + 2 * flutter, 24, 8)}))


## On all fours with its ears flat, which is the only way that its head fits under 0.9 m.
static func crouch(phase: float) -> Dictionary:
	var pose := {
		"seat": Vector3(0, -0.39 + 0.005 * Loops.wave(phase * 2), -0.3),
		"Hips": Vector3(84, 0, 0),
		"Chest": Vector3(4, 0, 0),
		"Head": Vector3(-76, 6 * Loops.wave(phase), 0),
		"Tail": Vector3(-78, 0, 14 * Loops.wave(phase)),
		"TailTip": Vector3(0, 18 * Loops.wave(phase - 0.2), 0),
		"ears": EARS_FLAT,
	}
	var limbs := {"hand": Vector3(0.26, 0.11, 0.2), "foot": Vector3(0.1, 0, -0.42), "tilt": Vector3(35, 22, 0)}
	return pose.merged(Puppet.both(limbs))


static func crawl(phase: float) -> Dictionary:
	var pose := crouch(0)
	pose.seat += Vector3(0, 0.01 * Loops.wave(phase * 2), 0)
	pose.Hips += Vector3(0, 5 * Loops.wave(phase + 0.25), 0)
	pose.Tail += Vector3(0, 0, 16 * Loops.wave(phase))
	pose.TailTip = Vector3(0, 20 * Loops.wave(phase - 0.2), 0)
	for side: String in ["_l", "_r"]:
		var step := phase + (0.0 if side == "_l" else 0.5)
		var foot := _step(step)
		var hand := _step(step + 0.5)
		pose["foot" + side] += Vector3(0, 0.08 * foot.y, 0.24 * foot.x - 0.04)
		pose["hand" + side] += Vector3(0, 0.08 * hand.y, 0.2 * hand.x - 0.1)
	return pose


## Feet first.
static func slide(phase: float) -> Dictionary:
	var judder := Loops.wave(phase * 2)
	return {
		"seat": Vector3(0, -0.52 + 0.004 * judder, 0.12),
		"Hips": Vector3(-76, 0, 0),
		"Chest": Vector3(10, 0, 0),
		"Head": Vector3(40, 0, 0),
		"Tail": Vector3(78, 0, 50),
		"TailTip": Vector3(4, 12 * Loops.wave(phase), 0),
		"ears": Vector3(-60 + 6 * judder, 0, -10),
		"hand_l": Vector3(0.44, 0.12, -0.28),
		"hand_r": Vector3(0.42, 0.5 + 0.01 * judder, -0.05),
		"foot_l": Vector3(0, 0, 0.42),
		"tilt_l": Vector3(-20, 10, 0),
		"foot_r": Vector3(0, 0.02, 0.72),
		"tilt_r": Vector3(-60, 0, 0),
	}


## Its arms are short, so it hangs with its chin over the edge.
static func hang(phase: float) -> Dictionary:
	var sway := Loops.wave(phase)
	var pose := {
		"seat": Vector3(0.008 * sway, 0.53, 0.06),
		"Hips": Vector3(3, 0, 1.5 * sway),
		"Head": Vector3(-20, 5 * sway, 0),
		"Tail": Vector3(-35, 14 * sway, 0),
		"TailTip": Vector3(-10, 18 * Loops.wave(phase - 0.2), 0),
		"foot_l": Vector3(0.03, 0.68 + 0.015 * sway, 0.12),
		"tilt_l": Vector3(8, 8, 0),
		"foot_r": Vector3(0.03, 0.52 - 0.015 * sway, 0.04),
		"tilt_r": Vector3(35, 8, 0),
	}
	return pose.merged(Puppet.both({"hand": Vector3(0.33, LEDGE - 0.03, WALL - 0.05)}))


## The capsule goes up and over meanwhile, so the body sinks back into it as the hands push down.
static func mantle(phase: float) -> Dictionary:
	var press := {"seat": Vector3(0, 0.12, 0.05), "Hips": Vector3(24, 0, 0), "Head": Vector3(-18, 0, 0)}
	press.merge({"foot_l": Vector3(0.05, 0.4, 0.08), "foot_r": Vector3(0.03, 0.14, -0.1), "tilt_r": Vector3(45, 0, 0)})
	press.merge(Puppet.both({"hand": Vector3(0.3, 0.86, WALL)}))
	var knee := {"seat": Vector3(0, -0.24, -0.04), "Hips": Vector3(48, 0, 0), "Head": Vector3(-30, 0, 0)}
	knee.merge({"foot_l": Vector3(0.05, 0.02, 0.14), "foot_r": Vector3(0.03, 0.02, -0.26), "tilt_r": Vector3(50, 0, 0)})
	knee.merge(Puppet.both({"hand": Vector3(0.28, 0.33, 0.28)}).merged({"Tail": Vector3(-30, 0, 0)}))
	var stand := Puppet.both({"hand": Vector3(0.31, 0.7, 0.06)}).merged(Loops.STAND)
	return Puppet.between({0.0: hang(0), 0.35: press, 0.65: knee, 1.0: stand}, phase)


static func climb(phase: float) -> Dictionary:
	var pose := {
		"seat": Vector3(0.02 * Loops.wave(phase), 0, 0),
		"Hips": Vector3(2, 0, -3 * Loops.wave(phase)),
		"Head": Vector3(-24, 0, 3 * Loops.wave(phase)),
		"Tail": Vector3(-25, 18 * Loops.wave(phase), 0),
		"TailTip": Vector3(-8, 18 * Loops.wave(phase - 0.2), 0),
	}
	# A limb is on its rung for half of the cycle, and goes down by what the body climbs in that time.
	var half_stroke := CLIMB_SPEED * CLIMB_SECONDS / 4
	for side: String in ["_l", "_r"]:
		var step := phase + (0.0 if side == "_l" else 0.5)
		var hand := _step(step)
		var foot := _step(step + 0.5)
		pose["hand" + side] = Vector3(0.25, 1.0 + half_stroke * hand.x, WALL - 0.06 - 0.07 * hand.y)
		pose["foot" + side] = Vector3(0.04, 0.27 + half_stroke * foot.x, 0.2 - 0.08 * foot.y)
	return pose


## A dog paddle, with its chin at the height that a floating capsule has the surface.
static func swim(phase: float) -> Dictionary:
	var pose := {
		"seat": Vector3(0, 0.36 + 0.015 * Loops.wave(phase * 2), -0.25),
		"Hips": Vector3(66, 0, 0),
		"Chest": Vector3(-6, 7 * Loops.wave(phase), 0),
		"Head": Vector3(-62, 0, 0),
		"Tail": Vector3(-62, 0, 12 * Loops.wave(phase)),
		"TailTip": Vector3(0, 20 * Loops.wave(phase - 0.2), 0),
		"ears": Vector3(-18, 0, 0),
	}
	for side: String in ["_l", "_r"]:
		var stroke := phase + (0.0 if side == "_l" else 0.5)
		var kick := Loops.wave(stroke + phase)
		pose["hand" + side] = Vector3(0.25, 1.0 - 0.09 * Loops.wave(stroke), 0.14 + 0.14 * Loops.wave(stroke + 0.25))
		pose["foot" + side] = Vector3(0.02, 0.8 + 0.11 * kick, -0.92)
		pose["tilt" + side] = Vector3(125 + 14 * kick, 0, 0)
	return pose


static func tread(phase: float) -> Dictionary:
	var pose := {
		"seat": Vector3(0, 0.13 + 0.02 * Loops.wave(phase * 2), 0),
		"Hips": Vector3(8, 0, 0),
		"Head": Vector3(-14, 5 * Loops.wave(phase), 0),
		"Tail": Vector3(12, 14 * Loops.wave(phase), 0),
		"TailTip": Vector3(10, 18 * Loops.wave(phase - 0.2), 0),
	}
	for side: String in ["_l", "_r"]:
		var pedal := phase + (0.0 if side == "_l" else 0.5)
		var scull := Loops.wave(phase * 2)
		pose["hand" + side] = Vector3(0.44 + 0.05 * scull, 1.04, 0.16 - 0.09 * scull)
		pose["foot" + side] = Vector3(0.05, 0.26 + 0.09 * Loops.wave(pedal + 0.25), 0.11 * Loops.wave(pedal) - 0.06)
		pose["tilt" + side] = Vector3(35, 10, 0)
	return pose


static func glide(phase: float) -> Dictionary:
	var rock := Loops.wave(phase)
	var pose := {
		"seat": Vector3(0, 0.2, -0.22),
		"Hips": Vector3(62, 0, 0),
		"Chest": Vector3(-8, 5 * rock, 0),
		"Head": Vector3(-46, 0, 2 * rock),
		"Tail": Vector3(-42 + 5 * Loops.wave(phase * 3), 0, 0),
		"TailTip": Vector3(10 * Loops.wave(phase * 3 - 0.25), 0, 0),
		"ears": Vector3(-22 + 5 * Loops.wave(phase * 4), 0, -8),
	}
	var limbs := {"arm": Vector3(0, 94, 6), "foot": Vector3(0.12, 0.62, -0.86), "tilt": Vector3(118, 0, 0)}
	return pose.merged(Puppet.both(limbs))


## A somersault in its first 0.2 s, while the character hangs, and then a seat drop.
static func pound(phase: float) -> Dictionary:
	var ball := air_jump(0.2)
	var drop := {"seat": Vector3(0, -0.42, -0.05), "Hips": Vector3(-12, 0, 0), "Head": Vector3(14, 0, 0)}
	drop.merge({"Tail": Vector3(60, 0, 0), "TailTip": Vector3(25, 0, 0), "palms": Vector3(85, 0, 0)})
	drop.merge(Puppet.both({"arm": Vector3(0, 100, 45), "foot": Vector3(0.14, 0.2, 0.5), "tilt": Vector3(-65, 15, 0)}))
	return _tumbled(Puppet.between({0.0: ball, 0.35: ball, 0.7: drop, 1.0: drop}, phase), smoothstep(0, 0.6, phase))


## Side on, as on a skateboard.
static func grind(phase: float) -> Dictionary:
	var rock := Loops.wave(phase)
	return {
		"seat": Vector3(0, -0.15 + 0.01 * Loops.wave(phase * 2), 0),
		"Hips": Vector3(14, -55, 3 * rock),
		"Chest": Vector3(0, 10, -5 * rock),
		"Head": Vector3(-12, 40, 0),
		"arm_l": Vector3(5, 78 + 9 * rock, 15),
		"arm_r": Vector3(-10, 84 - 9 * rock, 25),
		"foot_l": Vector3(-0.11, 0, 0.27),
		"tilt_l": Vector3(0, -35, 0),
		"foot_r": Vector3(-0.11, 0, -0.27),
		"tilt_r": Vector3(0, 70, 0),
	}


## Its hands and feet are on a rope that hangs just ahead of its capsule.
static func swing(phase: float) -> Dictionary:
	var sway := Loops.wave(phase)
	var pose := {"seat": Vector3(0, 0.06, 0.16), "Hips": Vector3(-16, 0, 0), "Head": Vector3(-8, -30, 0)}
	pose.merge({"hand_l": Vector3(0.07, 1.12, WALL), "hand_r": Vector3(0.07, 1.0, WALL)})
	return pose.merged(Puppet.both({"foot": Vector3(-0.02, 0.26 + 0.02 * sway, 0.42), "tilt": Vector3(-30, 20, 0)}))


## Turns a pose forward by a share of a whole turn, about its chest, where that big head puts its weight.
static func _tumbled(pose: Dictionary, share: float) -> Dictionary:
	var to_chest := Vector3(0, 0.3, 0.05)
	pose.tumble = Vector3(360 * share, 0, 0)
	pose.shift = to_chest - to_chest.rotated(Vector3.RIGHT, TAU * share)
	return pose


## A limb that pushes steadily from x = 1 to -1 for half of the cycle, and comes back lifted by y.
static func _step(phase: float) -> Vector2:
	var cycle := fposmod(phase, 1)
	return Vector2(1 - 4 * cycle, 0) if cycle < 0.5 else Vector2(-cos(TAU * (cycle - 0.5)), -Loops.wave(cycle))
