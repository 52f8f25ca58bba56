@tool
extends "support/case.gd"


func test_every_example_scene_opens_and_stays_as_it_was():
	var paths := _scenes_in("res://")
	check(paths.size() >= 2, "there are scenes")
	for path in paths:
		context = path
		var unopened: Node = load(path).instantiate()
		var expected := _stored(unopened)
		unopened.free()
		await open(path)
		await frames(20)
		_check_same(_stored(scene), expected)
		check(not scene_history().has_undo(), "nothing was edited")
		for node in [scene] + scene.find_children("*"):
			if node.owner in [null, scene] and node.get_class() in public_classes():
				check(not warning_of(node).begins_with("Node configuration"), "%s: %s" % [node, warning_of(node)])
		EditorInterface.close_scene()
		await frames(2)


func test_new_nodes_save_no_properties_and_do_not_move():
	await new_scene()
	for node_class in _node_classes():
		await select(put(node_class))
	await frames(30)
	var lines := Array(save().split("\n", false))
	check_eq(lines.filter(func(line): return not line.begins_with("[")), [])


func test_every_property_survives_saving_and_opening():
	await _fill_scene()
	var expected := _stored(scene)
	var text := save()
	await reopen()
	await frames(30)
	_check_same(_stored(scene), expected)
	check_eq(save(), text, "saving again changes nothing")


func test_the_library_reloads_with_a_scene_open():
	await _fill_scene()
	var hero = scene.get_node("PlatformerCharacter")
	hero.up_direction = Vector3.UP
	var player = load("res://addons/foothold/player.tscn").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	scene.add_child(player)
	player.owner = scene
	var jump_input = put("JumpInput", {}, hero)
	var camera = put("SideCamera", {"name": "Fresh"})
	var glide = scene.get_node("PlatformerGlide")
	await select(hero)
	var text := save()
	for turn in 2:
		check_eq(GDExtensionManager.reload_extension("res://addons/foothold/foothold.gdextension"), 0)
		await frames(20)
		check_eq(save(), text, "nothing is lost")
		check_eq([glide.get_class(), glide.fall_speed, glide.pose], ["PlatformerGlide", 1.0, &"glide"])
		edit(hero.movement, "jump_height", 3.0 + turn)
		check(await soon(func(): return absf(bounds(hero, "jump").size.y - 3.0 - turn) < 0.01), "gizmos work")
		edit(hero, "collision_mask", 0)
		check(await soon(func(): return "mask is empty" in warning_of(hero)), "warnings work")
		check_eq(warning_of(jump_input), "")
		check_eq(warning_of(camera), "")
		edit(hero, "collision_mask", 1)
		check(await soon(func(): return not "mask is empty" in warning_of(hero)))
		text = save()


func test_a_new_character_has_a_movement_of_its_own():
	await new_scene()
	var heroes := []
	for i in 2:
		await select(scene)
		var dialog: Node = of_class("CreateDialog", of_class("SceneTreeDock")[0])[0]
		for button: Button in of_class("Button", of_class("SceneTreeDock")[0]):
			if button.shortcut and button.shortcut.resource_name.begins_with("Add Child Node"):
				button.pressed.emit()
		await frames(3)
		var search: LineEdit = of_class("LineEdit", dialog).filter(func(it): return it.clear_button_enabled)[0]
		search.text = "PlatformerCharacter"
		search.text_changed.emit(search.text)
		await frames(3)
		dialog.get_ok_button().pressed.emit()
		await frames(3)
		heroes.append(scene.get_child(-1))
	if check(heroes[0].movement != null and heroes[1].movement != null, "each has one"):
		check_ne(heroes[0].movement, heroes[1].movement)
		check("movement" in inspected())


func test_irrelevant_properties_are_hidden_and_still_saved():
	await new_scene()
	var movement: Resource = ClassDB.instantiate("PlatformerMovement")
	put("PlatformerCharacter", {"movement": movement})
	var camera = put("SideCamera")
	for case in [
		[movement, "jump_style", 1, "jump_duration"],
		[movement, "dash_speed", 9.0, "dash_seconds"],
		[movement, "wall_jump_speed", 4.0, "wall_jump_seconds"],
		[put("PathPlatform"), "bob_height", 1.0, "bob_seconds"],
		[camera, "hold_height", true, "hold_height_limit"],
		[camera, "pixel_perfect", true, "texels_per_meter"],
	]:
		context = case[3]
		var off = case[0].get(case[1])
		EditorInterface.inspect_object(case[0])
		check(await soon(func(): return case[1] in inspected() and not case[3] in inspected()), "hidden")
		edit(case[0], case[1], case[2])
		check(await soon(func(): return case[3] in inspected()), "shown")
		edit(case[0], case[3], 0.75)
		edit(case[0], case[1], off)
		check(await soon(func(): return not case[3] in inspected()), "hidden again")
		check("%s = 0.75" % case[3] in save(), "saved")


func test_inherited_properties_that_do_nothing_are_hidden():
	await new_scene()
	for node_class in ["PlatformerCharacter", "PathPlatform"]:
		await select(put(node_class))
		check("disable_mode" in inspected() and not "sync_to_physics" in inspected(), node_class)
		check(not "axis_lock_linear_z" in inspected(), node_class)


func _node_classes() -> Array:
	return public_classes().filter(func(it): return ClassDB.is_parent_class(it, "Node") and ClassDB.can_instantiate(it))


## One node of each class, with no property of its own left at the default.
func _fill_scene() -> void:
	await new_scene()
	var hero = put("PlatformerCharacter", {"movement": ClassDB.instantiate("PlatformerMovement")})
	var classes := _node_classes().filter(func(it): return it != "PlatformerCharacter")
	for object: Object in [hero, hero.movement] + classes.map(put):
		for property in ClassDB.class_get_property_list(object.get_class(), true):
			if property.usage & PROPERTY_USAGE_STORAGE:
				object.set(property.name, _other_value(property, object.get(property.name), hero))
	await frames(3)


func _other_value(property: Dictionary, value: Variant, hero: Node) -> Variant:
	if property.hint == PROPERTY_HINT_NODE_TYPE and hero.is_class(property.hint_string):
		return hero
	if value is float:
		return -4.5 if is_inf(value) else value * 0.5 if value else 0.25
	if value is int:
		return value + 1 if value <= 0 else value - 1 if property.hint == PROPERTY_HINT_ENUM else value + 1
	var others := {
		TYPE_BOOL: not value,
		TYPE_STRING: "other",
		TYPE_STRING_NAME: &"other",
		TYPE_VECTOR2: Vector2(0.5, 0.25),
		TYPE_VECTOR3: Vector3(0.5, 0.25, 1),
		TYPE_RECT2: Rect2(1, 2, 30, 40),
		TYPE_COLOR: Color.RED,
		TYPE_PACKED_VECTOR3_ARRAY: PackedVector3Array([Vector3.ONE]),
	}
	return others.get(typeof(value), value)


func _scenes_in(folder: String) -> Array:
	if folder.get_file() in ["scratch", "tests"]:
		return []
	var paths := Array(DirAccess.get_files_at(folder)).filter(func(it): return it.ends_with(".tscn")).map(folder.path_join)
	for child in DirAccess.get_directories_at(folder):
		paths += _scenes_in(folder.path_join(child))
	return paths


## Every saved value of the scene's Foothold nodes and their movements, and the places of its own nodes, by path.
func _stored(root: Node) -> Dictionary:
	var values := {}
	var classes := public_classes()
	for node: Node in [root] + root.find_children("*"):
		var path := str(root.get_path_to(node))
		if node is Node3D and (node.owner in [null, root] or node.get_class() in classes):
			values[path + ":transform"] = node.transform
		for object: Object in [node, node.get("movement")].filter(func(it): return it and it.get_class() in classes):
			for property in object.get_property_list():
				var value = object.get(property.name) if property.usage & PROPERTY_USAGE_STORAGE else null
				if value is Node:
					value = root.get_path_to(value)
				if value != null and not typeof(value) in [TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY]:
					values["%s:%s:%s" % [path, object.get_class(), property.name]] = value
	return values


func _check_same(actual: Dictionary, expected: Dictionary) -> void:
	for key in expected.merged(actual):
		if not (expected.get(key) is float and actual.get(key) is float and is_equal_approx(actual[key], expected[key])):
			check_eq(actual.get(key), expected.get(key), key)
