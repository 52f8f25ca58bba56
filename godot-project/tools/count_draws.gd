extends SceneTree
## Prints the most draw calls and primitives that a frame of each level takes, with shadows and the interface.
## It needs a display: `godot --path godot-project --fixed-fps 60 --resolution 200x90 -s tools/count_draws.gd`.

const Autopilot := preload("autopilot.gd")
const SESSION := preload("res://game/session.tscn")
const TICKS_PER_LOOK := 200

var _most := Vector2i.ZERO


func _initialize() -> void:
	var folder := DirAccess.create_temp("foothold_draws")
	Race.folder = folder.get_current_dir()
	SaveGame.folder = folder.get_current_dir()
	RenderingServer.render_loop_enabled = false
	# A small window would otherwise get coarser models than a real screen.
	root.mesh_lod_threshold = 0.0
	await process_frame
	for level_name in Options.LEVELS:
		DirAccess.copy_absolute("res://replays/%s.fhreplay" % level_name, Race.best_path(level_name))
		_most = Vector2i.ZERO
		await _play(level_name)
		print("%s: %d draw calls, %d primitives" % [level_name, _most.x, _most.y])
	quit()


## With the ghost, the companion and the touch controls.
func _play(level_name: String) -> void:
	var session: Session = SESSION.instantiate()
	session.options = Options.alone(level_name)
	root.add_child(session)
	(session.get_node("TouchControls") as FootholdTouchControls).auto_hide = false
	var level := session.level
	await _look_round(level)
	var pilot := Autopilot.new()
	session.add_child(pilot)
	pilot.play(level)
	while not level.is_finished() and level.ticks < Autopilot.MAX_TICKS:
		await process_frame
		if level.ticks % TICKS_PER_LOOK == TICKS_PER_LOOK - 1:
			await _look_round(level)
	await create_timer(0.1).timeout
	session.free()


## Draws each of the level's views, and those that the player can turn in four directions.
func _look_round(level: Level) -> void:
	paused = true
	await _count()
	var shown := root.get_camera_3d()
	var probe := Camera3D.new()
	root.add_child(probe)
	probe.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	probe.make_current()
	for view in level.views:
		probe.fov = view.fov
		probe.far = view.far
		for turn in 4 if view is ChaseCamera else 1:
			var about := Transform3D.IDENTITY.translated(level.player.position)
			probe.transform = about.rotated_local(Vector3.UP, turn * PI / 2.0) * about.inverse() * view.global_transform
			await _count()
	shown.make_current()
	probe.free()
	paused = false


func _count() -> void:
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	RenderingServer.render_loop_enabled = false
	var calls := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME)
	var primitives := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME)
	_most = _most.max(Vector2i(calls, primitives))
	await process_frame
