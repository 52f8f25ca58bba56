extends "../net/room_case.gd"
## A room's connection: over WebSocket, and from one level to the next.

const WEB_SOCKET := 2


func test_it_runs_over_a_web_socket_by_address_and_by_url():
	server.transport = WEB_SOCKET
	check_eq(server.host(0), OK)
	var ann := _machine()
	ann.transport = WEB_SOCKET
	await _client(ann)
	var bob := _machine()
	check_eq(bob.join("ws://%s:%d" % [LOOPBACK, server.get_port()]), OK)
	await _soon(func(): return [server, ann, bob].all(func(room): return room.get_players().size() == 3))
	check([server, ann, bob].all(func(room): return room.multiplayer.multiplayer_peer is WebSocketMultiplayerPeer))
	await _check_plays(ann, [server, bob])
	ann.leave()
	await _soon(func(): return bob.get_players().size() == 2)
	var reasons := record(bob.closed)
	server.leave()
	await _soon(func(): return not bob.is_open())
	check_eq(reasons, [["The connection was closed."]])


func test_it_goes_on_in_the_next_level_whoever_gets_there_first():
	server.host(0)
	var ann := await _client()
	var bob := await _client()
	var ids := [ann, bob].map(func(room): return room.multiplayer.get_unique_id())
	var told := record(ann.level_changed)
	bob = _change_level(bob, "cave")
	await ticks(30)
	server = _change_level(server, "cave")
	await _soon(func(): return told)
	await ticks(700)
	check_eq(told, [["cave"]])
	check_eq(server.get_players().size(), 2, "one who is still loading has no character")
	ann = _change_level(ann, "cave")
	await _soon(func(): return [server, ann, bob].all(func(room): return room.get_players().size() == 3))
	check_eq([ann, bob].map(func(room): return room.multiplayer.get_unique_id()), ids, "the connections are the same")
	await _check_plays(ann, [server, bob])


func test_a_server_that_restarts_its_level_restarts_its_clients():
	server.host(0)
	var ann := await _client()
	var coin: Node = ann.get_parent().coin
	server.get_parent().world.despawn(server.get_parent().coin)
	server.get_parent().store(1, 9)
	await _soon(func(): return not coin.is_inside_tree() and ann.get_parent().world.game_state[1] == 9)
	server = _change_level(server, "")
	await _soon(func(): return coin.is_inside_tree() and ann.get_parent().world.game_state[1] == 0)
	await _check_plays(ann, [server])


func test_one_that_listens_for_the_level_may_join_from_any():
	server.level_name = "cave"
	server.host(0)
	var ann := _machine()
	var told := record(ann.level_changed)
	ann.join(LOOPBACK, server.get_port())
	await _soon(func(): return told == [["cave"]])
	await _check_plays(_change_level(ann, "cave"), [server])


func test_a_level_with_no_room_hangs_up():
	server.host(0)
	var ann := await _client()
	ann.get_parent().free()
	await _soon(func(): return server.multiplayer.get_peers().is_empty())
	await _soon(func(): return server.get_players().size() == 1)


func _change_level(room: PlatformerRoom, level_name: String) -> PlatformerRoom:
	var viewport := room.get_viewport()
	room.get_parent().free()
	return _load_level(viewport, level_name)


func _check_plays(room: PlatformerRoom, others: Array) -> void:
	await _soon(room.get_local_player)
	await ticks(30)
	var own := room.get_local_player()
	var copies := others.map(func(other): return other.get_player(room.get_peer_of(own)))
	own.steer = Vector2.DOWN
	await _soon(func(): return copies.all(func(copy): return copy.position.z > 2.0))
	own.steer = Vector2.ZERO
	await _soon(func(): return copies.all(func(copy): return not copy.velocity and copy.position == own.position))
