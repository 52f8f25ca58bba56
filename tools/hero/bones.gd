## The hero's skeleton: a T-pose that faces +Z, with no rest rotations.

## Each bone's parent and place. A bone whose name starts with Left has a mirrored twin.
const HALF := {
	"Hips": ["", Vector3(0, 0.70, 0)],
	"Spine": ["Hips", Vector3(0, 0.79, 0)],
	"Chest": ["Spine", Vector3(0, 0.92, 0)],
	"Head": ["Chest", Vector3(0, 1.13, 0)],
	"Tail": ["Hips", Vector3(0, 0.68, -0.13)],
	"TailTip": ["Tail", Vector3(0, 0.66, -0.40)],
	"LeftEar": ["Head", Vector3(0.17, 1.56, -0.02)],
	"LeftEye": ["Head", Vector3(0.128, 1.41, 0.245)],
	"LeftUpperArm": ["Chest", Vector3(0.18, 1.02, 0)],
	"LeftLowerArm": ["LeftUpperArm", Vector3(0.37, 1.02, 0)],
	"LeftHand": ["LeftLowerArm", Vector3(0.54, 1.02, 0)],
	"LeftUpperLeg": ["Hips", Vector3(0.10, 0.66, 0)],
	"LeftLowerLeg": ["LeftUpperLeg", Vector3(0.10, 0.39, 0)],
	"LeftFoot": ["LeftLowerLeg", Vector3(0.10, 0.12, 0)],
	"LeftToes": ["LeftFoot", Vector3(0.10, 0.01, 0.16)],
}
const NOT_HUMANOID := ["Tail", "TailTip", "LeftEar", "RightEar"]
const MIRROR := Vector3(-1, 1, 1)


## Parents first.
static func names() -> Array:
	var left := HALF.keys().filter(func(bone: String) -> bool: return bone.begins_with("Left"))
	return HALF.keys() + left.map(twin)


static func twin(bone: String) -> String:
	return bone.replace("Left", "Right")


static func parent(bone: String) -> String:
	return HALF[bone][0] if bone in HALF else twin(HALF[bone.replace("Right", "Left")][0])


static func place(bone: String) -> Vector3:
	return HALF[bone][1] if bone in HALF else place(bone.replace("Right", "Left")) * MIRROR


static func offset(bone: String) -> Vector3:
	return place(bone) - (place(parent(bone)) if parent(bone) else Vector3.ZERO)
