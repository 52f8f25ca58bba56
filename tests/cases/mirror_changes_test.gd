extends "../support/case.gd"
## Characters meet each kind of collider, and each change to it, in time.

const BOTH_ENGINES := true
const FAR := Vector3(300, 0, 0)

var server_rids: Array[RID] = []


func before_each():
	# More bodies than are read in turn, so that only events, polls and searches can pass a test.
	for i in 80:
		box(Vector3(i * 3, -200, 500), Vector3.ONE)


func _exit_tree():
	for rid in server_rids:
		PhysicsServer3D.free_rid(rid)


func test_a_far_floor_arrives_under_the_last_of_a_crowd_by_the_next_tick():
	var hero = await _hoverer_in_a_crowd()
	var ways := {
		"by its parent": func(body): body.get_parent().position = -FAR,
		"by its shape": func(body): body.get_child(0).position = -FAR,
		"by growing": func(body): body.get_child(0).shape.size = Vector3(700, 1, 4),
		"by a new shape": func(body): body.get_child(0).shape = _box_shape(Vector3(700, 1, 4)),
	}
	for way in ways:
		context = way
		var body := box(FAR + Vector3.DOWN * 0.5, Vector3(4, 1, 4))
		body.reparent(add("Node3D"))
		await ticks(3)
		ways[way].call(body)
		await _check_lands(hero, 0.0)
		body.free()


func test_a_body_beside_one_of_a_crowd_is_given_a_wider_shape_by_the_next_tick():
	var hero = await _hoverer_in_a_crowd()
	box(Vector3.DOWN * 0.5, Vector3(9, 1, 9))
	for wait in 10:
		var bodies := range(30).map(func(_index): return box(Vector3(0.95, 0, 0), Vector3.ONE * 0.2))
		await ticks(40 + wait)
		bodies[0].get_child(0).shape = _box_shape(Vector3(5, 0.2, 4))
		await ticks()
		check_near(hero.position.y, 0.1, 0.02)
		for body in bodies:
			body.free()


func test_a_shape_that_has_long_been_near_is_resized_just_before_a_step_by_hand():
	var hero = await _hoverer_in_a_crowd()
	box(Vector3.DOWN * 0.5, Vector3(9, 1, 9))
	var bodies := range(8).map(func(_index): return box(Vector3(1.6, 0, 0), Vector3.ONE * 0.2))
	await ticks(100)
	for body in bodies:
		body.get_child(0).shape.size = Vector3(5, 0.2, 4)
		PlatformerWorld.of(hero).step()
		check_near(hero.position.y, 0.1, 0.02)
		body.free()
		hero.position = Vector3.ZERO
		await ticks(9)


func test_cells_csg_and_server_bodies_appear_under_a_crowd_by_the_next_tick():
	var hero = await _hoverer_in_a_crowd()
	var grid := _grid()
	await ticks(3)
	grid.set_cell_item(Vector3i(0, -1, 0), 0)
	await _check_lands(hero, 0.0)
	grid.free()
	var csg = add("CSGBox3D", {"use_collision": true, "position": Vector3(0, -0.5, 0)})
	await _check_lands(hero, 0.0)
	csg.size.y = 2.0
	await _check_lands(hero, 0.5)
	csg.free()
	_server_body(_box_shape(Vector3.ONE * 2), Vector3.DOWN)
	await _check_lands(hero, 0.0)


func test_a_pooled_server_body_is_found_again_by_the_next_tick():
	var hero = await _hoverer_in_a_crowd()
	var body := _server_body(_box_shape(Vector3.ONE * 2), Vector3.DOWN)
	for turn in 4:
		await _check_lands(hero, 0.0)
		PhysicsServer3D.body_set_space(body, RID())
		await ticks(2)
		check(not hero.is_on_floor(), "it is gone")
		PhysicsServer3D.body_set_space(body, get_world_3d().space)
		hero.teleport(Vector3.UP * 0.1)
		hero.velocity = Vector3.DOWN * 50
		await ticks()
		check_near(hero.position.y, 0.0, 0.02)


func test_a_cell_that_moves_within_its_octant_is_seen():
	var grid := _grid()
	for i in 200:
		grid.set_cell_item(Vector3i(i % 8, 4 + i / 64, i / 8 % 8), 0)
	grid.set_cell_item(Vector3i(0, 0, 0), 0)
	var hero = character(Vector3(0, 1.05, 0))
	await ticks(10)
	grid.set_cell_item(Vector3i(7, 4, 7), GridMap.INVALID_CELL_ITEM)
	grid.set_cell_item(Vector3i(1, 0, 0), 0)
	await _check_lands(hero, 1.0, Vector3(1.2, 0, 0))


func test_a_server_height_map_is_edited_switched_and_freed():
	var shape := PhysicsServer3D.heightmap_shape_create()
	var flat := func(y): return {"width": 4, "depth": 4, "heights": _heights(y), "min_height": -5, "max_height": 5}
	PhysicsServer3D.shape_set_data(shape, flat.call(0.0))
	var body := _server_body(shape, Vector3.ZERO)
	server_rids.append(shape)
	var hero = character()
	await _check_lands(hero, 0.0)
	PhysicsServer3D.shape_set_data(shape, flat.call(2.0))
	await _check_lands(hero, 2.0)
	PhysicsServer3D.body_set_shape_disabled(body, 0, true)
	await ticks(2)
	check(not hero.is_on_floor(), "switched off")
	PhysicsServer3D.body_set_shape_disabled(body, 0, false)
	await _check_lands(hero, 2.0)
	PhysicsServer3D.free_rid(server_rids.pop_front())
	await ticks(2)
	check(not hero.is_on_floor(), "freed")


func test_server_bodies_carry():
	var belt := _server_body(_box_shape(Vector3(20, 2, 20)), Vector3.DOWN)
	var hero = character()
	await ticks(5)
	PhysicsServer3D.body_set_state(belt, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, Vector3.BACK * 2)
	await ticks(30)
	check_near(hero.position.z, 1.0, 0.04, "by a conveyor")
	PhysicsServer3D.body_set_state(belt, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, Vector3.ZERO)
	for tick in 30:
		var pose := Transform3D(Basis.IDENTITY, Vector3((tick + 1) * 0.1, -1, 0))
		PhysicsServer3D.body_set_state(belt, PhysicsServer3D.BODY_STATE_TRANSFORM, pose)
		await ticks()
	check_near(hero.position.x, 3.0, 0.01, "by a move")


func test_moving_grid_maps_and_csg_carry():
	for platform in [_grid(), add("CSGBox3D", {"use_collision": true, "position": Vector3(0, -0.5, 5)})]:
		if platform is GridMap:
			platform.set_cell_item(Vector3i(0, -1, 0), 0)
		var hero = character(Vector3(0, 0, platform.position.z))
		await ticks(5)
		for tick in 60:
			platform.position.x += 0.1
			await ticks()
		check_near(hero.position.x, 6.0, 0.01, platform.get_class())
		check_eq(hero.get_floor_body(), platform)


func test_a_wall_from_far_away_pushes_at_its_own_speed():
	ground(0.0, 400.0)
	var wall := box(Vector3(-60, 2, 0), Vector3(0.2, 4, 8))
	var hero = character()
	var longest := 0.0
	for tick in 90:
		var before: float = hero.position.x
		wall.position.x += 0.8
		await ticks()
		longest = maxf(longest, hero.position.x - before)
	check_near(longest, 0.8, 0.01)
	check_near(hero.position.x - wall.position.x, 0.45, 0.03)


func test_steps_by_hand_straight_after_building():
	var world = add("PlatformerWorld", {"auto_step": false})
	var floors := [box(Vector3(-9, -0.5, 0), Vector3.ONE), _grid()]
	floors[1].set_cell_item(Vector3i(0, -1, 0), 0)
	floors.append(add("CSGBox3D", {"use_collision": true, "position": Vector3(9, -0.5, 0)}))
	var heroes := floors.map(func(node): return character(Vector3(node.position.x, 0.5, 0)))
	for frame in 3:
		for step in 40:
			world.step()
		for i in 3:
			check_near(heroes[i].position.y, 0.0, 0.02, floors[i].get_class())
			check_eq(heroes[i].get_floor_body(), floors[i])
		await frames()


func test_disable_modes_and_what_does_not_block():
	ground(-3.0)
	var kept := box(Vector3(0, -0.5, 0), Vector3.ONE)
	kept.disable_mode = CollisionObject3D.DISABLE_MODE_MAKE_STATIC
	kept.process_mode = PROCESS_MODE_DISABLED
	solid(SeparationRayShape3D.new(), Transform3D(Basis.IDENTITY, Vector3(5, 0, 0)))
	add("SoftBody3D", {"mesh": PlaneMesh.new(), "position": Vector3(5, -1, 0)})
	var heroes := [character(), character(Vector3(5, 1, 0.5))]
	await ticks(70)
	check_near(heroes[0].position.y, 0.0, 0.02)
	check_near(heroes[1].position.y, -3.0, 0.02)


func test_characters_and_bones_of_godots_own_are_ground():
	var skeleton = add("Skeleton3D")
	skeleton.add_bone("root")
	var bone := box(Vector3(5, -0.5, 0), Vector3.ONE, PhysicalBone3D.new())
	bone.reparent(skeleton)
	for body in [box(Vector3(0, -0.5, 0), Vector3.ONE, CharacterBody3D.new()), bone]:
		PhysicsServer3D.body_set_collision_layer(body.get_rid(), 1)
		await _check_lands(character(), body.global_position.y + 0.5, body.global_position * Vector3(1, 0, 1))


func test_each_world_has_its_own_level():
	var viewport = add("SubViewport", {"own_world_3d": true})
	var floor_body := ground()
	var hero = character()
	var other = add("PlatformerCharacter", {"position": Vector3(3, 0, 0)}, viewport)
	await ticks(5)
	check(hero.is_on_floor() and not other.is_on_floor())
	floor_body.reparent(viewport)
	await _check_lands(other, 0.0)
	check(not hero.is_on_floor())


func test_nothing_is_added_to_the_tree():
	var nodes := [ground(), _grid(), add("CSGBox3D", {"use_collision": true, "position": Vector3(9, 0, 0)})]
	nodes += [nodes[0].get_child(0)]
	character()
	await ticks(3)
	check_eq(nodes.map(func(node): return node.get_child_count(true)), [1, 0, 0, 0])


func test_a_fast_move_meets_a_one_sided_sheet_of_any_source():
	var sheet := ConcavePolygonShape3D.new()
	sheet.set_faces([Vector3(-99, 0, -99), Vector3(99, 0, -99), Vector3(0, 0, 99)])
	var place := Vector3.ZERO
	for source in ["cells", "server", "moved node"]:
		for normal in [Vector3.UP, Vector3.DOWN, Vector3.RIGHT, Vector3.FORWARD]:
			place.x += 400
			var pose := Transform3D(Basis(Quaternion(Vector3.UP, normal)), place)
			if source == "cells":
				var grid := _grid()
				grid.mesh_library.set_item_shapes(0, [sheet, Transform3D(pose.basis, Vector3.DOWN * 0.5)])
				grid.set_cell_item(Vector3i.ZERO, 0)
				grid.position = place
			elif source == "server":
				PhysicsServer3D.body_set_shape_transform(_server_body(sheet, place), 0, Transform3D(pose.basis))
			else:
				var body := solid(sheet, Transform3D(Basis.IDENTITY, Vector3.UP * 900))
				await ticks(2)
				body.transform = pose
			await ticks(2)
			# The sheet is early, halfway and late in the last move.
			for share in [0.2, 0.5, 0.8]:
				context = "%s facing %s, at %s" % [source, normal, share]
				var hero = character(place + normal * 10 * (5 + share))
				await ticks()
				for tick in 8:
					hero.move_character(normal * -600)
					await ticks()
				check_between((hero.position - place).dot(normal), -0.05, 2.0)
				hero.free()


func test_a_one_sided_floor_made_under_a_crowd_holds_on_the_next_tick():
	var hero = await _hoverer_in_a_crowd()
	_server_body(PlaneMesh.new().create_trimesh_shape(), Vector3.ZERO)
	await _check_lands(hero, 0.0)


func test_a_blank_server_shape_is_silent_and_solid_once_it_is_filled():
	var shape := PhysicsServer3D.heightmap_shape_create()
	var body := _server_body(_box_shape(Vector3(9, 2, 9)), Vector3.DOWN)
	PhysicsServer3D.body_add_shape(body, shape, Transform3D.IDENTITY, true)
	server_rids.append(shape)
	var hero = character()
	await _check_lands(hero, 0.0)
	var data := {"width": 4, "depth": 4, "heights": _heights(3), "min_height": 0, "max_height": 5}
	PhysicsServer3D.shape_set_data(shape, data)
	PhysicsServer3D.body_set_shape_disabled(body, 1, false)
	await _check_lands(hero, 2.0)


func test_a_long_ray_meets_a_change_made_just_before_it():
	var hero = await _hoverer_in_a_crowd()
	var cast := func(): return hero.cast_ray(Vector3(0, 50, 0), Vector3(70, 50, 70))
	check_eq(cast.call(), null)
	var block := box(Vector3(60, 50, 60), Vector3(2, 2, 9))
	check_near(cast.call().point.x, 59.0, 1e-3, "a node")
	_server_body(_box_shape(Vector3(2, 2, 9)), Vector3(30, 50, 30))
	check_near(cast.call().point.x, 29.0, 1e-3, "a body with no node")
	PhysicsServer3D.free_rid(server_rids.pop_back())
	block.get_child(0).shape.size.x = 4
	check_near(cast.call().point.x, 58.0, 1e-3, "a resized shape")
	block.collision_layer = 2
	check_eq(cast.call(), null)


func test_a_body_made_just_before_move_character_blocks_it():
	var hero = await _hoverer_in_a_crowd()
	await get_tree().physics_frame
	_server_body(_box_shape(Vector3.ONE * 2), Vector3.DOWN)
	hero.move_character(Vector3.DOWN * 50)
	check_near(hero.position.y, 0.0, 0.02)


func test_instances_share_a_shape_and_far_bodies_are_not_loaded():
	var view := FootholdLevelView.of(self)
	view.sync([], Vector3.ONE)
	var before := view.counts()
	var shape := BoxMesh.new().create_trimesh_shape()
	for i in 50:
		solid(shape, Transform3D(Basis.IDENTITY, Vector3.RIGHT * i * 5))
	view.sync([Vector3.ZERO], Vector3.ONE)
	check_eq(view.counts().bodies - before.bodies, 50)
	check_eq(view.counts().shapes - before.shapes, 1)
	check_eq(view.counts().loaded, 1)


## Drops `hero` from just over `height`, so fast that a floor which is not there by the next tick is missed.
func _check_lands(hero: Node3D, height: float, at := Vector3.ZERO) -> void:
	await _hover(hero, 1)
	hero.teleport(at + Vector3.UP * (height + 0.1))
	hero.velocity = Vector3.DOWN * 50
	await ticks()
	check_near(hero.position.y, height, 0.02)


func _hover(hero: Node3D, count: int) -> void:
	for tick in count:
		hero.teleport(Vector3.UP * 0.6)
		await ticks()


func _hoverer_in_a_crowd() -> Node3D:
	box(Vector3(0, -0.5, 100), Vector3(400, 1, 10))
	for i in 90:
		character(Vector3(i * 2, 0, 100))
	var hero = character()
	await _hover(hero, 3)
	return hero


func _grid() -> GridMap:
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [_box_shape(Vector3.ONE), Transform3D.IDENTITY])
	var properties := {"mesh_library": library, "cell_size": Vector3.ONE, "cell_center_x": false, "cell_center_z": false}
	return add("GridMap", properties)


func _server_body(shape: Variant, at: Vector3) -> RID:
	set_meta("kept_%d" % server_rids.size(), shape)
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape if shape is RID else shape.get_rid())
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(Basis.IDENTITY, at))
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	server_rids.append(body)
	return body


func _heights(height: float) -> PackedFloat32Array:
	return PackedFloat32Array(range(16).map(func(_i): return height))
