## Turns a pose, written as a few controls, into each bone's rotation. Angles are in degrees.
##
## `seat` moves the hips. `Hips`, `Spine`, `Chest`, `Head`, `Tail` and `TailTip` are Euler angles: x bows forward and
## y turns left. `ears` likewise, mirrored. `arm_l` is (swing forward, lift outward, bend of the elbow). `foot_l` moves
## the sole from its rest, and `tilt_l` is (heel up, toes outward, 0). The `_r` controls are their mirror images.
## The x of `palms` rolls both arms so that the elbows bend upward. `eyes` is added to the eyes' scale.
## `hand_l` is a place for the wrist, and replaces `arm_l`. `tumble` turns the finished pose, and `shift` then moves it.

const Bones := preload("bones.gd")

const HEEL := Vector3(0, -0.12, -0.07)


## Returns a Quaternion for each bone that moves.
static func rotations(pose: Dictionary) -> Dictionary:
	var result := {}
	for bone: String in ["Hips", "Spine", "Chest", "Head", "Tail", "TailTip"]:
		result[bone] = _euler(control(pose, bone))
	var left := _side(pose, "_l", result.Hips, control(pose, "seat"))
	var right := _side(pose, "_r", _mirror(result.Hips), control(pose, "seat") * Bones.MIRROR)
	if "hand_l" in pose:
		var chest := Transform3D(Basis.IDENTITY, control(pose, "seat"))
		for bone: String in ["Hips", "Spine", "Chest"]:
			chest *= Transform3D(Basis(result[bone] as Quaternion), Bones.offset(bone))
		left.merge(_reach(chest.inverse() * control(pose, "hand_l")), true)
		right.merge(_reach(chest.inverse() * (control(pose, "hand_r") * Bones.MIRROR) * Bones.MIRROR), true)
	result.Hips = _euler(control(pose, "tumble")) * result.Hips
	for bone: String in left:
		result["Left" + bone] = left[bone]
		result["Right" + bone] = _mirror(right[bone])
	return result


static func control(pose: Dictionary, control_name: String) -> Vector3:
	return pose.get(control_name, Vector3.ZERO)


## Gives each of these controls to both sides.
static func both(controls: Dictionary) -> Dictionary:
	var pose := {}
	for control_name: String in controls:
		pose[control_name + "_l"] = controls[control_name]
		pose[control_name + "_r"] = controls[control_name]
	return pose


## The pose at `time` on a smooth curve through `keys`, which maps times to poses.
static func between(keys: Dictionary, time: float) -> Dictionary:
	var times := keys.keys()
	var after := clampi(times.bsearch(time), 1, times.size() - 1)
	var near := [maxi(after - 2, 0), after - 1, after, mini(after + 1, times.size() - 1)]
	var span: float = times[after] - times[after - 1]
	var pose := {}
	for key: Dictionary in keys.values():
		for control_name: String in key:
			var at := near.map(func(index: int) -> Vector3: return control(keys[times[index]], control_name))
			var out: Vector3 = at[1] + _slope(at[0], at[1], at[2]) * span / (times[after] - times[near[0]]) / 3
			var into: Vector3 = at[2] - _slope(at[1], at[2], at[3]) * span / (times[near[3]] - times[after - 1]) / 3
			pose[control_name] = at[1].bezier_interpolate(out, into, at[2], (time - times[after - 1]) / span)
	return pose


## Flat at a peak or a hold, so a planted foot stays planted.
static func _slope(before: Vector3, at: Vector3, after: Vector3) -> Vector3:
	return (after - before) * ((at - before) * (after - at)).sign().maxf(0)


## Poses the left side. The right is posed as a left and mirrored.
static func _side(pose: Dictionary, suffix: String, hips: Quaternion, seat: Vector3) -> Dictionary:
	var arm := control(pose, "arm" + suffix)
	var tilt := control(pose, "tilt" + suffix)
	var foot := _euler(tilt)
	var pivot := Bones.offset("LeftToes") if tilt.x > 0 else HEEL
	var ankle := (
		Bones.place("LeftFoot") + control(pose, "foot" + suffix) + _euler(tilt * Vector3.UP) * pivot - foot * pivot
	)
	var reach := ankle - (Bones.place("Hips") + seat + hips * Bones.offset("LeftUpperLeg"))
	# The thigh and shin are equally long, so the knee bends each the same amount off the line to the ankle.
	var bend := acos(minf(reach.length() / (2 * Bones.offset("LeftFoot").length()), 0.999))
	var leg := Quaternion(Vector3.DOWN, reach.normalized()) * _euler(tilt * Vector3.UP)
	var thigh := leg * Quaternion(Vector3.RIGHT, -bend)
	var shin := leg * Quaternion(Vector3.RIGHT, bend)
	return {
		"Ear": _euler(control(pose, "ears")),
		"UpperArm": _euler(Vector3(-arm.x, 0, arm.y - 90)) * _euler(-control(pose, "palms")),
		"LowerArm": _euler(Vector3(0, -arm.z, 0)),
		"UpperLeg": hips.inverse() * thigh,
		"LowerLeg": thigh.inverse() * shin,
		"Foot": shin.inverse() * foot,
	}


## Puts the left wrist at `wrist`, in the chest's space, or as near as it reaches. The elbow points out, down and back.
static func _reach(wrist: Vector3) -> Dictionary:
	var line := wrist - Bones.offset("LeftUpperArm")
	var upper := Bones.offset("LeftLowerArm").length()
	var lower := Bones.offset("LeftHand").length()
	var far := minf(line.length(), upper + lower - 0.001)
	var along := line.normalized()
	var inward := Vector3(-1, 0.7, 0.7).slide(along).normalized()
	var lift := acos((upper * upper + far * far - lower * lower) / (2 * upper * far))
	var bend := PI - acos((upper * upper + lower * lower - far * far) / (2 * upper * lower))
	var arm := Basis(along, inward.cross(along), inward).get_rotation_quaternion()
	return {"UpperArm": arm * Quaternion(Vector3.UP, lift), "LowerArm": Quaternion(Vector3.UP, -bend)}


static func _euler(degrees: Vector3) -> Quaternion:
	return Quaternion.from_euler(degrees * PI / 180)


static func _mirror(turn: Quaternion) -> Quaternion:
	return Quaternion(turn.x, -turn.y, -turn.z, turn.w)
