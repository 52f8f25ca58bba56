extends "../net/room_case.gd"
## Props, and nodes that come and go, in a room.

const Enemy := preload("../net/enemy.tscn")


func test_two_players_push_one_crate_and_a_late_one_finds_it_asleep():
	server.host_plays = false
	var rooms := [server, _machine(), _machine(), _machine()]
	var crates := rooms.map(func(room): return _crate(room, "Crate", Vector3(0.75, 0.5, 2), Vector3(3, 1, 1)))
	var heaps := rooms.map(_heap)
	server.host(0)
	var players := [(await _client(rooms[1])).get_local_player(), (await _client(rooms[2])).get_local_player()]
	await ticks(30)
	for steer in [Vector2.DOWN * 0.5, Vector2.ZERO]:
		players.map(func(player): player.steer = steer)
		await ticks(150)
	await _soon(func(): return (heaps[0] + [crates[0]]).all(func(prop): return prop.is_sleeping()))
	check_gt(crates[0].position.z, 5.0)
	for player in server.get_players():
		check_between(crates[0].position.z - player.position.z, 0.5, 1.5, "both have pushed it")
	await _client(rooms[3])
	await ticks(90)
	var corrections := rooms.map(func(room): return room.get_correction_count())
	await ticks(200)
	check_eq(rooms.map(func(room): return room.get_correction_count()), corrections)
	for index in [1, 2, 3]:
		context = "client %d" % index
		check_eq(_describe(heaps[index] + [crates[index]]), _describe(heaps[0] + [crates[0]]))


func test_a_spawn_that_only_a_client_made_is_undone():
	var ann := _machine()
	[server, ann].map(func(room): room.get_parent().world.spawnable_scenes.append(Enemy))
	server.host(0)
	await _client(ann)
	await ticks(30)
	var world: PlatformerWorld = ann.get_parent().world
	world.spawn(Enemy, Transform3D(Basis.IDENTITY, Vector3(0, 0, 4)))
	world.despawn(ann.get_parent().coin)
	await ticks(2)
	check(world.get_child_count() == 1 and not ann.get_parent().coin.is_inside_tree())
	await _soon(func(): return world.get_child_count() == 0 and ann.get_parent().coin.is_inside_tree())
	check_eq(server.get_parent().world.get_child_count(), 0)


func test_a_multiplayer_spawners_enemies_are_matched_by_name_for_a_late_player():
	var ann := _machine()
	var pens := [server, ann].map(_pen)
	server.host(0)
	for index in 4:
		add(Enemy.instantiate(), {name = "E%d" % index, position = Vector3(0, 0, 3 + index), shots = index}, pens[0])
	await ticks(10)
	pens[0].get_node("E1").free()
	await _client(ann)
	await _soon(func(): return pens[1].has_node("E3") and pens[1].get_node("E3").shots == 3)
	await ticks(60)
	var describe := func(pen): return pen.get_children().map(func(it): return [it.name, it.position.z, it.shots])
	check_eq(describe.call(pens[1]), describe.call(pens[0]))
	check_eq(pens[1].get_child_count(), 3)


func test_nameless_characters_that_are_added_later_are_reported_and_never_confused():
	server.host(0)
	var ann := await _client()
	await ticks(10)
	expect_warning("no name of its own")
	add("PlatformerCharacter", {position = Vector3(-9, 0, 0), steer = Vector2.LEFT}, server.get_parent())
	var other = add("PlatformerCharacter", {position = Vector3(9, 0, 9)}, ann.get_parent())
	await ticks(120)
	check_near(other.position, Vector3(9, 0, 9))


func test_a_client_that_lacks_a_character_is_warned():
	add(Enemy.instantiate(), {name = "Guard", position = Vector3(0, 0, 9)}, server.get_parent())
	server.host(0)
	expect_warning("lacks 1 of the server's characters")
	await _client()
	await ticks(330)


func _pen(room: PlatformerRoom) -> Node3D:
	var pen: Node3D = add("Node3D", {name = "Pen"}, room.get_parent())
	var spawner := MultiplayerSpawner.new()
	spawner.add_spawnable_scene(Enemy.resource_path)
	add(spawner, {name = "Spawner", spawn_path = ^"../Pen"}, room.get_parent())
	return pen


func _heap(room: PlatformerRoom) -> Array:
	return range(4).map(func(at): return _crate(room, "Box%d" % at, Vector3(at * 0.3, 1 + at * 1.2, -60), Vector3.ONE))


func _crate(room: PlatformerRoom, title: String, center: Vector3, size: Vector3) -> PlatformerProp:
	var crate := PlatformerProp.new()
	add("CollisionShape3D", {shape = _box_shape(size)}, crate)
	return add(crate, {name = title, position = center}, room.get_parent())


func _describe(props: Array) -> Array:
	return props.map(func(prop): return [prop.transform, prop.is_sleeping()])
