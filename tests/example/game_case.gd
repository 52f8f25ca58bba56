extends "../support/case.gd"
## The base of the example's tests. Best times go to a temporary folder.

const Autopilot := preload("res://tools/autopilot.gd")

var folder := DirAccess.create_temp("foothold_example")


func before_each():
	Race.folder = folder.get_current_dir()
	SaveGame.folder = folder.get_current_dir()
	Session.has_companion = false


func open_level(level_name: String) -> Level:
	return add(Options.load_level(level_name))


func open_game() -> Node:
	return add(load("res://main.tscn").instantiate())


## Returns whether the autopilot reached the goal.
func fly(level: Level) -> bool:
	add(Autopilot.new(), {}, level).play(level)
	await until(level.is_finished, Autopilot.MAX_TICKS)
	await ticks()
	return level.is_finished()


func press(code: Key) -> void:
	input.key(code)
	await frames(2)
	input.key(code, false)
	await frames(2)


## The window's position of a control's or a point's place on the canvas.
func on_screen(point: Vector2) -> Vector2:
	return get_tree().root.get_final_transform() * point


## Runs the game in a process of its own, and returns its exit code and log.
func run_game(arguments: Array) -> Array:
	var output := []
	var start := ["--headless", "--fixed-fps", "60", "--path", ProjectSettings.globalize_path("res://")]
	var status := OS.execute(OS.get_executable_path(), start + arguments, output, true)
	return [status, output[0]]
