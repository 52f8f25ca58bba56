extends SceneTree
## Runs the tests of one job, each in a fresh scene, and reports to the supervisor.

## A physics tick is over, the step included. Sent at the end of its frame, or before the next tick of that frame.
signal tick_ended
## Every node has processed the frame.
signal frame_ended

const LogWatcher := preload("log_watcher.gd")
const JOB_VARIABLE := "FOOTHOLD_TEST_JOB"
const MARK := "@@report "

var watcher := LogWatcher.new()

var _job: Dictionary
var _in_tick := false
var _reported_at_msec := 0
var _finished := false
var _watchdog := Thread.new()
var _ticks_per_second := Engine.physics_ticks_per_second
var _interpolation: bool = ProjectSettings.get_setting("physics/common/physics_interpolation")


func _initialize() -> void:
	_job = JSON.parse_string(OS.get_environment(JOB_VARIABLE))
	physics_frame.connect(_begin_tick)
	# Timers fire after every node's _process and deferred call.
	process_frame.connect(func() -> void: create_timer(0.0, true, false, true).timeout.connect(_end_frame))
	OS.add_logger(watcher)
	_watchdog.start(_die_if_abandoned)
	await frame_ended
	var tests := _find_tests()
	for test: Dictionary in tests.slice(int(_job.skip)):
		_report({"event": "begin", "title": test.title + (" (Godot Physics)" if _job.godot_physics else "")})
		var failures: Array = await _run_test(test)
		_report({"event": "end", "failures": failures, "both_engines": test.both_engines})
	_report({"event": "finish"})
	OS.remove_logger(watcher)
	quit()


## An interrupted supervisor cannot stop a worker that is stuck in a loop.
func _die_if_abandoned() -> void:
	while not _finished:
		if Time.get_ticks_msec() - _reported_at_msec > _job.timeout_msec + 10000:
			OS.kill(OS.get_process_id())
		OS.delay_msec(20)


func _finalize() -> void:
	_finished = true
	_watchdog.wait_to_finish()


func _begin_tick() -> void:
	_end_tick()
	_in_tick = true


func _end_tick() -> void:
	if _in_tick:
		_in_tick = false
		tick_ended.emit()


func _end_frame() -> void:
	# One wait ends here at most: a test that a tick wakes must not also see this frame end.
	var waiting := frame_ended.get_connections().size() > 0
	_end_tick()
	if waiting:
		frame_ended.emit()


func _report(report: Dictionary) -> void:
	_reported_at_msec = Time.get_ticks_msec()
	printerr(MARK + JSON.stringify(report))
	watcher.take()


## Reads the names from the source, so that one broken file fails alone and only when it is selected.
func _find_tests() -> Array[Dictionary]:
	var tests: Array[Dictionary] = []
	var method_pattern := RegEx.create_from_string("(?m)^func (test_\\w+)")
	var opt_in_pattern := RegEx.create_from_string("(?m)^const BOTH_ENGINES\\b.*= true")
	for file in DirAccess.get_files_at(_job.cases):
		var path: String = _job.cases.path_join(file)
		if not file.ends_with("_test.gd"):
			continue
		var source := FileAccess.get_file_as_string(path)
		var both_engines := opt_in_pattern.search(source) != null
		if _job.opted_in_only and not both_engines:
			continue
		var methods := method_pattern.search_all(source).map(func(found): return found.get_string(1))
		for method: String in methods if methods else [""]:
			var title := "%s.%s" % [file.get_basename(), method]
			if _job.filters.is_empty() or _job.filters.any(func(filter): return _selects(filter, title)):
				tests.append({"path": path, "method": method, "title": title, "both_engines": both_engines})
	return tests


func _selects(filter: String, title: String) -> bool:
	return title.begins_with(filter.get_file().trim_suffix("gd")) if filter.ends_with(".gd") else filter in title


func _run_test(test: Dictionary) -> Array:
	var script := load(ProjectSettings.localize_path(test.path)) as GDScript
	if not script or not script.can_instantiate():
		return ["%s does not parse" % test.path]
	if not script.has_script_signal("test_finished") or not test.method:
		return ['%s must extend "../support/case.gd" and have a test_* method' % test.path]
	_reset_engine()
	var old_orphans := Node.get_orphan_node_ids()
	var old_nodes := root.get_children()
	var scene: Node3D = script.new()
	var verdict: RefCounted = scene.verdict
	var input: RefCounted = scene.input
	scene.name = "Test"
	scene.rng.seed = hash([test.title, int(_job.seed)])
	seed(scene.rng.seed)
	root.add_child(scene)
	current_scene = scene

	var progress := {"finished": false, "frames": 0}
	scene.test_finished.connect(func() -> void: progress.finished = true)
	scene.run_test(test.method)
	while not progress.finished and is_instance_valid(scene) and progress.frames < scene.frame_limit:
		await process_frame
		progress.frames += 1
	if not progress.finished:
		verdict.failures.append("hung: still waiting, or freed, after %d frames" % progress.frames)

	input.release_all()
	paused = false
	for node in root.get_children():
		if not node in old_nodes:
			node.queue_free()
	await frame_ended
	await frame_ended
	for id in Node.get_orphan_node_ids():
		if not id in old_orphans and is_instance_id_valid(id):
			verdict.failures.append("leaked node %s" % instance_from_id(id))
			instance_from_id(id).free()
	watcher.context = ""
	return verdict.conclude(watcher.take())


func _reset_engine() -> void:
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = _ticks_per_second
	physics_interpolation = _interpolation
	InputMap.load_from_project_settings()
	root.size = Vector2i(1152, 648)
	# The viewport still uses its old world while it changes over.
	var old_world := root.world_3d
	root.world_3d = World3D.new()
	old_world = null
