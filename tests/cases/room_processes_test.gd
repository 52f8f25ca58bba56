extends "../support/case.gd"
## A server and two clients as real processes, over ENet on loopback, with 150 ms of delay each way and 5% loss.

const Machine := preload("../net/machine.gd")
const PATIENCE_MSEC := 100_000

var _folder := DirAccess.create_temp("room")
var _deadline := Time.get_ticks_msec() + PATIENCE_MSEC
var _processes := {}


func test_three_processes_agree_over_a_bad_network():
	var reports := _run()
	FileAccess.open(_path("stop"), FileAccess.WRITE).store_8(1)
	for part: String in _processes:
		var process: Dictionary = _processes[part]
		while OS.is_process_running(process.pid) and reports and Time.get_ticks_msec() < _deadline:
			OS.delay_msec(20)
		if not check(not OS.is_process_running(process.pid), part + " has ended"):
			OS.kill(process.pid)
		check_eq(process.stderr.get_buffer(1 << 16).get_string_from_utf8(), "", part + "'s errors")
	if not check_eq(reports.size(), 3, "reports"):
		return
	for part: String in reports:
		context = part
		var report: Dictionary = reports[part]
		check_eq(reports.server.jumps, {"rider": Machine.PRESSES, "runner": Machine.PRESSES}, "jumps on the server")
		check_gt(report.ridden_ticks, 60, "ticks watched on the ferry")
		check_lt(report.slip, 0.02, "the rider's slip")
		for player: String in report.feet:
			check_near(report.feet[player], reports.server.feet[player], 1e-4, player)
		if part != "server":
			check_eq([report.prompt_jumps, report.jumps[part]], [Machine.PRESSES, Machine.PRESSES], "own jumps")
			check(report.round_trip > 0.1 and report.lost > 0, "the network was bad")


## Returns each part's report, or none if one did not come.
func _run() -> Dictionary:
	for part: Array in [["server", "port"], ["rider", "rider_joined"], ["runner", "runner_joined"]]:
		var project := ProjectSettings.globalize_path("res://")
		var arguments := ["--headless", "--quiet", "--path", project, "-s", "net/machine.gd", "--", part[0], _path("")]
		_processes[part[0]] = OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
		if not _wait_for(part[1]):
			return {}
	var reports := {}
	for part: String in _processes:
		if not _wait_for(part):
			return {}
		reports[part] = FileAccess.open(_path(part), FileAccess.READ).get_var()
	return reports


func _wait_for(file: String) -> bool:
	while not FileAccess.file_exists(_path(file)):
		if Time.get_ticks_msec() > _deadline or _processes.values().any(func(it): return not OS.is_process_running(it.pid)):
			return check(false, "no %s came" % file)
		OS.delay_msec(20)
	return true


func _path(file: String) -> String:
	return _folder.get_current_dir().path_join(file)
