extends "../support/case.gd"
## The ready moves as classes and nodes. Their rules are tested in Rust.

const ADVENTURER := "res://addons/foothold/adventurer.tscn"
const DEFAULTS := {
	Swim = [&"crouch", &"swim"],
	Climb = [&"", &"climb"],
	LedgeGrab = [&"", &"hang"],
	GroundPound = [&"crouch", &"pound"],
	Glide = [&"jump", &"glide"],
	Slide = [&"crouch", &"slide"],
	Crouch = [&"crouch", &"crouch"],
	Sprint = [&"sprint", &""],
}
const TIRING_GLIDE := """extends PlatformerGlide
@export var calls := []
var stamina := 30
func _can_start():
	return stamina > 0
func _start():
	calls.append("start")
func _step(_delta):
	stamina -= 1
	if stamina == 0:
		stop()
func _stop():
	calls.append("stop")
"""
const WAVE := """extends PlatformerMove
func _can_start():
	return character.is_action_held(action)
func _step(_delta):
	if not character.is_action_held(action):
		stop()
"""

var world
var hero


func before_each():
	ground()
	world = add("PlatformerWorld")
	hero = character()
	await ticks(2)


func test_each_is_a_move_with_defaults_of_its_own():
	var adventurer = add(load(ADVENTURER).instantiate(), {position = Vector3.RIGHT * 5})
	var classes: Array = adventurer.find_children("*", "PlatformerMove").map(func(it): return it.get_class())
	check_eq(classes, DEFAULTS.keys().map(func(it): return "Platformer" + it))
	for title: String in DEFAULTS:
		var type := "Platformer" + title
		check_eq(ClassDB.get_parent_class(type), &"PlatformerMove", type)
		var defaults := ["action", "pose"].map(func(it): return ClassDB.class_get_property_default_value(type, it))
		check_eq(defaults, DEFAULTS[title], type)
		check_eq(ClassDB.class_has_signal(type, "pounded"), title == "GroundPound", type)


func test_settings_survive_copying_saving_and_loading_on_a_thread():
	var slide := PlatformerSlide.new()
	slide.friction = 1.5
	slide.action = &""
	var packed := PackedScene.new()
	packed.pack(slide)
	check_eq(packed.get_state().get_node_property_count(0), 2, "only what differs is saved")
	var threads := range(4).map(func(_i): return Thread.new())
	for thread: Thread in threads:
		thread.start(func(): return packed.instantiate())
	for copy: PlatformerSlide in [slide.duplicate(), slide] + threads.map(func(it): return it.wait_to_finish()):
		check_eq([copy.friction, copy.height, copy.action, copy.pose], [1.5, 0.9, &"", &"slide"])
		copy.free()


func test_a_bad_setting_is_clamped_or_ignored():
	var glide = add("PlatformerGlide", {}, hero)
	for value in [-1.0, NAN]:
		expect_error("fall_speed")
		glide.fall_speed = value
		check_eq(glide.fall_speed, 0.0)


func test_a_setting_and_an_action_change_while_it_runs():
	var glide = add("PlatformerGlide", {}, hero)
	glide.action = &"float"
	hero.teleport(Vector3.UP * 30)
	await ticks(20)
	hero.set_action(&"float", true)
	for speed in [2.0, 0.5]:
		glide.fall_speed = speed
		await ticks(30)
		check_near(hero.velocity.y, -speed, 0.01)
	glide.enabled = false
	await ticks(30)
	check_lt(hero.velocity.y, -4.0)


func test_a_script_adds_a_condition_hooks_and_saved_variables():
	var glide = scripted(TIRING_GLIDE, {}, hero)
	world.auto_step = false
	hero.teleport(Vector3.UP * 30)
	_step(30)
	hero.set_action(&"jump", true)
	_step(10)
	check_eq([glide.calls, glide.stamina, hero.get_pose()], [["start"], 20, &"glide"])
	var state = world.save_state()
	_step(25)
	check_eq([glide.calls, hero.get_move()], [["start", "stop"], null])
	hero.set_action(&"jump", false)
	_step(1)
	hero.set_action(&"jump", true)
	_step(2)
	check_eq(hero.get_move(), null, "it has no stamina left")
	world.load_state(state)
	_step(5)
	check_eq([glide.stamina, hero.get_move()], [15, glide])
	check_near(hero.velocity.y, -2.0, 0.01)


func test_a_script_that_is_attached_later_is_called():
	var sprint = add("PlatformerSprint", {}, hero)
	var script := GDScript.new()
	script.source_code = "extends PlatformerSprint\nfunc _can_start():\n\treturn false\n"
	script.reload()
	sprint.set_script(script)
	hero.set_action(&"sprint", true)
	await ticks(2)
	check_eq(hero.get_move(), null)
	sprint.set_script(null)
	await ticks(2)
	check_eq(hero.get_move(), sprint)


func test_scripted_and_ready_moves_keep_the_order_of_the_tree():
	var crouch = add("PlatformerCrouch", {}, hero)
	var wave = scripted(WAVE, {action = "wave"}, hero)
	var sprint = add("PlatformerSprint", {}, hero)
	for turn in [["sprint", sprint], ["wave", wave], ["crouch", crouch]]:
		hero.set_action(turn[0], true)
		await ticks(2)
		check_eq(hero.get_move(), turn[1], turn[0])
	hero.move_child(wave, 0)
	await ticks(2)
	check_eq([hero.get_move(), hero.get_current_height()], [wave, 1.8])


func test_an_idle_script_among_them_changes_no_step():
	box(Vector3(5, 1.3, 0), Vector3(4, 2.6, 30))
	box(Vector3(-6, 1.25, 0), Vector3(4, 2.5, 30), PlatformerWater.new())
	for title: String in DEFAULTS:
		add("Platformer" + title, {}, hero)
	world.auto_step = false
	var start = world.save_state()
	var traces := [[], []]
	for trace in traces:
		world.load_state(start)
		for tick in 600:
			hero.steer = Vector2.from_angle((tick / 150) * 3.0)
			hero.set_action(&"jump", tick % 90 > 20 and tick % 90 != 60)
			hero.set_action(&"crouch", tick % 200 > 165)
			world.step()
			trace.append([hero.position, hero.get_pose()])
		hero.move_child(scripted(WAVE, {action = "wave"}, hero), 3)
	check(traces[0] == traces[1])
	for pose in [&"hang", &"swim"]:
		check(traces[0].any(func(it): return it[1] == pose), pose)


func test_a_replay_plays_moves_and_zones():
	box(Vector3(4, 0.1, 0), Vector3(1, 0.2, 4), PlatformerSpring.new())
	for title: String in DEFAULTS:
		add("Platformer" + title, {}, hero)
	var poses := record(hero.pose_changed)
	var recorder = add("ReplayRecorder")
	recorder.start()
	hero.steer = Vector2.RIGHT
	for tick in 240:
		hero.set_action(&"jump", tick > 100)
		hero.set_action(&"crouch", tick > 150)
		await ticks()
	var end: Vector3 = hero.position
	var playback = add("ReplayPlayer", {replay = recorder.stop(), paused = true})
	playback.play()
	for tick in [240, 120, 240]:
		playback.seek(tick)
	check([&"glide"] in poses and [&"pound"] in poses, str(poses))
	check_eq([playback.first_difference, hero.position], [-1, end])


func test_a_pound_is_told_once_with_its_floor():
	var roof := box(Vector3(0, 1, 0), Vector3(2, 2, 2))
	var pounds := record(add("PlatformerGroundPound", {}, hero).pounded)
	world.auto_step = false
	hero.teleport(Vector3.UP * 6)
	_step(2)
	var state = world.save_state()
	for turn in 2:
		world.load_state(state)
		hero.set_action(&"crouch", true)
		_step(40)
	if check_eq(pounds.size(), 1):
		check_eq(pounds[0][0].body, roof)
		check_near(pounds[0][0].point, Vector3.UP * 2, 0.01)


func test_crouch_and_sprint_are_bound_once_a_move_uses_them():
	add("JumpInput", {}, hero)
	await ticks(2)
	check(not InputMap.has_action("crouch") and not InputMap.has_action("sprint"))
	var crouch = add("PlatformerCrouch", {}, hero)
	var sprint = add("PlatformerSprint", {}, hero)
	await ticks(2)
	for turn in [
		[input.key, KEY_C, crouch],
		[input.key, KEY_CTRL, crouch],
		[input.pad_button, JOY_BUTTON_B, crouch],
		[input.key, KEY_SHIFT, sprint],
		[input.pad_button, JOY_BUTTON_LEFT_STICK, sprint],
	]:
		for is_held in [true, false]:
			turn[0].call(turn[1], is_held)
			await ticks(3)
			check_eq(hero.get_move(), turn[2] if is_held else null, str(turn[1]))


func test_a_script_has_the_limits_that_the_ready_moves_use():
	var move = scripted(WAVE, {action = "wave"}, hero)
	check(hero.can_jump() and not hero.is_launched())
	check(hero.is_walkable(Vector3(1, 2, 0)) and not hero.is_walkable(Vector3(2, 1, 0)))
	hero.set_action(&"wave", true)
	hero.launch(Vector3.UP * 8)
	await ticks(20)
	check(hero.is_launched() and not hero.can_jump())
	hero.height_limit = 1.0
	hero.fall_speed_limit = 1.0
	hero.coasting = true
	hero.velocity.x = 3.0
	expect_error("height_limit")
	hero.height_limit = NAN
	await ticks(60)
	check_near(hero.velocity, Vector3(3, -1, 0), 0.01)
	check_eq(hero.get_current_height(), 1.0)
	move.enabled = false
	check_eq([hero.height_limit, hero.fall_speed_limit, hero.coasting], [INF, INF, false])


func test_a_full_bounce_is_not_cut():
	hero.movement.release_gravity_scale = 4.0
	for in_full in [false, true]:
		hero.bounce(2.0, in_full)
		await ticks(2)
		await until(func(): return hero.velocity.y <= 0.0)
		check_eq(hero.position.y > 1.95, in_full)
		await until(hero.is_on_floor)


func test_the_adventurer_keeps_its_hands_on_the_ledge_that_it_climbs():
	box(Vector3(5, 1.5, -4), Vector3(3, 3, 4))
	var adventurer = add(load(ADVENTURER).instantiate(), {position = Vector3(5, 0, -1)})
	var skeleton: Skeleton3D = adventurer.find_child("Skeleton3D")
	await ticks(5)
	input.key(KEY_W, true)
	input.key(KEY_SPACE, true)
	check(await until(func(): return adventurer.get_pose() == &"hang", 120), "it hangs")
	input.release_all()
	await ticks(30)
	input.key(KEY_SPACE, true)
	for frame in 14:
		await frames()
		var hand := skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone("RightHand")).origin
		check_near(Vector2(hand.y, hand.z), Vector2(3, -2), 0.2, "in frame %d" % frame)
	check(await until(adventurer.is_on_floor, 30) and adventurer.position.y > 2.99, "it gets on")


func _step(count: int) -> void:
	for i in count:
		world.step()
