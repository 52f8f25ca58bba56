@tool
extends EditorImportPlugin
## The editor asks an importer about itself from other threads, where the Rust bindings may not be called.
## So this script answers, and only the import, which is on the main thread, goes to Rust.

var extension: String
var visible_name: String
var resource_type: String
var save_extension: String
## Takes the source file, the file to write and whether to loop, and returns whether it worked.
var convert_file: Callable


func _get_importer_name() -> String:
	return "foothold." + extension


func _get_visible_name() -> String:
	return visible_name


func _get_recognized_extensions() -> PackedStringArray:
	return [extension]


func _get_resource_type() -> String:
	return resource_type


func _get_save_extension() -> String:
	return save_extension


## Below the default of 1, so that any VRM addon's importer is chosen first.
func _get_priority() -> float:
	return 0.1


func _get_import_order() -> int:
	return IMPORT_ORDER_DEFAULT


func _can_import_threaded() -> bool:
	return false


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	var options: Array[Dictionary] = []
	if resource_type == "Animation":
		options.append({"name": "loop", "default_value": false})
	return options


func _get_option_visibility(_path: String, _option: StringName, _options: Dictionary) -> bool:
	return true


func _import(
	source: String, target: String, options: Dictionary, _variants: Array[String], _files: Array[String]
) -> Error:
	var done: bool = convert_file.call(source, "%s.%s" % [target, save_extension], options.get("loop", false))
	return OK if done else ERR_PARSE_ERROR
