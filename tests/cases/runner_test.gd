extends "../support/case.gd"
## Shows that each kind of bad test fails, by running the runner on such tests.

const FAULTS := {
	"check_eq(1, 2)": "expected 2, got 1",
	"check_eq('1', 1)": 'expected 1, got "1"',
	"check_near(NAN, 0.0)": "expected 0.0 within",
	"pass": "asserts nothing",
	"check(true); push_error('oops')": "unexpected error: oops",
	"check(true); push_warning('hmm')": "unexpected warning: hmm",
	"check(true); tree_exiting.connect(func(): push_error('late'))": "unexpected error: late",
	"check(true); await ticks(); var nothing = null; nothing.call('x')": "unexpected error",
	"expect_error('never')": 'with "never", got 0',
	"expect_error('twice'); push_error('twice'); push_error('twice')": 'with "twice", got 2',
	"check(true); Node.new()": "leaked node",
	"check(true); frame_limit = 9; await renamed": "hung",
	"check(true); get_tree().quit(); await renamed": "quit during the test",
	"check(true); OS.kill(OS.get_process_id()); await renamed": "Godot exited with status",
}

var _folder := DirAccess.create_temp("cases")


func test_each_fault_fails_its_own_test_and_no_other():
	_write("a_test.gd", FAULTS.keys())
	_write("b_test.gd", ["not gdscript ("])
	_write("c_test.gd", ["check(true)"])
	var output := _run_and_fail([])
	for index in FAULTS.size():
		var report := output.get_slice("FAIL a_test.test_%d\n" % index, 1).get_slice("FAIL ", 0)
		check(FAULTS.values()[index] in report, "%s gave: %s" % [FAULTS.keys()[index], report])
	check("b_test.gd does not parse" in output, output)
	check(output.ends_with("\n1 passed, %d failed" % (FAULTS.size() + 1)), output)


func test_a_leak_at_exit_fails_the_run():
	_write("a_test.gd", ["check(true); Object.new()"])
	var output := _run_and_fail([])
	check("leaked" in output and output.ends_with("\n1 passed, 1 failed"), output)


func test_an_endless_loop_is_stopped():
	_write("a_test.gd", ["while true: OS.delay_msec(50)"])
	check("hung: no result" in _run_and_fail(["--timeout", "1"]))


func test_a_filter_that_selects_nothing_fails():
	_write("a_test.gd", ["check(true)"])
	check("no test in" in _run_and_fail(["misspelt"]))


func _write(file: String, bodies: Array) -> void:
	var source := 'extends "res://support/case.gd"\n'
	for index in bodies.size():
		source += "func test_%d():\n\t%s\n" % [index, bodies[index]]
	FileAccess.open(_folder.get_current_dir().path_join(file), FileAccess.WRITE).store_string(source)


func _run_and_fail(options: Array) -> String:
	var repository := ProjectSettings.globalize_path("res://").path_join("..")
	var arguments := ["--headless", "--path", repository, "-s", "tests/run.gd", "--", "--cases", _folder.get_current_dir()]
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments + options, output, true), 1, "exit status")
	return output[0].replace("\r", "").strip_edges()
