extends "../support/case.gd"

var overlay


func before_each():
	ground().name = "Ground"
	overlay = add("PlatformerDebugOverlay")


func test_it_watches_the_chosen_character_then_its_parent_then_the_player():
	await frames(2)
	check("No character" in overlay.get_report())
	var npc = character(Vector3(5, 0, 0), {"name": "Npc"})
	var hero = player(Vector3.ZERO, {"name": "Hero"})
	await _shows("Hero: idle")
	overlay.reparent(npc)
	await _shows("Npc: idle")
	overlay.character = hero
	await _shows("Hero: idle")
	hero.free()
	await _shows("Npc: idle")


func test_it_reports_the_floor_the_velocity_and_the_contacts():
	var hero = character(Vector3.ZERO, {"steer": Vector2.RIGHT})
	overlay.character = hero
	box(Vector3(4, 2, 0), Vector3(1, 4, 4))
	await seconds(0.3)
	await _shows("velocity: (5.00, 0.00, 0.00)")
	await _shows("floor: Ground, 0.0°")
	await _shows("contacts: 1\n")
	await seconds(1)
	await _shows("contacts: 2, on a wall")
	ramp(Vector3(-20, 0, 0), 30).name = "Ramp"
	hero.teleport(Vector3(-17, 2, 0))
	await seconds(0.4)
	await _shows("floor: Ramp, 30.0°")


func test_it_follows_a_press_through_the_buffer():
	var hero = player()
	await _shows("last press: none yet")
	await _press("last press: jumped")
	await seconds(0.2)
	await _press("buffered")
	await seconds(0.2)
	await _shows("s into the air, with no coyote time or air jump left")
	await until(func(): return hero.position.y < 0.3)
	await _press("buffered")
	await seconds(0.1)
	await _shows("last press: jumped")


func test_it_shows_the_coyote_window():
	box(Vector3(0, 4.5, 0), Vector3.ONE)
	var hero = player(Vector3(0, 5, 0), {"steer": Vector2.RIGHT})
	await ticks(2)
	await until(func(): return not hero.is_on_floor())
	await _shows("coyote 0.0")
	check(not "coyote 0.00" in overlay.get_report())
	await seconds(0.2)
	await _shows("coyote 0.00")


func test_it_names_each_cause_that_keeps_a_press_from_the_step():
	var hero = player()
	await ticks(2)
	var button: Button = add(Button.new(), {"name": "Resume"})
	button.grab_focus()
	await _press("the focused control Resume took it")
	button.free()

	get_tree().paused = true
	await _press("paused")
	get_tree().paused = false

	hero.get_node("JumpInput").enabled = false
	await _press("not enabled")
	hero.get_node("JumpInput").enabled = true

	var camera = add("FlyCamera", {"current": true})
	await _press("FlyCamera")
	camera.free()

	var eater := _scripted("func _input(_event): get_viewport().set_input_as_handled()")
	await _press("handled the event first")
	eater.free()

	overlay.character = character(Vector3(5, 0, 0))
	hero.free()
	await _press("no JumpInput")


func test_it_names_each_cause_that_keeps_the_step_from_jumping():
	var hero = player(Vector3.ZERO, {"movement:jump_height": 0.0})
	var world = add("PlatformerWorld")
	await _press("jump_height is 0")
	hero.movement.jump_height = 1.0
	world.gravity = 0.0
	await _press("gravity is 0")
	world.gravity = 9.8

	var mover := _scripted("var hero\nfunc _physics_process(_delta): hero.move_character(Vector3.DOWN)")
	mover.hero = hero
	await _press("move_character()")
	mover.free()

	world.auto_step = false
	await _press("auto_step is off")
	world.step()
	await _shows("last press: jumped")


func test_it_sees_a_press_that_is_made_inside_the_step():
	var hero = player()
	var world = add("PlatformerWorld")
	await ticks(3)
	world.step_started.connect(func(_delta): hero.jump(), CONNECT_ONE_SHOT)
	await _shows("last press: jumped")


func test_it_draws_the_colliders_that_block_the_character():
	var hero = player()
	overlay.show_contacts = false
	overlay.show_trail = false
	var crate := box(Vector3(1, 0.5, 0), Vector3.ONE)
	await frames(3)
	check(Vector3(0.5, 1, 0.5) in _points())
	hero.add_collision_exception_with(crate)
	await frames(3)
	check(not Vector3(0.5, 1, 0.5) in _points() and _points().size() == 24, "only the ground")
	overlay.collider_range = 0.0
	await frames(2)
	check(_points().is_empty())
	overlay.show_contacts = true
	await frames(2)
	check(not _points().is_empty())
	overlay.hide()
	await frames(2)
	check(_points().is_empty())
	expect_error("collider_range")
	overlay.collider_range = NAN


func test_the_panel_fits_a_small_viewport():
	get_tree().root.size = Vector2i(320, 180)
	player()
	await frames(3)
	var panel: Control = overlay.get_children(true).filter(func(child): return child is Control)[0]
	check(Rect2(0, 0, 170, 180).encloses(panel.get_global_rect()), str(panel.get_global_rect()))


func test_it_changes_no_result():
	var watched := await _play(true)
	check_eq(await _play(false), watched)
	check_ne(watched[10], watched[100], "the hashes follow the game")


## Returns the state's hash after each step of a game with a moving body and rewinds.
func _play(watched: bool) -> Array:
	var viewport: SubViewport = add(SubViewport.new(), {"own_world_3d": true})
	var world = add("PlatformerWorld", {"auto_step": false}, viewport)
	ground().reparent(viewport)
	var lift := box(Vector3(4, 0, 0), Vector3(2, 0.5, 2), AnimatableBody3D.new())
	lift.reparent(viewport)
	var hero = add("PlatformerCharacter", {}, viewport)
	if watched:
		add("PlatformerDebugOverlay", {"collider_range": 20.0}, hero)
	await ticks(2)
	var hashes := []
	var saved: PackedByteArray
	for tick in 200:
		lift.position.y = sin(tick * 0.05) * 0.3
		hero.steer = Vector2(1 if tick < 90 else -1, 0)
		if tick % 70 == 60:
			hero.jump()
		world.step()
		if tick % 20 == 5:
			saved = world.save_state()
		elif tick % 20 == 8:
			world.load_state(saved)
		await ticks()
		hashes.append(world.state_hash())
	viewport.free()
	return hashes


func _points() -> PackedVector3Array:
	var mesh: Mesh = overlay.get_children(true).filter(func(child): return child is MeshInstance3D)[0].mesh
	return mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX] if mesh.get_surface_count() else PackedVector3Array()


func _scripted(source: String) -> Node:
	var script := GDScript.new()
	script.source_code = "extends Node\n" + source
	script.reload()
	return add(script.new())


func _press(text: String) -> void:
	await frames(2)
	input.tap(KEY_SPACE)
	await _shows(text)


func _shows(text: String) -> void:
	await frames(2)
	check(text in overlay.get_report(), 'expected "%s" in:\n%s' % [text, overlay.get_report()])
