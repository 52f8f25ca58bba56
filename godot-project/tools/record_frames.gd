extends SceneTree
## Draws the manual's pictures into the folder given after `--`: `cargo xtask record pictures`.

const Autopilot := preload("autopilot.gd")
const SESSION := preload("res://game/session.tscn")
const TICKS_PER_FRAME := 4
## Each cut of the recording waits for a pose, or for a node to be the player's floor, lane or zone. Then it skips so
## many ticks, and shows so many.
const CUTS: Array[Array] = [
	["hang", 0, 40],
	["climb", 50, 36],
	["crawl", 70, 36],
	["swim", 50, 40],
	["Seesaw", 0, 48],
	["swing", 0, 60],
	["grind", 50, 68],
	["Updraft", 0, 48],
	["Lane", 130, 76],
	["Planet", 10, 100],
]
## The same for each level's still, where "run" is the start.
const STILLS: Dictionary[String, Array] = {"meadow": ["run", 106], "ridge": ["run", 454], "isles": ["grind", 90]}

var _folder := OS.get_cmdline_user_args()[0]
var _frames := 0
var _session: Session


func _initialize() -> void:
	# Best times and save games are neither shown nor changed.
	Race.folder = _folder
	SaveGame.folder = _folder
	Session.has_companion = false
	RenderingServer.render_loop_enabled = false
	await process_frame
	for level_name in STILLS:
		_open(level_name)
		await _wait_for(STILLS[level_name][0], STILLS[level_name][1])
		(await _draw()).save_webp(_folder.path_join(level_name + ".webp"), true, 0.85)
		await _close()
	_open("isles")
	(_session.get_node("Hud") as Hud).hide()
	for cut in CUTS:
		await _wait_for(cut[0], cut[1])
		for tick: int in range(0, cut[2], TICKS_PER_FRAME):
			(await _draw()).save_png(_folder.path_join("%04d.png" % _frames))
			_frames += 1
			await _skip(TICKS_PER_FRAME)
	await _close()
	quit()


func _open(level_name: String) -> void:
	_session = SESSION.instantiate()
	_session.options = Options.alone(level_name)
	root.add_child(_session)
	(_session.get_node("Hud/%Advice") as Control).hide()
	var pilot := Autopilot.new()
	_session.add_child(pilot)
	pilot.play(_session.level)


func _close() -> void:
	while not _session.level.is_finished() and _session.level.ticks < Autopilot.MAX_TICKS:
		await process_frame
	await _skip(2)
	_session.queue_free()
	await _skip(6)


func _wait_for(what: String, ticks_after: int) -> void:
	var hero := _session.level.player
	var is_named := func(node: Node) -> bool: return node and node.name == what
	while hero.get_pose() != what and not ([hero.get_floor_body(), hero.lane] + hero.get_zones()).any(is_named):
		if _session.level.ticks > Autopilot.MAX_TICKS:
			printerr("The autopilot never came to " + what)
			quit(1)
		await process_frame
	await _skip(ticks_after)


func _skip(ticks: int) -> void:
	for tick in ticks:
		await process_frame


func _draw() -> Image:
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	RenderingServer.render_loop_enabled = false
	return root.get_texture().get_image()
