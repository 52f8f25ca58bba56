extends SceneTree
## Draws the README's pictures into the folder given after `--`: `cargo xtask record pictures`.

const Autopilot := preload("autopilot.gd")
const SESSION := preload("res://game/session.tscn")
const TICKS_PER_FRAME := 3
## The ticks of the autopilot's run that the recording shows, from and to, and the one that is kept as a still.
const CUTS: Dictionary[String, Array] = {
	"meadow": [Vector2i(24, 240), Vector2i(630, 750)],
	"ridge": [Vector2i(270, 540)],
}
const STILLS: Dictionary[String, int] = {"meadow": 108, "ridge": 456}

var _folder := OS.get_cmdline_user_args()[0]
var _frames := 0


func _initialize() -> void:
	# Best times are neither shown nor changed.
	Race.folder = _folder
	Session.has_companion = false
	RenderingServer.render_loop_enabled = false
	await process_frame
	for level_name in Options.LEVELS:
		await _film(level_name)
	quit()


func _film(level_name: String) -> void:
	var session: Session = SESSION.instantiate()
	session.options = Options.alone(level_name)
	root.add_child(session)
	(session.get_node("Hud/%Advice") as Control).hide()
	var pilot := Autopilot.new()
	session.add_child(pilot)
	pilot.play(session.level)
	for cut: Vector2i in CUTS[level_name]:
		while session.level.ticks < cut.y:
			var tick := session.level.ticks + 1
			RenderingServer.render_loop_enabled = tick >= cut.x and tick % TICKS_PER_FRAME == 0
			await process_frame
			if RenderingServer.render_loop_enabled:
				await RenderingServer.frame_post_draw
				_save(level_name if tick == STILLS[level_name] else "")
	RenderingServer.render_loop_enabled = false
	while not session.level.is_finished():
		await process_frame
	await process_frame
	session.queue_free()
	await create_timer(0.1).timeout


func _save(still_name: String) -> void:
	var image := root.get_texture().get_image()
	image.save_png(_folder.path_join("%04d.png" % _frames))
	_frames += 1
	if still_name:
		image.save_webp(_folder.path_join(still_name + ".webp"), true, 0.85)
