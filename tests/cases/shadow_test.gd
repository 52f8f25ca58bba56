extends "../support/case.gd"

const BOTH_ENGINES := true


func test_it_lies_on_what_is_below_through_a_jump_and_shrinks_with_height():
	ramp(Vector3(-5, 0, 0), 30.0, 20.0)
	var hero = character(Vector3(0, 3.2, 0))
	var shadow = add("PlatformerShadow", {}, hero)
	var normal := Vector3.UP.rotated(Vector3.BACK, PI / 6)
	await ticks(40)
	hero.jump()
	for frame in 60:
		await frames()
		check_near((shadow.position - Vector3(-5, 0, 0)).dot(normal), 0.01, 0.015)
		check_near(shadow.position.x, hero.position.x, 0.01)
		check_near(shadow.basis.y.normalized(), normal, 0.001)
		if frame == 20:
			check_between(shadow.scale.x, 0.45, 0.499)
	check(shadow.is_drawn() and shadow.get_base().is_valid())


func test_it_is_gone_over_a_pit_and_finds_a_floor_that_is_added_far_below():
	var holder = add("Node3D", {"position": Vector3(40, 15, 0), "rotation": Vector3(1, 2, 3)})
	var shadow = add("PlatformerShadow", {}, holder)
	await ticks(2)
	check(not shadow.is_drawn())
	var below := ground(0.0, 200.0)
	await ticks(3)
	check_near(shadow.position, Vector3(40, 0.01, 0), 0.001)
	below.free()
	await ticks(2)
	check(not shadow.is_drawn() and not shadow.get_base().is_valid())


func test_it_passes_its_own_body_and_layers_that_its_parent_does_not_meet():
	ground().collision_layer = 4
	box(Vector3(0, 1, 0), Vector3.ONE)
	var crate := box(Vector3(0, 4, 0), Vector3.ONE)
	crate.collision_layer = 4
	crate.collision_mask = 4
	var shadow = add("PlatformerShadow", {}, crate)
	await ticks(3)
	check_near(shadow.position.y, 0.01, 0.001)
	shadow.collision_mask = 1
	await ticks(2)
	check_near(shadow.position.y, 1.51, 0.001)


func test_it_keeps_to_the_feet_on_a_lift_between_ticks():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 11
	var lift := box(Vector3(0, -0.5, 0), Vector3(4, 1, 4), AnimatableBody3D.new())
	var hero = character()
	var shadow = add("PlatformerShadow", {}, hero)
	await ticks(3)
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(lift, "position:y", 6.0, 3.0)
	for frame in 60:
		await frames()
		check_near(shadow.position, hero.get_global_transform_interpolated().origin + Vector3.UP * 0.01, 0.001)
	check_gt(hero.position.y, 1.0)


func test_the_ready_made_players_have_one():
	ground()
	for scene in ["player", "adventurer"]:
		var hero = add(load("res://addons/foothold/%s.tscn" % scene).instantiate())
		await ticks(3)
		check(hero.get_node("PlatformerShadow").is_drawn(), scene)
		hero.free()
