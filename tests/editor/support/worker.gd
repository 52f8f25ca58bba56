@tool
extends "../../support/worker.gd"
## Runs each test in the editor, with no scene open.

const WINDOW := Vector2i(1600, 1000)


func _run_test(test: Dictionary) -> Array:
	while EditorInterface.get_resource_filesystem().is_scanning() or Engine.get_process_frames() < 30:
		await process_frame
	root.size = WINDOW
	await _close_scenes()
	var script := load(ProjectSettings.localize_path(test.path)) as GDScript
	if not script or not script.can_instantiate():
		return ['%s must parse, be a @tool and extend "support/case.gd"' % test.path]
	var case: Node = script.new()
	await case.run_test(test.method)
	await _close_scenes()
	var verdict: RefCounted = case.verdict
	case.free()
	watcher.context = ""
	return verdict.conclude(watcher.take())


func _close_scenes() -> void:
	while EditorInterface.close_scene() == OK:
		await process_frame
