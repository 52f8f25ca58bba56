class_name SaveGame
extends Node
## Saves the world's state at each new checkpoint. That state is the whole save game: coins, enemies, hearts and all.

static var folder := "user://saves"


static func path_of(level_name: String) -> String:
	return folder.path_join(level_name + ".fhstate")


## The level that was saved last, or "".
static func latest() -> String:
	var found := ""
	var newest := 0
	for level_name in Options.LEVELS:
		var path := path_of(level_name)
		if FileAccess.file_exists(path) and FileAccess.get_modified_time(path) >= newest:
			found = level_name
			newest = FileAccess.get_modified_time(path)
	return found


## Returns whether the level is now as it was saved.
static func restore(level: Level, level_name: String) -> bool:
	return FileAccess.file_exists(path_of(level_name)) and level.world.load_state_file(path_of(level_name)) == OK


func watch(level: Level, level_name: String) -> void:
	# A checkpoint goes off inside a step, and a state is saved between steps.
	for checkpoint: Checkpoint in level.checkpoints():
		checkpoint.triggered.connect(_save.bind(level.world, path_of(level_name)), CONNECT_DEFERRED)
	level.goal.triggered.connect(_forget.bind(path_of(level_name)), CONNECT_DEFERRED)


func _save(world: PlatformerWorld, path: String) -> void:
	DirAccess.make_dir_recursive_absolute(folder)
	world.save_state_file(path)


func _forget(path: String) -> void:
	if FileAccess.file_exists(path):
		DirAccess.remove_absolute(path)
