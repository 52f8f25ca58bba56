extends SceneTree
## Plays every replay in a folder, and exits with 1 unless each turns out as it was recorded.

const USAGE := """Usage: godot --headless --fixed-fps 60 -s addons/foothold/check_replays.gd -- FOLDER [OPTION]...
  --scene PATH  Play in this scene, and not in the one that each replay was recorded in.
  --rollback    Rewind and play again at every tick."""

var _folder := ""
var _scene := ""
var _rollback := false


func _initialize() -> void:
	if not _read_arguments():
		printerr(USAGE)
		quit(2)
		return
	# Autoloads are ready by then.
	await process_frame
	var files := _replays_in(_folder)
	var failed := 0
	for file in files:
		var fault := await _check(file)
		failed += 1 if fault else 0
		print("FAIL %s: %s" % [file, fault] if fault else "ok   %s" % file)
	if files.is_empty():
		printerr("There is no .fhreplay file in %s" % _folder)
	print("%d passed, %d failed" % [files.size() - failed, failed])
	quit(1 if failed > 0 or files.is_empty() else 0)


func _read_arguments() -> bool:
	var words := OS.get_cmdline_user_args()
	while not words.is_empty():
		var word := words[0]
		words.remove_at(0)
		if word == "--rollback":
			_rollback = true
		elif word == "--scene" and not words.is_empty():
			_scene = words[0]
			words.remove_at(0)
		elif word.begins_with("--") or _folder:
			return false
		else:
			_folder = word
	return not _folder.is_empty()


func _replays_in(folder: String) -> PackedStringArray:
	var files := PackedStringArray()
	var listing := DirAccess.open(folder)
	if listing:
		for file in listing.get_files():
			if file.get_extension().to_lower() == "fhreplay":
				files.append(folder.path_join(file))
		for child in listing.get_directories():
			if not listing.is_link(child):
				files.append_array(_replays_in(folder.path_join(child)))
	return files


## Returns what is wrong, or "".
func _check(file: String) -> String:
	var replay := PlatformerReplay.open(file)
	if not replay:
		return "it cannot be opened"
	var path := _scene if _scene else replay.scene_path
	# A scene can run code, so a replay may name only one of the project's own.
	var is_allowed := not _scene.is_empty() or (path.begins_with("res://") and not ".." in path)
	var scene: PackedScene = null
	if is_allowed and ResourceLoader.exists(path, "PackedScene"):
		scene = ResourceLoader.load(path, "PackedScene") as PackedScene
	if not scene:
		return 'the project has no scene "%s"; name one with --scene' % path.c_escape()
	current_scene = null
	var level := scene.instantiate()
	root.add_child(level)
	current_scene = level
	var fault := await _play(replay, level)
	if is_instance_valid(level):
		level.queue_free()
	await process_frame
	unload_current_scene()
	paused = false
	await process_frame
	return fault


func _play(replay: PlatformerReplay, level: Node) -> String:
	var player := ReplayPlayer.new()
	player.replay = replay
	player.check_rollback = _rollback
	player.process_mode = Node.PROCESS_MODE_ALWAYS
	level.add_child(player)
	# The level may finish building itself in deferred calls.
	await process_frame
	if player.play() != OK:
		return "it does not fit the scene"
	var reached := 0
	while is_instance_valid(player) and player.is_inside_tree():
		reached = player.tick
		if player.first_difference >= 0:
			return "it first differs at tick %d of %d" % [player.first_difference, replay.tick_count]
		if not player.is_playing():
			break
		await physics_frame
	return "" if reached == replay.tick_count else "the scene ended at tick %d of %d" % [reached, replay.tick_count]
