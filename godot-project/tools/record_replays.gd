extends SceneTree
## Writes res://replays again, after a level or the movement has changed: `cargo xtask record replays`.

const Autopilot := preload("autopilot.gd")


func _initialize() -> void:
	await process_frame
	for level_name in Options.LEVELS:
		if not await _record(level_name):
			printerr("No replay of %s was written" % level_name)
			quit(1)
			return
	quit()


func _record(level_name: String) -> bool:
	var level := Options.load_level(level_name)
	root.add_child(level)
	var recorder := ReplayRecorder.new()
	level.add_child(recorder)
	recorder.owner = level
	recorder.start()
	var pilot := Autopilot.new()
	level.add_child(pilot)
	pilot.play(level)
	while not level.is_finished() and level.ticks < Autopilot.MAX_TICKS:
		await physics_frame
	print("%s: %s, %d coins" % [level_name, Hud.clock(level.seconds()), level.coins_taken()])
	var is_saved := level.is_finished() and recorder.stop().save("res://replays/%s.fhreplay" % level_name) == OK
	await physics_frame
	level.queue_free()
	await create_timer(0.1).timeout
	return is_saved
