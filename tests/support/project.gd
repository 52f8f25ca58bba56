## Gets a Godot project ready to run with the addon. Each step returns what went wrong, or "".

const EXTENSION := "res://addons/foothold/foothold.gdextension"


static func link_addon(project: String, addon: String) -> String:
	if not FileAccess.file_exists(project.path_join("project.godot")):
		return "%s holds no project.godot" % project
	if not DirAccess.dir_exists_absolute(addon.path_join("bin")):
		return "%s holds no library: run `cargo xtask build`" % addon
	var link := project.path_join("addons/foothold")
	if not DirAccess.dir_exists_absolute(link):
		DirAccess.make_dir_recursive_absolute(link.get_base_dir())
		DirAccess.remove_absolute(link)
		if OS.get_name() == "Windows":
			# Unlike a symbolic link, a junction needs no privilege.
			OS.execute("cmd", ["/c", "mklink", "/J", link.replace("/", "\\"), addon.replace("/", "\\")])
		else:
			DirAccess.open(project).create_link(addon, link)
		if not DirAccess.dir_exists_absolute(link):
			return "cannot link %s to %s" % [link, addon]
	# A game finds the extension by this list, which only the editor would otherwise write.
	var list := project.path_join(".godot/extension_list.cfg")
	if not FileAccess.file_exists(list):
		DirAccess.make_dir_recursive_absolute(list.get_base_dir())
		FileAccess.open(list, FileAccess.WRITE).store_line(EXTENSION)
	return ""


## Importing starts the editor, which takes seconds, so it is skipped while nothing that it reads has changed.
static func import_if_changed(project: String) -> String:
	var stamp := project.path_join(".godot/imported_for_tests")
	if FileAccess.file_exists(stamp) and FileAccess.get_file_as_string(stamp) == _fingerprint(project):
		return ""
	var output := []
	var status := OS.execute(OS.get_executable_path(), ["--headless", "--path", project, "--import"], output, true)
	var text: String = output[0]
	if status != 0 or "ERROR:" in text or "WARNING:" in text:
		var lines := Array(text.split("\n", false)).filter(func(line: String) -> bool: return not "\u001b[" in line)
		return "\n".join(lines + ["exit status %d" % status])
	FileAccess.open(stamp, FileAccess.WRITE).store_string(_fingerprint(project))
	return ""


static func _fingerprint(folder: String) -> String:
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return ""
	var text := ""
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if file.get_extension() == "gd":
			var source := FileAccess.get_file_as_string(path)
			if "class_name " in source:
				text += file + source.get_slice("class_name ", 1).get_slice("\n", 0)
		elif not file.get_extension() in ["md", "uid"]:
			text += "%s %d" % [file, FileAccess.get_modified_time(path)]
	for child in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			text += child + _fingerprint(folder.path_join(child))
	return text.md5_text()
