extends "../../support/supervisor.gd"
## Runs its workers inside a headless editor, which has settings of its own.

const SCRATCH := "scratch"


## The editor saves scenes and its own state, so it is given a copy of the example. Returns that project's folder.
static func copy_example(checkout: String) -> String:
	var project := checkout.path_join("target/editor-tests/project")
	for stale in ["", ".godot/editor", "../godot/cache", "../Godot"]:
		_empty(project.path_join(stale))
	_copy(checkout.path_join("godot-project"), project)
	for folder in ["tests/support", "tests/editor"]:
		_copy(checkout.path_join(folder), project.path_join(folder))
	DirAccess.make_dir_absolute(project.path_join(SCRATCH))
	FileAccess.open(project.path_join("tests/.gdignore"), FileAccess.WRITE)
	var settings := ConfigFile.new()
	settings.load(project.path_join("project.godot"))
	settings.set_value("", "config_version", 5)
	settings.set_value("autoload", "EditorTests", "*res://tests/editor/support/start.gd")
	settings.save(project.path_join("project.godot"))
	return project


## The addon is a link, and imports are slow.
static func _is_kept(folder: String) -> bool:
	return folder in ["addons", ".godot", "android"]


static func _empty(folder: String) -> void:
	DirAccess.make_dir_recursive_absolute(folder)
	for file in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if not _is_kept(child):
			_empty(folder.path_join(child))


static func _copy(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	var source := DirAccess.open(from)
	source.include_hidden = true
	for file in source.get_files():
		DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
	for child in source.get_directories():
		if not _is_kept(child):
			_copy(from.path_join(child), to.path_join(child))


func _start(job: Dictionary) -> Dictionary:
	_finished = false
	_deadline = Time.get_ticks_msec() + _timeout_msec
	OS.set_environment(Worker.JOB_VARIABLE, JSON.stringify(job))
	# Where Linux and Windows keep the editor's settings.
	for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"]:
		OS.set_environment(variable, _project.get_base_dir())
	var arguments := ["--headless", "--no-header", "--editor", "--language", "en", "--path", _project]
	return OS.execute_with_pipe(OS.get_executable_path(), arguments, false)


## The editor prints its progress bars.
func _read_lines(process: Dictionary, unread: Dictionary, stream: String) -> PackedStringArray:
	var lines := Array(super(process, unread, stream))
	return lines.filter(func(line: String) -> bool: return stream == "stderr" or not "\u001b[" in line)
