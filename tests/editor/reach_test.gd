@tool
extends "support/case.gd"

var hero
var reach


func before_each():
	await new_scene()
	_block(Vector3(0, -0.5, 0), Vector3(8, 1, 8))
	_block(Vector3(2, 0.5, 2), Vector3(2, 1, 2))
	hero = put("PlatformerCharacter")
	reach = put("PlatformerReach")


func _block(center: Vector3, size: Vector3) -> Node3D:
	var shape := BoxShape3D.new()
	shape.size = size
	var body: Node3D = put("StaticBody3D", {"position": center})
	put("CollisionShape3D", {"shape": shape}, body)
	return body


func _toolbar(node_class: String) -> Control:
	return of_class(node_class, tree.root.find_child("FootholdReachToolbar", true, false))[0]


func _says(words: String) -> void:
	var label := _toolbar("Label")
	await soon(func(): return label.is_visible_in_tree() and label.text == words)
	check_eq(label.text, words)


func test_the_button_bakes_and_the_toolbar_follows_edits_and_the_selection():
	await _says("Not baked")
	_toolbar("Button").pressed.emit()
	check(reach.is_baking())
	await _says("Up to date")
	await select(put("Marker3D", {"position": Vector3(2, 1, 2)}))
	await _says("Reachable")
	await select(put("Marker3D", {"position": Vector3(0, 9, 0)}))
	await _says("Out of reach")
	await select(null)
	edit(hero, "step_height", 0.3)
	await _says("Stale bake")
	check(await soon(func(): return "stale" in warning_of(reach)), warning_of(reach))
	undo()
	await _says("Up to date")


func test_a_bake_can_be_cancelled():
	await _says("Not baked")
	for press in 2:
		_toolbar("Button").pressed.emit()
	check(await soon(func(): return not reach.is_baking()))
	check(not reach.is_baked())


func test_a_pit_is_a_trap():
	_block(Vector3(7, -6, 0), Vector3(6, 1, 6))
	reach.bake()
	await _says("Has traps")


func test_a_spring_and_a_ledge_grab_count_in_the_editor():
	_block(Vector3(7, -6, 0), Vector3(6, 1, 6))
	var shape := BoxShape3D.new()
	shape.size = Vector3(1, 0.2, 1)
	put("CollisionShape3D", {"shape": shape}, put("PlatformerSpring", {"position": Vector3(6, -5.4, 0)}))
	reach.bake()
	await _says("Has traps")
	var grab = put("PlatformerLedgeGrab", {}, hero)
	edit(grab, "reach", 0.4)
	await _says("Stale bake")
	reach.bake()
	check(reach.can_reach(Vector3(8, -5.5, 0), Vector3.ZERO))


func test_a_bake_is_saved_with_the_scene_or_in_its_own_file():
	reach.bake()
	check("PlatformerReachData" in save())
	var path := scene.scene_file_path.get_basename() + ".res"
	ResourceSaver.save(reach.data, path)
	reach.data = load(path)
	var before: int = reach.data.get_spot_count()
	_block(Vector3(-6, -0.5, 0), Vector3(4, 1, 4))
	reach.bake()
	check_gt(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).get_spot_count(), before)
	save()
	await reopen()
	await _says("Up to date")
