extends "../net/room_case.gd"


func test_players_join_late_drive_only_their_own_characters_and_leave():
	var joins := record(server.player_joined)
	var leaves := record(server.player_left)
	check_eq(server.host(0), OK)
	var ann := await _client()
	var bob := await _client()
	await _soon(func(): return [server, ann, bob].all(func(room): return room.get_players().size() == 3))
	var ann_id := ann.multiplayer.get_unique_id()
	check_eq(joins.map(func(join): return join[0]), [1, ann_id, bob.multiplayer.get_unique_id()])
	check_eq(bob.get_peer_of(bob.get_player(ann_id)), ann_id)
	check(server.is_server() and not ann.is_server())
	for player in ann.get_players():
		var is_local := player == ann.get_local_player()
		check_eq([player.get_node("JumpInput").enabled, player.get_node("Camera").current], [is_local, is_local])

	var jumps := [server, ann, bob].map(func(room): return record(room.get_player(ann_id).jumped))
	ann.get_player(1).steer = Vector2.LEFT
	ann.get_local_player().steer = Vector2.DOWN
	ann.get_local_player().jump()
	await ticks(1)
	check_eq(jumps[1].size(), 1, "the jump starts at once")
	await ticks(30)
	ann.get_local_player().steer = Vector2.ZERO
	await ticks(120)
	check_eq(jumps.map(func(seen): return seen.size()), [1, 1, 1])
	check_gt(server.get_player(ann_id).position.z, 2.0)
	check_near(server.get_local_player().position.x, 0.0)
	for room in [ann, bob]:
		for player in server.get_players():
			check_near(room.get_player(server.get_peer_of(player)).position, player.position, 1e-4)

	ann.leave()
	check(not ann.is_open() and ann.get_players().is_empty())
	await _soon(func(): return bob.get_players().size() == 2)
	check_eq(leaves.map(func(leave): return leave[0]), [ann_id])


func test_a_pickup_is_predicted_and_reaches_everyone():
	server.host_plays = false
	server.host(0)
	var ann := await _client()
	await ticks(60)
	var corrections := ann.get_correction_count()
	ann.get_local_player().steer = Vector2.RIGHT
	await _soon(func(): return not ann.get_parent().coin.visible)
	check(server.get_parent().coin.visible, "the client is ahead")
	await ticks(120)
	check_eq(ann.get_correction_count(), corrections, "the coin and the spring were guessed right")
	check(not (await _client()).get_parent().coin.visible, "a late player sees it gone")


func test_the_servers_npcs_are_drawn_and_a_clients_own_are_not_rewound():
	var ann := _machine()
	var guards := [server, ann].map(func(room): return _npc(room, 0))
	var pet := _npc(ann, 1)
	server.host(0)
	ann.join(LOOPBACK, server.get_port())
	await _soon(ann.get_local_player)
	await ticks(60)
	guards[0].steer = Vector2.LEFT
	guards[1].steer = Vector2.RIGHT
	pet.steer = Vector2.LEFT
	for tick in 60:
		server.get_parent().store(1, tick)
		await ticks(1)
	guards[0].steer = Vector2.ZERO
	check_gt(ann.get_correction_count(), 10)
	check_near(pet.position.x, -9.8, 0.3, "a second of running")
	await ticks(60)
	check_lt(guards[0].position.x, -9.0)
	check_near(guards[1].position, guards[0].position, 1e-4)


func test_a_correction_glides_and_repeats_no_signal():
	server.host(0)
	var ann := await _client()
	var own := ann.get_local_player()
	var jumps := record(own.jumped)
	await ticks(30)
	own.jump()
	server.get_player(ann.get_peer_of(own)).position.z += 1.0
	for i in 90:
		var before := own.position.z
		await ticks(1)
		check_lt(absf(own.position.z - before), 0.3)
	check_near(own.position.z, 1.0)
	check_eq(jumps.size(), 1)


func test_it_runs_on_a_peer_of_the_games_own_and_through_a_pause():
	var peers := [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip(LOOPBACK)
	peers[0].create_server(0)
	peers[1].create_client(LOOPBACK, peers[0].host.get_local_port())
	var ann := _machine()
	server.multiplayer.multiplayer_peer = peers[0]
	ann.multiplayer.multiplayer_peer = peers[1]
	await _soon(func(): return ann.get_players().size() == 2)
	get_tree().paused = true
	server.get_local_player().steer = Vector2.UP
	await _soon(func(): return ann.get_player(1).position.z < -2.0)
	ann.free()
	server.free()
	check_eq(peers[1].get_connection_status(), MultiplayerPeer.CONNECTION_CONNECTED, "the peer is still the game's")
	for peer in peers:
		peer.close()


func test_a_client_is_told_why_the_room_closed():
	server.max_players = 2
	server.host(0)
	var ann := await _client()
	var bob := _machine()
	var reasons := [record(ann.closed), record(bob.closed)]
	bob.join(LOOPBACK, server.get_port())
	await _soon(func(): return not bob.is_open())
	server.leave()
	await _soon(func(): return not ann.is_open())
	check_eq(reasons, [[["The connection was closed."]], [["The room is full."]]])
	var tick: int = ann.get_parent().world.tick
	await ticks(5)
	check_eq(ann.get_parent().world.tick, tick + 5, "the world steps by itself again")


func test_a_peer_in_another_level_is_refused_and_both_are_told():
	server.host(0)
	var ann := _machine()
	ann.level_name = "cave"
	var told := [record(ann.closed), record(server.peer_refused)]
	ann.join(LOOPBACK, server.get_port())
	await _soon(func(): return not ann.is_open())
	check("different levels" in told[0][0][0] and "different levels" in told[1][0][1], str(told))
	check_eq(server.get_players().size(), 1)


func test_ready_moves_and_a_spring_are_predicted_and_seen_by_the_host():
	var ann := _machine()
	for room in [server, ann]:
		room.player_scene = preload("res://addons/foothold/adventurer.tscn")
		var spring = add("PlatformerSpring", {position = Vector3(0, 0, 6)}, room.get_parent())
		add("CollisionShape3D", {shape = BoxShape3D.new()}, spring).shape.size = Vector3(20, 0.2, 1)
	server.host(0)
	ann.join(LOOPBACK, server.get_port())
	await _soon(ann.get_local_player)
	await ticks(90)
	var own := ann.get_local_player()
	var before := ann.get_correction_count()
	var poses := record(server.get_player(ann.get_peer_of(own)).pose_changed)
	own.steer = Vector2.DOWN
	await ticks(20)
	for tick in 240:
		own.set_action("crouch", own.position.y < 0.1 or own.position.y > 3.0)
		await ticks()
	check([&"slide"] in poses and [&"pound"] in poses, str(poses))
	check_eq(ann.get_correction_count(), before)


func test_it_runs_on_at_a_time_scale_of_zero():
	server.host(0)
	var ann := await _client()
	Engine.time_scale = 0.0
	server.get_local_player().steer = Vector2.UP
	await _soon(func(): return ann.get_player(1).position.z < -2.0)


func test_joining_a_port_that_never_answers_gives_up():
	var deaf := PacketPeerUDP.new()
	deaf.bind(0, LOOPBACK)
	var reasons := record(server.closed)
	server.join(LOOPBACK, deaf.get_local_port())
	await seconds(10.1)
	check_eq(reasons, [["The server could not be reached."]])


func test_bad_messages_are_dropped_and_counted():
	server.host(0)
	var ann := await _client()
	var oversized := PackedByteArray()
	oversized.resize(1201)
	for message in ["text", 7, PackedByteArray([0]), "FHMS and then nothing".to_utf8_buffer(), oversized]:
		ann.get_viewport().get_node("_FootholdRoom").rpc_id(1, "_room_message", message)
	await _soon(func(): return server.get_dropped_count() == 5)
	ann.get_local_player().steer = Vector2.DOWN
	await _soon(func(): return server.get_player(ann.multiplayer.get_unique_id()).position.z > 1.0)


func test_a_handler_may_close_or_free_the_room():
	server.player_joined.connect(func(_peer, _character): server.leave(), CONNECT_ONE_SHOT)
	server.host(0)
	await _soon(func(): return not server.is_open())
	check_eq(server.host(0), OK)
	var ann := await _client()
	ann.get_parent().world.step_ended.connect(func(_delta): ann.free(), CONNECT_ONE_SHOT)
	await _soon(func(): return server.get_players().size() == 1)


func test_mistakes_are_named():
	expect_error("bind_address")
	check_eq(server.host(0, "localhost"), ERR_INVALID_PARAMETER)
	server.host(0)
	expect_error("open already")
	check_eq(server.host(0), ERR_ALREADY_IN_USE)
	var ann := _machine()
	ann.player_scene = null
	expect_error("player_scene")
	check_eq(ann.host(0), ERR_UNCONFIGURED)
	var not_a_character := Node.new()
	ann.player_scene = PackedScene.new()
	ann.player_scene.pack(not_a_character)
	not_a_character.free()
	ann.host(0)
	expect_error("player_scene")
	await _soon(func(): return not ann.is_open())


func test_a_state_too_large_to_send_is_reported_once():
	server.host(0)
	await _client()
	server.get_parent().world.game_state = Crypto.new().generate_random_bytes(300_000)
	expect_error("a room sends at most")
	await ticks(30)


func _npc(room: PlatformerRoom, id: int) -> PlatformerCharacter:
	return add("PlatformerCharacter", {"state_id": id, "position": Vector3(-5, 0, id * 3)}, room.get_parent())
