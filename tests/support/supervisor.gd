## Runs workers, reads their reports and counts the results.
##
## A worker reports on stderr, in order with the engine's own messages. So whatever else arrives there outside a
## test, such as a leak at exit, is a failure too.

const Worker := preload("worker.gd")

var passed := 0
var failed := 0
var wants_both_engines := false

var _project: String
var _worker: String
var _timeout_msec: float
var _deadline: float
var _running := ""
var _begun := 0
var _finished := false
var _log: PackedStringArray = []


func _init(project: String, worker: String, timeout_seconds: float) -> void:
	_project = project
	_worker = worker
	_timeout_msec = timeout_seconds * 1000.0


func fail(title: String, details: String) -> void:
	failed += 1
	print("FAIL %s\n%s" % [title, details.indent("    ")])


## Runs every test of the job. After one that takes its worker down, a new worker goes on with the rest.
func run(job: Dictionary) -> void:
	_begun = 0
	while true:
		var ending := _watch(_start(job.merged({"skip": _begun, "timeout_msec": _timeout_msec})))
		if not _running:
			if ending or _log or not _finished:
				fail("outside any test", _take_log() + "\n" + ending)
			return
		fail(_running, _take_log() + "\n" + (ending if ending else "Godot quit during the test"))
		_running = ""


func _start(job: Dictionary) -> Dictionary:
	_finished = false
	_deadline = Time.get_ticks_msec() + _timeout_msec
	# tests/project.godot picks the physics engine by this feature tag.
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", "godot_physics" if job.godot_physics else "")
	OS.set_environment(Worker.JOB_VARIABLE, JSON.stringify(job))
	var arguments := ["--headless", "--no-header", "--fixed-fps", "60", "--path", _project, "-s", _worker]
	return OS.execute_with_pipe(OS.get_executable_path(), arguments, false)


## Returns why the worker ended, or "" if it exited normally.
func _watch(process: Dictionary) -> String:
	var unread := {"stdio": PackedByteArray(), "stderr": PackedByteArray()}
	var alive := true
	while alive:
		alive = OS.is_process_running(process.pid)
		for line in _read_lines(process, unread, "stdio"):
			print(line)
		for line in _read_lines(process, unread, "stderr"):
			_hear(line)
		if alive and Time.get_ticks_msec() > _deadline:
			OS.kill(process.pid)
			return "hung: no result in %s s" % (_timeout_msec / 1000.0)
		OS.delay_msec(10)
	var status := OS.get_process_exit_code(process.pid)
	return "" if status == 0 else "Godot exited with status %d" % status


func _read_lines(process: Dictionary, unread: Dictionary, stream: String) -> PackedStringArray:
	var pipe: FileAccess = process[stream]
	var bytes: PackedByteArray = unread[stream] + pipe.get_buffer(1 << 16)
	var end := bytes.rfind(10) + 1
	unread[stream] = bytes.slice(end)
	return bytes.slice(0, end).get_string_from_utf8().replace("\r", "").split("\n", false)


func _hear(line: String) -> void:
	if not line.begins_with(Worker.MARK):
		_log.append(line)
		return
	_deadline = Time.get_ticks_msec() + _timeout_msec
	var report: Dictionary = JSON.parse_string(line.trim_prefix(Worker.MARK))
	match report.event:
		"begin":
			if _log:
				fail("before " + report.title, _take_log())
			_running = report.title
			_begun += 1
		"end":
			var logged := _take_log()
			if report.failures:
				fail(_running, "\n".join(report.failures) + ("\nlog:\n" + logged.indent("    ") if logged else ""))
			else:
				passed += 1
				print("ok   " + _running)
			wants_both_engines = wants_both_engines or report.both_engines
			_running = ""
		"finish":
			_finished = true


func _take_log() -> String:
	var text := "\n".join(_log.slice(0, 60))
	if _log.size() > 60:
		text += "\n(%d more lines)" % (_log.size() - 60)
	_log.clear()
	return text
