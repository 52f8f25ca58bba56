extends "game_case.gd"
## Each scene of the gallery, opened alone and played by keyboard as its caption says.

var scene: Node
var hero: PlatformerCharacter


func test_every_scene_has_a_test_and_opens_from_the_menu():
	var game := open_game()
	game.screen.get_node("%Gallery").pressed.emit()
	await frames(2)
	var gallery: Gallery = game.screen
	check_gt(Gallery.scene_names().size(), 20)
	for scene_name in Gallery.scene_names():
		context = scene_name
		check(has_method("test_" + scene_name), "it has a test")
		gallery.get_node("%List/" + scene_name).pressed.emit()
		await frames(3)
		check(gallery.scene.get_node("Stage").caption != "", "it has a caption")
		await press(KEY_ESCAPE)
	await press(KEY_ESCAPE)
	check(game.screen is Menu, "back at the menu")


func test_side_scroller():
	await _open("side_scroller", [KEY_D, KEY_W])
	await _jump_at(1.5)
	await _stands_at(1.0)
	check_eq(hero.position.z, 0.0)


func test_platforms():
	await _open("platforms", [])
	hero.teleport(Vector3(-3, 0, 0))
	await _jump()
	await _stands_at(1.3)
	hero.teleport(scene.get_node("Lift").position + Vector3.UP * 0.3)
	await _stands_at(0.3)
	await _stands_at(3.3)


func test_wall_jump():
	await _open("wall_jump", [KEY_D, KEY_SPACE])
	for push in [[KEY_D, KEY_A], [KEY_A, KEY_D], [KEY_D, KEY_A], [KEY_A, KEY_D]]:
		if await until(func(): return hero.is_on_wall() and hero.velocity.y < 1.0 or hero.position.x > 2.0):
			if hero.position.x < 2.0:
				await _jump()
				input.key(push[0], false)
				input.key(push[1])
	await _stands_at(6.0)


func test_first_person():
	await _open("first_person", [KEY_W])
	await _stands_at(0.8)
	await ticks(20)
	check_near(scene.get_node("Camera").position, hero.position + Vector3.UP * 1.6, 0.15)


func test_action_clip():
	await _open("action_clip", [KEY_D, KEY_E])
	var skeleton: Skeleton3D = hero.find_children("*", "Skeleton3D")[0]
	var place := func(bone): return skeleton.get_bone_global_pose(skeleton.find_bone(bone)).origin
	var span := func(): return place.call("LeftHand").distance_to(place.call("RightHand"))
	await seconds(0.5)
	check_eq(hero.get_pose(), &"run")
	check_gt(span.call(), 0.9, "its arms are out")
	input.key(KEY_E, false)
	await seconds(0.5)
	check_lt(span.call(), 0.9)


func test_ledge_grab():
	await _open("ledge_grab", [KEY_D, KEY_SPACE])
	await _poses(&"hang")
	await _jump()
	await _stands_at(2.9)


func test_ladder():
	await _open("ladder", [KEY_W])
	await _poses(&"climb")
	await _stands_at(4.0)


func test_crouch():
	await _open("crouch", [KEY_D, KEY_C])
	await _poses(&"crawl")
	await _passes(6.0)


func test_slide():
	await _open("slide", [KEY_D])
	await _passes(-9.5)
	input.key(KEY_C)
	await _poses(&"slide")
	check(await until(func(): return hero.velocity.x > 7.0), "it gains speed")


func test_sprint():
	await _open("sprint", [KEY_D, KEY_SHIFT])
	await _jump_at(0.0)
	await _stands_at(2.0)
	check_gt(hero.position.x, 5.0)


func test_swim():
	await _open("swim", [KEY_D])
	await _poses(&"swim")
	await _jump_at(9.5)
	await _stands_at(4.0)


func test_glide():
	await _open("glide", [KEY_D, KEY_SPACE])
	await seconds(0.45)
	await _jump()
	await _poses(&"glide")
	await _stands_at(3.0)


func test_ground_pound():
	await _open("ground_pound", [KEY_SPACE])
	await seconds(0.3)
	input.key(KEY_C)
	await _stands_at(0.0)


func test_spring():
	await _open("spring", [KEY_D])
	await _stands_at(4.0)


func test_ice_and_wind():
	await _open("ice_and_wind", [KEY_D])
	await _passes(3.0)
	input.key(KEY_D, false)
	await _passes(5.0)
	hero.teleport(Vector3(14, 0, 0))
	check(await until(func(): return hero.position.x < 11.0), "the wind carries it back")


func test_wall_run():
	await _open("wall_run", [KEY_W, KEY_D, KEY_SPACE])
	check(await until(func(): return hero.get_move() != null), "it starts")
	await seconds(0.9)
	check(hero.position.y > 1.0 and hero.position.z < -7.0, "it is at %s" % hero.position)


func test_rail_grind():
	await _open("rail_grind", [KEY_W])
	await _poses(&"grind")
	check_eq(hero.get_node("PlatformerAnimator").get_clip_name(&"grind"), &"grind")
	await _passes(3.9)
	await _stands_at(0.0)
	check_lt(hero.position.z, -9.0)


func test_rope_swing():
	await _open("rope_swing", [KEY_D])
	await _jump_at(0.0)
	await _poses(&"swing")
	await _jump_at(4.8)
	await _stands_at(2.0)


func test_enemy():
	await _open("enemy", [KEY_D])
	check(await until(func(): return hero.velocity.x < -3.0), "it is knocked back")
	input.key(KEY_D, false)
	for stomp in 2:
		hero.teleport(scene.get_node("Enemy").position + Vector3.UP * 1.2)
		await seconds(0.3)
	check(not scene.has_node("Enemy"), "it dies")


func test_spawn():
	await _open("spawn", [KEY_D])
	await _passes(3.0)
	check_eq(_coins(), 3)
	await _passes(8.0)
	check_eq(_coins(), 0)


func test_save_game():
	for visit in 2:
		await _open("save_game", [])
		scene.get_node("World").path = folder.get_current_dir().path_join("gallery.fhstate")
		if visit == 0:
			hero.teleport(Vector3(4, 0, 0))
			await ticks(3)
		scene.get_node("Buttons/Load" if visit else "Buttons/Save").pressed.emit()
		check_eq([_coins(), hero.position.x], [3, 4.0])
		scene.free()


func test_rewind():
	await _open("rewind", [KEY_D])
	await _passes(5.5)
	check_eq(_coins(), 0)
	input.key(KEY_D, false)
	input.key(KEY_R)
	check(await until(func(): return hero.position.x == 0.0), "it goes back")
	check_eq(_coins(), 2)
	check_near(scene.get_node("Crate").position.x, 5.0, 0.01)


func test_ghost():
	await _open("ghost", [KEY_D])
	await _passes(9.0)
	check(await until(func(): return hero.position.x < 1.0), "it starts again")
	input.key(KEY_D, false)
	check(await until(func(): return scene.get_node("Ghost").position.x > 9.0), "the ghost runs")


func test_two_players():
	await _open("two_players", [KEY_A])
	input.pad_axis(JOY_AXIS_LEFT_X, 1.0)
	await seconds(2.5)
	var second: Node3D = scene.get_node("Player2")
	check(hero.position.x < -12.0 and second.position.x > 12.0, "they part")
	check([hero.position, second.position].all(scene.get_node("Camera").is_position_in_frustum), "both are seen")


func test_lock_on():
	await _open("lock_on", [KEY_D])
	for turn in 4:
		await seconds(0.6)
		check(scene.get_node("Camera").is_position_in_frustum(scene.get_node("Statue").position), "it is seen")
	check_gt(hero.position.length(), 5.0)


func test_lane():
	await _open("lane", [KEY_D])
	check(await until(func(): return hero.position.z < -5.9), "it gets round the back")
	check_near(hero.position.slide(Vector3.UP).length(), 6.0, 0.05)


func test_planet():
	await _open("planet", [KEY_W])
	check(await until(func(): return _coins() == 0), "it takes the coins all round")


func test_ceiling():
	await _open("ceiling", [KEY_D])
	await _stands_at(6.0)
	await _stands_at(0.0)
	check_gt(hero.position.x, 10.0)


func test_props():
	await _open("props", [KEY_D])
	check(await until(func(): return scene.get_node("Crate1").position.x > 5.0), "it pushes the crate")
	input.key(KEY_D, false)
	hero.teleport(Vector3(-8, 1, 0))
	check(await until(func(): return scene.get_node("Seesaw").rotation.z > 0.1), "it tips the seesaw")


func test_route():
	await _open("route", [])
	while scene.get_node("Npc/Reach").is_baking():
		OS.delay_msec(20)
		await frames()
	hero = scene.get_node("Npc")
	await _stands_at(2.0)


func test_room():
	await _open("room", [])
	scene.get_node("Room").port = 0
	scene.get_node("Buttons/Host").pressed.emit()
	await ticks(5)
	hero = scene.get_node("Room").get_local_player()
	input.key(KEY_D)
	await _passes(3.0)


func _open(scene_name: String, held: Array):
	scene = add(load(Gallery.FOLDER + scene_name + ".tscn").instantiate())
	hero = scene.get_node_or_null("Player")
	await ticks(10)
	for code in held:
		input.key(code)
	await ticks(2)


func _jump():
	input.key(KEY_SPACE, false)
	await ticks()
	input.key(KEY_SPACE)
	await ticks(3)


func _jump_at(x: float):
	await _passes(x)
	await _jump()


func _passes(x: float):
	check(await until(func(): return hero.position.x > x), "it passes x = %s, and is at %s" % [x, hero.position])


func _poses(pose: StringName):
	check(await until(func(): return hero.get_pose() == pose), "%s, and not %s" % [pose, hero.get_pose()])


func _stands_at(height: float):
	var is_there := func(): return hero.is_on_floor() and absf(hero.position.y - height) < 0.1
	check(await until(is_there), "it stands at y = %s, and is at %s" % [height, hero.position])


func _coins() -> int:
	return get_tree().get_node_count_in_group(&"coins")
