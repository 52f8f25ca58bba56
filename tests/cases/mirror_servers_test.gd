extends "../support/case.gd"
## The mirror among threads and other physics servers, each in a process of its own.


func test_a_level_is_built_edited_and_freed_on_workers():
	# Not with physics on its own thread, where Godot's command queue can deadlock: see docs/levels.md.
	for features in ["", "godot_physics"]:
		context = features
		check_eq(_play(features), "stands at -1.0")


func test_an_unknown_physics_engine_is_named_once():
	check_eq(_play("no_physics").count('does not know the physics engine "Dummy"'), 1)


## All that the game prints, with these feature tags for tests/project.godot.
func _play(features: String) -> String:
	var before := OS.get_environment("GODOT_EDITOR_CUSTOM_FEATURES")
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", features)
	var arguments := ["--headless", "--no-header", "--fixed-fps", "60", "--path", ProjectSettings.globalize_path("res://")]
	var output := []
	var status := OS.execute(OS.get_executable_path(), arguments + ["-s", "support/worker_game.gd"], output, true)
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", before)
	check_eq(status, 0, output[0])
	return output[0].strip_edges()
