extends "../support/case.gd"

var mesh: Node3D
var hop


func before_each():
	mesh = add("Node3D", {position = Vector3(1, 0.3, 2)})
	hop = add("ScriptedJump", {}, mesh)
	await ticks(1)


func test_it_follows_the_arc_writes_only_y_and_lands_where_it_left():
	var starts := record(hop.started)
	var landings := record(hop.landed)
	var ground_y := mesh.position.y
	hop.request()
	for tick in range(1, 43):
		check(hop.airborne and landings.is_empty())
		hop.request()
		mesh.position.x += 1
		await ticks(1)
		var p := tick / 42.0
		check_near(mesh.position.y, 0.3 + 1.6 * (0.65 * 4 * p * (1 - p) + 0.35 * sin(PI * p)), 1e-5)
		check_near(hop.elapsed, tick % 42 / 60.0, 1e-6)
	check_eq(mesh.position, Vector3(43, ground_y, 2))
	check_eq([starts, landings.size(), hop.airborne], [[[0.7, 1.6]], 1, false])


func test_hang_is_clamped_and_the_arc_peaks_in_the_middle():
	expect_warning("hang")
	hop.hang = 2.0
	check_eq([hop.hang, hop.arc(0), hop.arc(0.5), hop.arc(1)], [0.9, 0.0, 1.0, 0.0])


func test_its_action_starts_it_once_for_each_press_and_an_empty_one_never():
	var starts := record(hop.started)
	input.key(KEY_SPACE, true)
	await ticks(100)
	input.key(KEY_SPACE, false)
	check_eq(starts.size(), 1)
	hop.action = ""
	input.tap(KEY_SPACE)
	await ticks(5)
	check_eq(starts.size(), 1)


func test_aimed_at_a_mesh_it_leaves_the_body_on_the_ground():
	ground()
	var hero = character()
	hop.target = add("Node3D", {}, hero)
	hop.request()
	await ticks(21)
	check_near(hop.target.position.y, 1.6, 1e-5)
	check_eq([hero.position.y, mesh.position], [0.0, Vector3(1, 0.3, 2)])


func test_it_is_safe_with_no_target_and_when_either_is_freed_mid_jump():
	var alone = add("ScriptedJump", {}, add("Node"))
	alone.request()
	check(not alone.airborne)
	alone.target = add("Node3D")
	alone.request()
	hop.request()
	await ticks(10)
	alone.target.free()
	hop.free()
	check_eq(mesh.position, Vector3(1, 0.3, 2))
	await ticks(50)
	check(not alone.airborne)


func test_a_handler_may_jump_again():
	var starts := record(hop.started)
	hop.landed.connect(hop.request)
	hop.request()
	await ticks(84)
	check_eq([starts.size(), mesh.position], [3, Vector3(1, 0.3, 2)])


func test_it_rewinds_and_fires_no_signal_twice():
	var world = add("PlatformerWorld", {auto_step = false})
	var signals := [record(hop.started), record(hop.landed)]
	var on_the_ground: PackedByteArray = world.save_state()
	for round in 2:
		world.load_state(on_the_ground)
		check_eq(mesh.position, Vector3(1, 0.3, 2))
		hop.request()
		for i in 21:
			world.step()
		var at_the_top: PackedByteArray = world.save_state()
		for i in 30:
			world.step()
		world.load_state(at_the_top)
		check_near(mesh.position.y, 1.9, 1e-5)
	check_eq(signals.map(func(heard): return heard.size()), [1, 1])
