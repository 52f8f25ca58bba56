extends "../support/case.gd"
## PlatformerMove, and the character's members that moves use.

const Glide := preload("res://addons/foothold/script_templates/PlatformerMove/move.gd")
## Active while its action is held. `calls` is exported, so it is not rewound.
const HELD := """extends PlatformerMove
@export var calls := []
var steps := 0
var trail: Array[Vector3] = []
var word := &""
func _can_start():
	return character.is_action_held(action)
func _start():
	calls.append("start")
	character.speed_scale = 0.5
func _step(_delta):
	steps += 1
	trail.append(character.position)
	word = StringName("step %d" % steps)
	if not character.is_action_held(action):
		stop()
func _stop():
	calls.append("stop")
"""
const HANG := """extends PlatformerMove
func _can_start():
	return character.is_action_held(action) and character.cast_motion(Vector3.RIGHT * 0.1) != null
func _start():
	character.ride(character.cast_motion(Vector3.RIGHT * 0.1))
func _step(_delta):
	character.move_character(Vector3.ZERO)
"""

var world
var hero


func before_each():
	ground()
	world = add("PlatformerWorld")
	hero = character()
	await ticks(2)


func _held(title: String) -> Variant:
	return scripted(HELD, {name = title, action = title, pose = title}, hero)


func test_the_template_glides_on_a_key_and_names_the_pose():
	InputMap.add_action("glide")
	var key := InputEventKey.new()
	key.physical_keycode = KEY_G
	InputMap.action_add_event("glide", key)
	add("JumpInput", {}, hero)
	var glide = add(Glide.new(), {action = "glide", pose = "glide"}, hero)
	var told := [record(glide.started), record(glide.stopped), record(hero.pose_changed)]
	hero.teleport(Vector3.UP * 5)
	input.key(KEY_G, true)
	await ticks(60)
	check_eq([hero.get_move(), hero.get_pose(), glide.is_active()], [glide, &"glide", true])
	check_near(hero.velocity.y, -2.0, 0.2)
	check_near(glide.active_seconds, 59 / 60.0, 0.02)
	await until(hero.is_on_floor)
	await ticks(2)
	check_eq([told[0].size(), told[1].size(), told[2].count([&"glide"]), hero.get_move()], [1, 1, 1, null])


func test_the_tree_gives_the_order_and_scales_go_back():
	var first = _held("first")
	var second = _held("second")
	hero.speed_scale = 2.0
	hero.set_action("second", true)
	await ticks(2)
	hero.set_action("first", true)
	await ticks(2)
	check_eq([hero.get_move(), second.calls, hero.speed_scale], [first, ["start", "stop"], 0.5])
	hero.move_child(second, 0)
	await ticks(1)
	check_eq(hero.get_move(), second)
	second.enabled = false
	check_eq([hero.get_move(), hero.speed_scale], [null, 2.0])
	await ticks(1)
	first.free()
	check_eq([hero.get_move(), hero.speed_scale], [null, 2.0])


func test_variables_and_held_actions_rewind_and_signals_do_not_repeat():
	world.auto_step = false
	var move = _held("move")
	var starts := record(move.started)
	hero.steer = Vector2.RIGHT
	hero.set_action("move", true)
	var before: PackedByteArray = world.save_state()
	for i in 5:
		world.step()
	var middle: PackedByteArray = world.save_state()
	for i in 5:
		world.step()
	var end := [move.steps, move.trail.duplicate(), move.word, world.state_hash()]
	hero.set_action("move", false)
	for state in [[middle, 5], [before, 10]]:
		world.load_state(state[0])
		check_eq([move.steps, move.is_active()], [10 - state[1], state[1] == 5])
		for i in state[1]:
			world.step()
		check_eq([move.steps, move.trail, move.word, world.state_hash()], end)
	check_eq(starts.size(), 1)


func test_a_replay_plays_a_move_that_reads_the_stick():
	var source := "extends PlatformerMove\nfunc _can_start(): return character.is_action_just_pressed(action)\n"
	source += "func _step(_delta):\n\tcharacter.launch(Vector3(character.steer.x, 1, character.steer.y) * 4)\n\tstop()"
	scripted(source, {action = "leap"}, hero)
	var recorder = add("ReplayRecorder")
	recorder.start()
	for tick in 90:
		hero.steer = Vector2.from_angle(tick * 0.1)
		hero.set_action("leap", tick % 30 == 3)
		await ticks()
	var end: Vector3 = hero.position
	var player = add("ReplayPlayer", {replay = recorder.stop(), paused = true})
	player.play()
	player.seek(90)
	check(end.y > 0.5, "it leapt")
	check_eq([player.first_difference, hero.position], [-1, end])


func test_each_tap_of_an_extra_action_is_seen_by_one_step():
	InputMap.add_action("punch")
	add("JumpInput", {extra_actions = PackedStringArray(["punch"])}, hero)
	var seen := []
	hero.step_started.connect(func(_delta): seen.append(hero.is_action_just_pressed("punch")))
	await ticks(2)
	for taps in range(1, 4):
		input.action("punch", true)
		input.action("punch", false)
		await ticks(3)
		check_eq([seen.count(true), hero.is_action_held("punch")], [taps, false])


func test_a_hang_rides_a_path_platform_and_rewinds_on_it():
	var lift = box(Vector3(1, 3, 0), Vector3(1, 4, 4), PathPlatform.new())
	lift.waypoints = PackedVector3Array([Vector3(1, 6, 8)])
	scripted(HANG, {action = "hang"}, hero)
	hero.teleport(Vector3(0.1, 2, 0))
	hero.set_action("hang", true)
	await ticks(5)
	var seat: Vector3 = hero.position - lift.position
	var saved: PackedByteArray = world.save_state()
	for turn in 2:
		await ticks(90)
		check_gt(lift.position.z, 1.0)
		check_near(hero.position - lift.position, seat, 1e-4)
		world.load_state(saved)


func test_a_variable_that_cannot_be_saved_is_named_once():
	expect_warning("`table`")
	expect_warning("`loose`")
	var move = scripted("extends PlatformerMove\nvar table := {}\nvar loose = [[1]]\nvar kept := 1", {}, hero)
	var saved: PackedByteArray = world.save_state()
	move.kept = 2
	world.save_state()
	world.load_state(saved)
	check_eq(move.kept, 1)


func test_an_error_costs_a_move_its_tick_and_no_more():
	var source := "extends PlatformerMove\nvar steps := 0\nfunc _can_start(): return true\n"
	var move = scripted(source + "func _step(_delta):\n\tsteps += 1\n\tif steps == 2: [].pop_back().fail()", {}, hero)
	expect_error("fail")
	hero.steer = Vector2.RIGHT
	await ticks(30)
	check_eq(move.steps, 30)
	check_gt(hero.position.x, 2.0)


func test_a_move_may_free_or_move_anything_from_inside_the_step():
	var deeds := ["queue_free()", "character.queue_free()", "character.reparent(get_tree().current_scene)"]
	deeds += ["character.get_parent().remove_child(character)", "character.teleport(Vector3.UP)"]
	for deed in deeds + ["PlatformerWorld.of(self).save_state()"]:
		context = deed
		var victim = character(Vector3.RIGHT * 3)
		scripted("extends PlatformerMove\nfunc _can_start(): return true\nfunc _step(_delta): " + deed, {}, victim)
		var tick: int = world.tick
		await ticks(4)
		check_eq(world.tick, tick + 4)
		if is_instance_valid(victim):
			victim.free()


func test_contacts_name_the_body_and_its_shape():
	var wall := box(Vector3(3, 1, 0), Vector3(1, 2, 1))
	add("CollisionShape3D", {shape = SphereShape3D.new(), position = Vector3(0, 0, 3)}, wall)
	box(Vector3(0, 1, -200), Vector3.ONE).name = "Far"
	var ray = hero.cast_ray(Vector3(0, 1, 3), Vector3(9, 1, 3))
	check_eq([ray.body, ray.shape_index], [wall, 1])
	check_near(ray.point, Vector3(2.5, 1, 3), 1e-4)
	check_eq(hero.cast_ray(Vector3.UP, Vector3(0, 1, -300)).body.name, &"Far")
	check_near(hero.cast_motion(Vector3.RIGHT * 9).distance, 2.15, 1e-4)
	check_eq([hero.fits(Vector3.ZERO, 3.0), hero.fits(Vector3(3, 0, 0), 1.0)], [true, false])
	var bumps := record(hero.bumped)
	hero.steer = Vector2.RIGHT
	await ticks(60)
	check_eq(bumps.map(func(bump): return bump[0].body), [wall])
	check_eq(hero.get_contacts().map(func(it): return it.normal.round()), [Vector3.UP, Vector3.LEFT])
	check_eq(hero.get_floor_contact().body, hero.get_floor_body())


func test_bad_values_are_refused():
	for fault in ["speed_scale", "velocity", "height", "cast_ray"]:
		expect_error(fault)
	hero.speed_scale = NAN
	hero.launch(Vector3.INF)
	hero.bounce(NAN)
	check_eq(hero.cast_ray(Vector3.ZERO, Vector3.INF), null)
	await ticks(2)
	check_eq([hero.speed_scale, hero.velocity], [1.0, Vector3.ZERO])


func test_the_overlay_says_why_each_move_did_not_start():
	var overlay = add("PlatformerDebugOverlay", {character = hero})
	var moves := ["Shy", "Busy", "Late", "Off"].map(_held)
	moves[3].enabled = false
	hero.set_action("Busy", true)
	await seconds(0.5)
	for line in ["Shy: _can_start() said no", "Busy: active for", "Late: not asked while Busy", "Off: not enabled"]:
		check(line in overlay.get_report(), line + " in " + overlay.get_report())
