extends "../support/case.gd"
## The helpers that other tests rely on.

const BOTH_ENGINES := true


class Counter:
	extends Node
	var ticks := 0
	var frames := 0

	func _physics_process(_delta):
		ticks += 1

	func _process(_delta):
		frames += 1


func test_waits_count_exactly_at_any_tick_rate():
	var counter = add(Counter.new())
	for rate in [60, 20, 180]:
		context = "%d Hz" % rate
		Engine.physics_ticks_per_second = rate
		counter.ticks = 0
		await ticks(7)
		check_eq(counter.ticks, 7)
		counter.frames = 0
		await frames(2)
		check_eq(counter.frames, 2)


func test_the_physics_engine_is_the_one_asked_for():
	var state := get_world_3d().direct_space_state.get_class()
	check_eq(state.begins_with("Jolt"), not OS.has_feature("godot_physics"), state)


func test_level_pieces_are_where_they_say():
	ground(1.0)
	ramp(Vector3(2, 1, 0), 45.0)
	await ticks(2)
	for point in [Vector3(0, 1, 0), Vector3(5, 4, 0)]:
		var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP * 9, point + Vector3.DOWN)
		check_near(get_world_3d().direct_space_state.intersect_ray(ray).position, point)


func test_input_arrives_at_once_and_is_released():
	input.key(KEY_SPACE)
	input.pad_axis(JOY_AXIS_LEFT_X, 1.0)
	check(Input.is_action_pressed("ui_accept") and Input.is_action_pressed("ui_right"))
	input.release_all()
	check(not Input.is_anything_pressed())


func test_signals_are_recorded_with_their_arguments():
	var added := record(child_entered_tree)
	var node = add("Node")
	check_eq(added, [[node]])


func test_expected_messages_pass():
	expect_error("broken")
	expect_warning("odd")
	push_error("it is broken")
	push_warning("it is odd")
