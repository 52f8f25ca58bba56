extends "../support/case.gd"
## Compiles the scripts of the example and the addon with untyped declarations as errors.

const WARNINGS := "debug/gdscript/warnings/"


func before_each():
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", 2)
	# Warnings skip addons by default: the first setting says so in Godot 4.5, the second in later versions.
	ProjectSettings.set_setting(WARNINGS + "exclude_addons", false)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	await frames(2)


func test_every_declaration_has_a_type():
	var paths := _scripts_under("res://")
	check_gt(paths.size(), 0, "there are scripts")
	for path in paths:
		context = path
		var script: GDScript = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		check(script != null and script.reload(true) == OK, "it compiles")


func test_an_untyped_declaration_in_the_addon_is_caught():
	expect_error("has no static type")
	var script := GDScript.new()
	script.resource_path = "res://addons/foothold/untyped.gd"
	script.source_code = "extends Node\nvar speed = 1\n"
	check_ne(script.reload(), OK)


func _scripts_under(folder: String) -> Array[String]:
	var paths: Array[String] = []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			paths.append_array(_scripts_under(folder.path_join(child)))
	return paths
