extends "../support/case.gd"
## Rooms of real processes, over ENet on loopback, through a relay that delays and loses packets.

const Hunt := preload("../net/hunt.gd")
const Jumps := preload("../net/jumps.gd")
const Rolls := preload("../net/rolls.gd")
const Travel := preload("../net/travel.gd")
const PATIENCE_MSEC := 100_000

var _folder := DirAccess.create_temp("room")
var _deadline := Time.get_ticks_msec() + PATIENCE_MSEC
var _processes := {}


func test_three_processes_agree_over_a_bad_network():
	var reports := _run("jumps", ["server", "rider", "runner"])
	if not check_eq(reports.size(), 3, "reports"):
		return
	for part: String in reports:
		context = part
		var report: Dictionary = reports[part]
		check_eq(reports.server.jumps, {"rider": Jumps.PRESSES, "runner": Jumps.PRESSES}, "jumps on the server")
		check_gt(report.ridden_ticks, 60, "ticks watched on the ferry")
		check_lt(report.slip, 0.02, "the rider's slip")
		for player: String in report.feet:
			check_near(report.feet[player], reports.server.feet[player], 1e-4, player)
		if part != "server":
			check_eq([report.prompt_jumps, report.jumps[part]], [Jumps.PRESSES, Jumps.PRESSES], "own jumps")
			check(report.round_trip > 0.1 and report.lost > 0, "the network was bad")


func test_two_processes_see_each_others_scripted_moves_and_are_not_corrected_for_them():
	var reports := _run("rolls", ["server", "guest"])
	if not check_eq(reports.size(), 2, "reports"):
		return
	check_gt(reports.guest.lost, 0)
	for index in 2:
		context = reports.keys()[index]
		var report: Dictionary = reports[context]
		check_eq(report.rolls, [Rolls.TAPS, Rolls.TAPS, Rolls.TAPS], "its own, the other's, and its signals")
		check_gt(report.low_ticks, Rolls.TAPS * 10, "ticks on which the other was low and rolling")
		check_eq(report.corrections, 0)
		check_near(reports.server.feet[index], reports.guest.feet[1 - index], 1e-4)


func test_what_a_client_sees_itself_hit_is_counted_and_a_late_one_sees_the_same_enemies():
	var reports := _run("hunt", ["server", "late", "hunter"])
	if not check_eq(reports.size(), 3, "reports"):
		return
	check(reports.hunter.round_trip > 0.09 and reports.hunter.lost > 0, "the network was bad")
	check_eq(reports.hunter.seen, {"stomps": Hunt.HITS, "shots": Hunt.HITS})
	for part: String in reports:
		context = part
		check_eq(reports[part].counted, reports.hunter.seen)
		check_eq(reports[part].bullets, 0)
	for part in ["hunter", "late"]:
		var shared: Array = reports[part].places.keys().filter(func(tick): return tick in reports.server.places)
		check_gt(shared.size(), 25, part + "'s ticks")
		for tick: int in shared:
			context = "%s, tick %d" % [part, tick]
			var truth: Dictionary = reports.server.places[tick]
			if not (check_eq(truth.size(), 4, "enemies") and check_eq(reports[part].places[tick], truth)):
				break


func test_a_guest_follows_the_server_from_scene_to_scene():
	var reports := _run("travel", ["server", "guest"])
	if not check_eq(reports.size(), 2, "reports"):
		return
	check_eq(reports.guest.scenes, Travel.STAGES)
	check_eq(reports.guest.peers, [reports.server.peers[0], reports.server.peers[0]], "one connection")
	for index in 2:
		check_gt(reports.server.feet[index].z, 0.5)
		check_near(reports.guest.feet[index], reports.server.feet[index], 1e-4)


## Runs one of the scripts in tests/net once for each part. Returns each one's report, or none if one did not come.
func _run(script: String, parts: Array) -> Dictionary:
	var reports := _gather(script, parts)
	FileAccess.open(_path("stop"), FileAccess.WRITE).store_8(1)
	for part: String in _processes:
		var process: Dictionary = _processes[part]
		while OS.is_process_running(process.pid) and reports and Time.get_ticks_msec() < _deadline:
			OS.delay_msec(20)
		if not check(not OS.is_process_running(process.pid), part + " has ended"):
			OS.kill(process.pid)
		check_eq(process.stderr.get_buffer(1 << 16).get_string_from_utf8(), "", part + "'s errors")
	return reports


func _gather(script: String, parts: Array) -> Dictionary:
	for part: String in parts:
		var project := ProjectSettings.globalize_path("res://")
		var arguments := ["--headless", "--quiet", "--path", project, "-s", "net/%s.gd" % script, "--", part, _path("")]
		_processes[part] = OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
		if not _wait_for(part + "_ready"):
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
