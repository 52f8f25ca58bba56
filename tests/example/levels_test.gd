extends "game_case.gd"
## The levels and their pieces.


func test_the_autopilot_finishes_the_meadow():
	await _check_finish("meadow")


func test_the_autopilot_finishes_the_ridge():
	await _check_finish("ridge")


func test_a_coin_counts_once_and_comes_back_on_a_rewind():
	var level := open_level("meadow")
	await ticks(2)
	var before := level.world.save_state()
	var place: Vector3 = level.get_node("Coins/Coin1").global_position
	level.player.teleport(place)
	add(load(level.player.scene_file_path).instantiate(), {"position": place}, level)
	await ticks(5)
	check_eq([level.coins_taken(), level.find_children("*", "Burst", true, false).size()], [1, 1], "for two players")
	level.world.load_state(before)
	check_eq([level.coins_taken(), level.get_node("Coins/Coin1").global_position], [0, place])


func test_a_fall_returns_to_the_last_checkpoint():
	for place in [["meadow", Vector3(-5, 0, -8)], ["ridge", Vector3(45, 0, 0)]]:
		context = place[0]
		var level := open_level(place[0])
		var flag: Node3D = level.get_node("Pieces/Checkpoint1")
		var falls := record(level.player.fell_out)
		level.player.teleport(flag.global_position)
		await ticks(2)
		level.player.teleport(place[1])
		check(await until(func(): return falls.size() == 1), "it falls out")
		check_lt(level.player.global_position.distance_to(flag.global_position), 0.05)
		level.free()


func test_a_spring_and_a_slime_launch_to_their_heights():
	var level := open_level("ridge")
	for path in ["Pieces/Spring1", "Pieces/Slime1/Crown"]:
		context = path
		var piece: Piece = level.get_node(path)
		level.player.teleport(piece.global_position + Vector3.UP * 1.5)
		check(await until(func(): return piece.triggered_at > 0, 60), "it goes off")
		var start := level.player.position.y
		await ticks()
		await until(func(): return level.player.velocity.y <= 0.0)
		check_near(level.player.position.y - start, piece.get("height"), 0.1)


func test_a_falling_platform_holds_falls_and_returns():
	var level := open_level("ridge")
	var platform: Piece = level.get_node("Platforms/FallingPlatform2")
	var body: Node3D = platform.get_node("Body")
	level.player.teleport(platform.global_position)
	await seconds(0.6)
	check_near(level.player.position.y, platform.global_position.y, 0.02, "it holds")
	await seconds(0.8)
	check_lt(level.player.position.y, platform.global_position.y - 2.0, "it falls")
	await seconds(2.0)
	check_eq(body.position, Vector3.ZERO, "it returns")


func test_the_pieces_rewind():
	var level := open_level("ridge")
	level.world.auto_step = false
	for path in ["Platforms/FallingPlatform1", "Pieces/Spring1", "Pieces/Slime1/Crown", "Pieces/Checkpoint2", "Goal"]:
		context = path
		var piece: Piece = level.get_node(path)
		var effects := record(piece.triggered)
		level.player.teleport(piece.global_position + Vector3.UP * 1.3)
		var states := []
		var hashes := []
		for tick in 240:
			states.append(level.world.save_state())
			level.world.step()
			hashes.append(level.world.state_hash())
		var count := effects.size()
		check_gt(count, 0, "it goes off")
		for tick in range(0, 233):
			level.world.load_state(states[tick])
			for again in 8:
				level.world.step()
			if not check_eq(level.world.state_hash(), hashes[tick + 7], "from tick %d" % tick):
				break
		check_eq(effects.size(), count, "no effect fires twice")


func test_the_bridge_blends_to_its_own_camera_and_back():
	var level := open_level("meadow")
	await frames(2)
	var bridge: Camera3D = level.get_node("BridgeCamera")
	level.player.teleport(Vector3(-6, 5.2, -21))
	check(await until(func(): return bridge.current, 30), "it takes over")
	level.player.teleport(Vector3(0, 0, 20))
	check(await until(func(): return level.views[0].current, 30), "it hands back")


func _check_finish(level_name: String):
	var level := open_level(level_name)
	var falls := record(level.player.fell_out)
	check(await fly(level), "it reaches the goal, and is at %s" % level.player.position)
	check_eq(falls.size(), 0, "falls")
	check_gt(level.coins_taken(), level.coin_count / 2.0, "coins")
	var time := level.seconds()
	await seconds(1.0)
	check_eq(level.seconds(), time, "the clock has stopped")
