## The hero's shape: a fox in a jacket, scarf and boots. Sizes are in metres, in the T-pose.

const Bones := preload("bones.gd")
const Surface := preload("surface.gd")

const FUR := Color("f28430")
const CREAM := Color("fff1dc")
const INK := Color("2a1c24")
const COCOA := Color("58362e")
const SCARF := Color("ffc93c")
const DENIM := Color("34466e")
const BOOT := Color("dd4440")
const LEATHER := Color("b9773f")
## The jacket is white and gray, and its material gives it this colour, so a game can change it.
const JACKET := Color("1fb0b4")
const CLOTH := Color.WHITE
const HEM := Color("c4c4c4")
const PALETTE: Array[Color] = [FUR, CREAM, INK, COCOA, SCARF, DENIM, BOOT, LEATHER, CLOTH, HEM]

const ALONG_ARM := Vector3(0, 0, -90)
const TRUNK := ["Hips", "Spine", "Chest"]
const ARM := ["LeftUpperArm", "LeftLowerArm"]
const LEG := ["LeftUpperLeg", "LeftLowerLeg"]
const HEAD := ["Head"]


static func body() -> Surface:
	var it := Surface.new(PALETTE)
	_head(it)
	_tail(it)
	_gear(it)
	it.mirrored = true
	_face(it)
	_limbs(it)
	return it


static func jacket() -> Surface:
	var it := Surface.new(PALETTE)
	var trunk := [
		[0.70, 0.0, 0.0, HEM],
		[0.69, 0.205, 0.17, HEM],
		[0.735, 0.218, 0.182, CLOTH],
		[0.80, 0.215, 0.185, CLOTH],
		[0.88, 0.205, 0.175, CLOTH],
		[0.98, 0.19, 0.155, CLOTH],
		[1.06, 0.16, 0.125, CLOTH],
		[1.11, 0.0, 0.0, CLOTH],
	]
	it.loft(Transform3D.IDENTITY, trunk, TRUNK, 14)
	it.mirrored = true
	var sleeve := _round(
		[
			[0.10, 0.0, CLOTH],
			[0.125, 0.055, CLOTH],
			[0.19, 0.078, CLOTH],
			[0.31, 0.072, CLOTH],
			[0.37, 0.07, CLOTH],
			[0.43, 0.07, CLOTH],
			[0.475, 0.072, HEM],
			[0.485, 0.082, HEM],
			[0.525, 0.08, HEM],
			[0.53, 0.0, HEM],
		]
	)
	it.loft(Surface.at(Vector3(0, 1.02, 0), ALONG_ARM), sleeve, ARM)
	return it


static func _head(it: Surface) -> void:
	var skull := [
		[1.12, 0.0, 0.0, CREAM],
		[1.135, 0.14, 0.13, CREAM],
		[1.18, 0.245, 0.215, CREAM],
		[1.245, 0.31, 0.262, CREAM],
		[1.32, 0.335, 0.28, FUR],
		[1.40, 0.325, 0.278, FUR],
		[1.48, 0.295, 0.255, FUR],
		[1.555, 0.235, 0.205, FUR],
		[1.61, 0.135, 0.12, FUR],
		[1.632, 0.0, 0.0, FUR],
	]
	# Tipped back, so the pale fur rises over the cheeks.
	var middle := Vector3(0, 1.37, 0)
	var frame := Surface.at(middle, Vector3(-9, 0, 0)).translated_local(-middle)
	it.loft(frame, skull, HEAD, 20)
	# The same rings, a little further back, cover the nape.
	var nape := skull.slice(0, 5).map(func(ring: Array) -> Array: return [ring[0], ring[1], ring[2], FUR, -0.006])
	it.loft(frame, nape + [[1.40, 0.32, 0.273, FUR]], HEAD, 20)
	var muzzle := [
		[0.0, 0.17, 0.10, CREAM],
		[0.07, 0.135, 0.088, CREAM],
		[0.13, 0.092, 0.066, CREAM, -0.008],
		[0.17, 0.052, 0.042, CREAM, -0.016],
		[0.185, 0.0, 0.0, CREAM, -0.02],
	]
	it.loft(Surface.at(Vector3(0, 1.285, 0.19), Vector3(90, 0, 0)), muzzle, HEAD, 12)
	it.blob(Surface.at(Vector3(0, 1.325, 0.367)), Vector3(0.042, 0.03, 0.03), INK, HEAD, 8)
	it.blob(Surface.at(Vector3(0, 1.238, 0.305), Vector3(38, 0, 0)), Vector3(0.048, 0.028, 0.018), BOOT, HEAD, 10)
	for tuft: Vector3 in [Vector3(35, 0, 8), Vector3(5, 0, -22)]:
		it.loft(Surface.at(Vector3(0, 1.59, 0.06), tuft), _spike(0.15, 0.055, 0.05, FUR), HEAD, 6)


static func _face(it: Surface) -> void:
	var eye := Surface.at(Bones.place("LeftEye"), Vector3(-8, 22, 0))
	it.blob(eye, Vector3(0.047, 0.068, 0.026), INK, ["LeftEye"])
	it.blob(eye.translated_local(Vector3(-0.011, 0.026, 0.02)), Vector3(0.017, 0.02, 0.009), CLOTH, ["LeftEye"], 8)
	it.blob(
		Surface.at(Vector3(0.125, 1.515, 0.197), Vector3(-32, 22, -10)), Vector3(0.04, 0.017, 0.014), CREAM, HEAD, 8
	)
	it.loft(Surface.at(Vector3(0.26, 1.315, 0.04), Vector3(0, 0, -96)), _spike(0.17, 0.075, 0.09, CREAM), HEAD, 8)
	it.loft(Surface.at(Vector3(0.23, 1.26, 0.04), Vector3(0, 0, -118)), _spike(0.15, 0.06, 0.08, CREAM), HEAD, 8)
	var ear := Surface.at(Bones.place("LeftEar"), Vector3(-4, 12, -20))
	var outer := [
		[-0.08, 0.10, 0.06, FUR],
		[0.04, 0.125, 0.068, FUR],
		[0.13, 0.108, 0.058, FUR],
		[0.205, 0.072, 0.042, COCOA],
		[0.275, 0.03, 0.021, COCOA],
		[0.30, 0.0, 0.0, COCOA],
	]
	it.loft(ear, outer, ["LeftEar"])
	var inner := [[-0.02, 0.06, 0.03, CREAM], [0.05, 0.078, 0.034, CREAM], [0.12, 0.058, 0.028, CREAM]]
	it.loft(ear.translated_local(Vector3(0, 0, 0.042)), inner + [[0.205, 0.0, 0.0, CREAM]], ["LeftEar"], 8)


static func _tail(it: Surface) -> void:
	var rings := [
		[0.0, 0.04, 0.04, FUR],
		[0.09, 0.065, 0.065, FUR, -0.03],
		[0.19, 0.115, 0.115, FUR, -0.045],
		[0.29, 0.142, 0.145, FUR, -0.03],
		[0.385, 0.135, 0.14, CREAM, 0.005],
		[0.47, 0.095, 0.10, CREAM, 0.055],
		[0.53, 0.045, 0.05, CREAM, 0.115],
		[0.56, 0.0, 0.0, CREAM, 0.175],
	]
	it.loft(Surface.at(Bones.place("Tail"), Vector3(-90, 0, 0)), rings, ["Tail", "TailTip"], 12)


static func _gear(it: Surface) -> void:
	it.blob(Surface.at(Vector3(0, 0.68, 0)), Vector3(0.195, 0.115, 0.155), DENIM, ["Hips"])
	it.blob(Surface.at(Vector3(0, 1.10, 0.005), Vector3(8, 0, 0)), Vector3(0.2, 0.062, 0.18), SCARF, ["Chest"], 14, 0.8)
	it.loft(Surface.at(Vector3(0, 1.09, 0.135), Vector3(163, 0, 0)), _spike(0.18, 0.125, 0.04, SCARF), ["Chest"], 8)
	it.blob(Surface.at(Vector3(0, 0.92, -0.215)), Vector3(0.14, 0.13, 0.08), LEATHER, ["Chest"], 12, 0.55)
	it.blob(Surface.at(Vector3(0, 0.995, -0.22)), Vector3(0.148, 0.062, 0.088), COCOA, ["Chest"], 12, 0.55)
	it.blob(Surface.at(Vector3(0, 0.94, -0.303)), Vector3(0.028, 0.032, 0.014), SCARF, ["Chest"], 8, 0.7)
	for height: float in [0.785, 0.865]:
		it.blob(Surface.at(Vector3(0, height, 0.18)), Vector3(0.02, 0.02, 0.012), CREAM, TRUNK, 6)


static func _limbs(it: Surface) -> void:
	it.blob(Surface.at(Vector3(0.595, 1.02, 0)), Vector3(0.088, 0.072, 0.082), CREAM, ["LeftHand"], 10)
	it.blob(
		Surface.at(Vector3(0.575, 1.01, 0.075), Vector3(0, 25, 0)), Vector3(0.03, 0.03, 0.045), CREAM, ["LeftHand"], 6
	)
	var leg := _round(
		[
			[0.20, 0.052, FUR],
			[0.33, 0.056, FUR],
			[0.39, 0.06, FUR],
			[0.44, 0.062, DENIM],
			[0.435, 0.092, DENIM],
			[0.48, 0.098, DENIM],
			[0.64, 0.098, DENIM],
			[0.72, 0.0, DENIM],
		]
	)
	var side := Surface.at(Vector3(0.10, 0, 0))
	it.loft(side, leg, LEG)
	var shaft := _round([[0.07, 0.072, BOOT], [0.15, 0.072, BOOT], [0.215, 0.074, CREAM], [0.225, 0.088, CREAM]])
	it.loft(side, shaft + _round([[0.27, 0.086, CREAM], [0.28, 0.0, CREAM]]), ["LeftLowerLeg", "LeftFoot"])
	var boot := [
		[0.0, 0.0, 0.0, CREAM, 0.055],
		[0.0, 0.088, 0.152, CREAM, 0.055],
		[0.035, 0.094, 0.16, BOOT, 0.055],
		[0.085, 0.09, 0.152, BOOT, 0.053],
		[0.13, 0.072, 0.118, BOOT, 0.036],
		[0.16, 0.0, 0.0, BOOT, 0.01],
	]
	it.loft(side, boot, ["LeftFoot"], 12, 0.85)


## Rings from [y, radius, colour].
static func _round(rings: Array) -> Array:
	return rings.map(func(ring: Array) -> Array: return [ring[0], ring[1], ring[1], ring[2]])


static func _spike(length: float, x: float, z: float, color: Color) -> Array:
	return [
		[0.0, x, z, color],
		[length * 0.4, x * 0.85, z * 0.85, color],
		[length * 0.8, x * 0.35, z * 0.35, color],
		[length, 0.0, 0.0, color]
	]
