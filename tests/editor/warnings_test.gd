@tool
extends "support/case.gd"


func before_each():
	await new_scene()


func test_a_stray_collision_shape():
	var hero = put("PlatformerCharacter")
	await _shows(hero, "")
	var shape = put("CollisionShape3D", {"shape": BoxShape3D.new()}, hero)
	await _shows(hero, "Remove the collision shape")
	shape.free()
	await _shows(hero, "")


func test_a_character_that_is_scaled_squat_or_masks_nothing():
	var parent = put("Node3D")
	var hero = put("PlatformerCharacter", {}, parent)
	await _shows(hero, "")
	for mistake in [
		[hero, "scale", Vector3.ONE * 2, "scaled"],
		[parent, "scale", Vector3.ONE * 2, "scaled"],
		[hero, "height", 0.5, "sphere"],
		[hero, "collision_mask", 0, "mask is empty"],
	]:
		edit(mistake[0], mistake[1], mistake[2])
		await _shows(hero, mistake[3])
		undo()
		await _shows(hero, "")


func test_a_swim_or_a_climb_with_nowhere_to_do_it():
	var hero = put("PlatformerCharacter")
	for pair in [["PlatformerSwim", "PlatformerWater"], ["PlatformerClimb", "PlatformerLadder"]]:
		var move = put(pair[0], {}, hero)
		await _shows(move, "no " + pair[1])
		var zone = put(pair[1])
		await _shows(move, "")
		await _shows(zone, "has no shape")
		var holder = put("CollisionShape3D", {"shape": BoxMesh.new().create_trimesh_shape()}, zone)
		await _shows(zone, "no inside")
		edit(holder, "shape", BoxShape3D.new())
		await _shows(zone, "")


func test_a_move_that_another_shuts_out():
	var hero = put("PlatformerCharacter")
	var crouch = put("PlatformerCrouch", {}, hero)
	var slide = put("PlatformerSlide", {}, hero)
	await _shows(slide, "Move it above PlatformerCrouch")
	hero.move_child(slide, 0)
	note_edit()
	await _shows(slide, "")
	await _shows(crouch, "")
	await open("res://addons/foothold/adventurer.tscn")
	for move in of_class("PlatformerMove", scene):
		await _shows(move, "")


func test_a_jump_input_without_a_character():
	var hero = put("PlatformerCharacter")
	var jump_input = put("JumpInput")
	await _shows(jump_input, "must be a PlatformerCharacter")
	jump_input.reparent(hero)
	await _shows(jump_input, "")


func test_a_camera_without_a_target():
	var hero = put("PlatformerCharacter")
	var cameras := ["SideCamera", "ChaseCamera", "FollowOrbitCamera"].map(put)
	for camera in cameras:
		await _shows(camera, "target")
	edit(cameras[0], "target", hero)
	await _shows(cameras[0], "")
	put("JumpInput", {}, hero)
	for camera in cameras:
		await _shows(camera, "")


func test_a_concave_one_way_shape():
	var holder = put("OneWayShape3D", {"shape": BoxMesh.new().create_trimesh_shape()}, put("StaticBody3D"))
	await _shows(holder, "convex")
	edit(holder, "shape", BoxShape3D.new())
	await _shows(holder, "")


## Waits for a warning that contains `text`, or for none.
func _shows(node: Node, text: String) -> void:
	var shown := await soon(func(): return text in warning_of(node) if text else warning_of(node) == "")
	check(shown, 'expected "%s" on %s, got "%s"' % [text, node.name, warning_of(node)])
