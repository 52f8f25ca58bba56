@tool
extends "support/case.gd"

const ADDON := "res://addons/foothold/"


func test_every_public_class_has_an_icon_and_every_icon_a_class():
	var config := ConfigFile.new()
	config.load(ADDON + "foothold.gdextension")
	var classes := public_classes()
	check("PlatformerCharacter" in classes)
	for name in classes:
		var path: String = ADDON + config.get_value("icons", name, "none")
		check(ResourceLoader.exists(path) and load(path).get_size() == Vector2(16, 16), name + " has an icon")
	for file in ResourceLoader.list_directory(ADDON + "icons"):
		check(file.get_basename() in classes, file + " has a class")


func test_the_scene_dock_shows_our_icon():
	await new_scene()
	put("PlatformerCharacter")
	var dock: Tree = of_class("Tree", of_class("SceneTreeDock")[0]).filter(func(it): return it.is_visible_in_tree())[0]
	check(await soon(func(): return dock.get_root().get_child_count() == 1))
	check_eq(dock.get_root().get_child(0).get_icon(0).resource_path, ADDON + "icons/PlatformerCharacter.svg")


func test_every_help_page_is_complete_and_its_markup_renders():
	Engine.get_main_loop().node_added.connect(_lay_out_on_the_main_thread)
	# The runner has emptied the help cache, so the plugin must restore the help once someone is at the editor.
	for i in 100:
		var motion := InputEventMouseMotion.new()
		motion.relative = Vector2(5, 0)
		Input.parse_input_event(motion)
		await frames()
	# Any page waits for the engine's help to be read. Extensions' help is added a frame later.
	await _help_page("Node")
	await frames(10)
	var markup := RegEx.create_from_string("`|\\[/?[A-Za-z][\\w .]*\\]|\\b(f32|f64|i32|i64|Gd ?<|Option ?<|GString)")
	for name in public_classes():
		context = name
		var lines := await _help_page(name)
		for index in lines.size():
			var about := " ".join(lines.slice(maxi(index - 3, 0), index + 1))
			check(not "There is currently no description" in lines[index], about)
			check(markup.search(lines[index].replace("Array[", "")) == null, lines[index])
		# The page lists these bare when they have no description.
		for member in ClassDB.class_get_integer_constant_list(name, true):
			var entry := RegEx.create_from_string(member + "\\W+=\\W+\\d+\\s*[A-Za-z]")
			check(entry.search("\n".join(lines)) != null, member + " is described")


func test_every_link_in_the_help_leads_somewhere():
	var link := RegEx.create_from_string("\\[(member|method|signal|constant) (\\w+)\\.(\\w+)\\]")
	var found := 0
	for path in _sources(ProjectSettings.globalize_path("res://").path_join("../../../rust/godot/src")):
		for it in link.search_all(FileAccess.get_file_as_string(path)):
			found += 1
			check(_has(it.get_string(2), it.get_string(1), it.get_string(3)), "%s in %s" % [it.get_string(), path])
	check_gt(found, 10)


## Godot can crash in the thread that lays a page out, when pages are opened this fast.
func _lay_out_on_the_main_thread(node: Node) -> void:
	if node is RichTextLabel:
		node.threaded = false


func _has(owner_class: String, kind: String, member: String) -> bool:
	match kind:
		"method":
			return ClassDB.class_has_method(owner_class, member)
		"signal":
			return ClassDB.class_has_signal(owner_class, member)
		"constant":
			return ClassDB.class_has_integer_constant(owner_class, member)
	return ClassDB.class_get_property_list(owner_class).any(func(property): return property.name == member)


func _sources(folder: String) -> Array:
	var paths := Array(DirAccess.get_files_at(folder)).map(folder.path_join)
	for child in DirAccess.get_directories_at(folder):
		paths += _sources(folder.path_join(child))
	return paths


func _help_page(name: String) -> Array:
	var editor := EditorInterface.get_script_editor()
	EditorInterface.set_main_screen_editor("Script")
	editor.goto_help("class_name:" + name)
	var text := func() -> String:
		var pages := of_class("EditorHelp", editor).filter(func(page): return page.name == name)
		return of_class("RichTextLabel", pages[0])[0].get_parsed_text() if pages else ""
	check(await soon(func(): return "Description" in text.call()), "it has a description")
	return Array(text.call().split("\n", false)).map(func(it): return it.strip_edges()).filter(func(it): return it != "")
