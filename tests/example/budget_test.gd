extends "game_case.gd"
## What a phone can draw. Only a real renderer counts, so on Linux this needs xvfb-run or a display.

const MAX_DRAW_CALLS := 250
const MAX_PRIMITIVES := 250000


func test_every_level_is_within_a_phones_budget():
	var command := [OS.get_executable_path(), "--path", ProjectSettings.globalize_path("res://"), "--fixed-fps", "60"]
	command += ["--audio-driver", "Dummy", "--resolution", "200x90", "-s", "tools/count_draws.gd"]
	if OS.get_name() == "Linux" and not OS.has_environment("DISPLAY") and not OS.has_environment("WAYLAND_DISPLAY"):
		command = ["xvfb-run", "--auto-servernum"] + command
	var output := []
	var status := OS.execute(command[0], command.slice(1), output, true)
	if not check_eq(status, 0, "with no display, install xvfb and xauth: %s" % [output]):
		return
	check(not "ERROR" in output[0], output[0])
	for level_name in Options.LEVELS:
		context = level_name
		var counts := RegEx.create_from_string(level_name + r": (\d+) draw calls, (\d+) primitives").search(output[0])
		if check(counts != null, output[0]):
			check_between(int(counts.get_string(1)), 30, MAX_DRAW_CALLS - 1, "draw calls")
			check_between(int(counts.get_string(2)), 20000, MAX_PRIMITIVES - 1, "primitives")
