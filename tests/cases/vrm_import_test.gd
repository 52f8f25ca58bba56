extends "../support/case.gd"
## Runs the editor on a new project.

const Humanoids := preload("../support/humanoids.gd")
const Project := preload("../support/project.gd")

const VRM_ADDON := """@tool
extends EditorPlugin
class Importer extends EditorSceneFormatImporter:
	func _get_extensions(): return PackedStringArray(["vrm"])
	func _import_scene(_path, _flags, _options): return Marker3D.new()
var importer := Importer.new()
func _enter_tree(): add_scene_format_importer_plugin(importer)
func _exit_tree(): remove_scene_format_importer_plugin(importer)
"""
const REPORT := """extends SceneTree
func _initialize():
	# An exported game holds only the imports.
	DirAccess.remove_absolute("res://Body.VRM")
	DirAccess.remove_absolute("res://Jump.VRMA")
	var body = PlatformerHumanoid.load_vrm("res://Body.VRM")
	var clip = PlatformerHumanoid.load_vrma("res://Jump.VRMA")
	var meshes = body.find_children("*", "MeshInstance3D").size()
	var player = load("res://addons/foothold/player.tscn").get_state().get_node_name(0)
	print(body.get_class(), " with ", meshes, " mesh, ", clip.resource_name, ", ", player)
	for mesh in body.find_children("*", "MeshInstance3D"):
		print("mipmaps: ", mesh.get_active_material(0).albedo_texture.get_image().has_mipmaps())
	body.free()
	quit()
"""

var project := DirAccess.create_temp("foothold")
var statuses := []


func before_each():
	_write("project.godot", "config_version=5\n".to_utf8_buffer())
	_write("report.gd", REPORT.to_utf8_buffer())
	_write("Body.VRM", Humanoids.textured(Humanoids.vrm(1)))
	_write("Jump.VRMA", Humanoids.hero_file("jump.vrma"))


func test_files_import_with_no_plugin_switch_and_a_bad_one_says_why():
	_write("bad.vrma", Humanoids.hero_file("jump.vrma").slice(0, 100))
	var output := _import_and_report()
	check("Cannot import res://bad.vrma: it is cut short" in output, output)
	check("Node3D with 1 mesh, Jump" in output and "mipmaps: true" in output, output)


func test_the_first_opening_after_unzipping_imports_them():
	var settings := 'config_version=5\n[application]\nrun/main_scene="res://addons/foothold/player.tscn"\n'
	_write("project.godot", settings.to_utf8_buffer())
	# Importing a texture from inside a scene's import is a step of its own in the editor's scan.
	_write("Crate.glb", Humanoids.textured(Humanoids.hero_file("hero.glb")))
	var output := _import_and_report(true)
	check_eq(statuses, [0, 0], output)
	check("Failed loading" not in output, output)
	check("Node3D with 1 mesh, Jump, Player" in output and "auto-disconnected" not in output, output)


func test_a_vrm_addon_is_left_to_import_bodies():
	var plugin := '[plugin]\nname="VRM"\ndescription=""\nauthor=""\nversion=""\nscript="plugin.gd"\n'
	var settings := 'config_version=5\n[editor_plugins]\nenabled=PackedStringArray("res://addons/vrm/plugin.cfg")\n'
	_write("addons/vrm/plugin.cfg", plugin.to_utf8_buffer())
	_write("addons/vrm/plugin.gd", VRM_ADDON.to_utf8_buffer())
	_write("project.godot", settings.to_utf8_buffer())
	var output := _import_and_report()
	check("Marker3D with 0 mesh, Jump" in output and "ERROR" not in output, output)


func _write(file: String, bytes: PackedByteArray) -> void:
	var path := project.get_current_dir().path_join(file)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


func _import_and_report(first_meeting := false) -> String:
	var path := project.get_current_dir()
	check_eq(Project.link_addon(path, ProjectSettings.globalize_path("res://addons/foothold")), "")
	if first_meeting:
		DirAccess.remove_absolute(path.path_join(".godot/extension_list.cfg"))
	var output := []
	for arguments in [["--import"], ["-s", "report.gd", "--quit-after", "1"]]:
		statuses.append(OS.execute(OS.get_executable_path(), ["--headless", "--path", path] + arguments, output, true))
	# Removing the temporary folder must not follow the link into the addon.
	DirAccess.remove_absolute(path.path_join("addons/foothold"))
	return "".join(output)
