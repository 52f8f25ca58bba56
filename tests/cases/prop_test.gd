extends "../support/case.gd"
## PlatformerProp as a node: what Godot's scene does to it, and what it does to Godot's. The rules are tested in Rust.

const THROW := """extends PlatformerMove
var throws := 0
func _can_start():
	var chest = character.global_position + Vector3.UP * 0.3
	var contact = character.cast_ray(chest, chest + Vector3.RIGHT)
	if character.is_action_held(action) and contact and contact.body is PlatformerProp:
		contact.body.hold(character, Vector3.UP * 2.4)
	return character.get_held_prop() != null
func _step(_delta):
	if not character.is_action_held(action):
		var prop = character.get_held_prop()
		prop.release()
		prop.apply_impulse(Vector3(50, 30, 0))
		throws += 1
		stop()
"""

const BOTH_ENGINES := true

var floor_body: StaticBody3D


func before_each():
	floor_body = ground(0, 400)


func test_each_kind_of_shape_lands_and_a_concave_one_is_reported_by_name():
	var hull := ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var shapes := {BoxShape3D.new(): 0.5, SphereShape3D.new(): 0.5, hull: 0.5}
	shapes.merge({CapsuleShape3D.new(): 1, CylinderShape3D.new(): 1})
	var props := {}
	for shape: Shape3D in shapes:
		var place := Transform3D(Basis.IDENTITY, Vector3(props.size() * 5, 2, 0))
		props[solid(shape, place, PlatformerProp.new())] = shapes[shape]
	var scaled := _crate(Vector3(-5, 3, 0))
	scaled.scale = Vector3.ONE * 2
	props[scaled] = 1
	var hollow := _crate(Vector3(-10, 2, 0))
	add("CollisionShape3D", {name = "Scan", shape = BoxMesh.new().create_trimesh_shape(), position = Vector3.DOWN}, hollow)
	expect_error("ConcavePolygonShape3D of %s" % hollow.get_node("Scan").get_path())
	props[hollow] = 0.5
	await ticks(120)
	for prop: PlatformerProp in props:
		check_near(prop.position.y, props[prop], 0.01, prop.get_child(0).shape.get_class())
		check(prop.is_sleeping())
	check_near(scaled.scale, Vector3.ONE * 2)


func test_materials_masks_and_exceptions_are_godots_own():
	var ice := box(Vector3(0, 0.5, 10), Vector3(100, 1, 4))
	ice.physics_material_override = PhysicsMaterial.new()
	ice.physics_material_override.friction = 0.1
	var slider := _crate(Vector3(0, 1.5, 10), {linear_velocity = Vector3.RIGHT * 3, linear_damp = 0})
	var ball := _crate(Vector3(0, 2.5, 0), {physics_material_override = PhysicsMaterial.new(), lock_rotation = true})
	ball.physics_material_override.bounce = 0.7
	var strikes := record(ball.struck)
	var ghosts := [-9, -5].map(func(x): return _crate(Vector3(x, 1.5, 10)))
	await ticks(62)
	check_near(ball.position.y, 0.5 + 2 * 0.49, 0.15)
	check(strikes.size() == 1 and strikes[0][0] == floor_body and absf(strikes[0][1] - 6.1) < 0.3, str(strikes))
	check(ghosts.all(func(it): return it.is_sleeping()))
	ghosts[0].collision_mask = 2
	ice.add_collision_exception_with(ghosts[1])
	character(Vector3(-5, 1, 11))
	await ticks(180)
	check_near(slider.position.x, 9 / (2 * 0.98), 0.1)
	check_lt(ghosts[0].position.y, -5)
	check_near(ghosts[1].position.y, 0.5, 0.01)


func test_a_sleeper_far_from_everyone_wakes_in_the_next_step():
	character(Vector3(150, 0, 150))
	var changes := [
		func(shelf, _crate): shelf.get_child(0).disabled = true,
		func(shelf, _crate): shelf.position.x += 9,
		func(shelf, _crate): shelf.collision_layer = 0,
		func(shelf, _crate): shelf.free(),
		func(shelf, _crate): shelf.get_child(0).shape.size.y = 0.2,
		func(_shelf, crate): crate.position.y += 1,
		func(_shelf, crate): crate.gravity_scale = -1,
		func(_shelf, crate): crate.apply_impulse(Vector3.UP * 20),
	]
	for i in changes.size():
		var shelf := box(Vector3(0, 2, i * 20 - 100), Vector3(3, 1, 3))
		var crate := _crate(shelf.position + Vector3.UP)
		await ticks(60)
		check(crate.is_sleeping(), "change %d" % i)
		changes[i].call(shelf, crate)
		await ticks(1)
		check_gt(absf(crate.linear_velocity.y), 0.1, "change %d" % i)


func test_a_body_that_a_script_moves_pushes_a_far_sleeper():
	character(Vector3(150, 0, 150))
	var crate := _crate(Vector3(0, 0.5, 0))
	var blade := box(Vector3(-6, 0.6, 0), Vector3(0.5, 1, 6), AnimatableBody3D.new())
	blade.sync_to_physics = false
	await ticks(60)
	for tick in 160:
		blade.position.x += 0.05
		await ticks()
	check_between(crate.position.x - blade.position.x, 0.7, 1.2, str(blade.position))


func test_rays_and_areas_see_it_and_it_pushes_rigid_bodies():
	var crate := _crate(Vector3(0, 0.5, 0), {linear_velocity = Vector3.RIGHT * 9})
	var area := box(Vector3(4, 0.5, 0), Vector3.ONE * 0.5, Area3D.new())
	var stock := box(Vector3(2, 0.25, 0), Vector3.ONE * 0.5, RigidBody3D.new())
	await ticks(120)
	check_near(crate.position.x, 3.95, 0.2, "Godot's bodies do nothing to it")
	check_gt(stock.position.x, crate.position.x + 0.7)
	check(area.overlaps_body(crate))
	var ray := PhysicsRayQueryParameters3D.create(crate.position + Vector3.UP * 3, crate.position)
	check_eq(get_world_3d().direct_space_state.intersect_ray(ray).get("collider"), crate)


func test_a_scripted_move_throws_it_and_all_of_that_rewinds():
	var world: PlatformerWorld = add("PlatformerWorld", {auto_step = false})
	var ferry: PathPlatform = PathPlatform.new()
	ferry.waypoints = [Vector3(0, 0, 3)]
	ferry.easing = 1
	box(Vector3(-6, 0.3, 0), Vector3(4, 0.4, 4), ferry)
	var cargo := _crate(Vector3.ZERO)
	cargo.reparent(ferry)
	cargo.position = Vector3.UP * 0.8
	var props := [_crate(Vector3(1, 0.5, 0)), cargo] + range(4).map(func(i): return _crate(Vector3(5, 0.5 + i, 0.1 * i)))
	var hero: PlatformerCharacter = character()
	var move: Node = scripted(THROW, {action = &"grab"}, hero)
	await ticks(2)
	var play := func(tick):
		hero.set_action(&"grab", tick >= 60 and tick < 100)
		hero.steer = Vector2.RIGHT if tick > 160 else Vector2.ZERO
		world.step()
		return [world.state_hash(), props.map(func(it): return it.global_transform)]
	var states := []
	var seen := []
	for tick in 300:
		states.append(world.save_state())
		seen.append(play.call(tick))
	check(move.throws == 1 and props[5].position.y < 3, "it knocks the stack over")
	check_near(cargo.position.y, 0.7, 0.01)
	for turn in 150:
		var tick := rng.randi_range(1, 295)
		world.load_state(states[tick])
		for later in range(tick, tick + 4):
			if not check_eq(play.call(later), seen[later], "tick %d from %d" % [later, tick]):
				return
		await ticks(turn % 2)


func test_spawned_props_come_and_go_with_the_state_and_fall_out():
	var source := _crate(Vector3.ZERO)
	source.get_child(0).owner = source
	var scene := PackedScene.new()
	scene.pack(source)
	source.free()
	var world: PlatformerWorld = add("PlatformerWorld", {auto_step = false, kill_below_height = -5})
	world.spawnable_scenes = [scene]
	var on_step := func(_delta):
		if world.get_tick() % 10 == 0:
			world.spawn(scene, Transform3D(Basis.IDENTITY, Vector3(199.7, 1, 0))).linear_velocity.x = 3
	var on_spawned := func(prop):
		if not prop.has_connections("fell_out"):
			prop.fell_out.connect(world.despawn.bind(prop))
	world.spawned.connect(on_spawned)
	world.step_started.connect(on_step)
	await ticks(2)
	var states := []
	for tick in 300:
		states.append([world.save_state(), world.state_hash()])
		world.step()
	check_between(world.get_child_count(), 5, 26)
	for tick in [280, 3, 150, 151, 40, 290]:
		world.load_state(states[tick][0])
		for later in range(tick + 1, tick + 9):
			world.step()
			check_eq(world.state_hash(), states[later][1], "tick %d from %d" % [later, tick])


func test_a_pause_and_leaving_the_tree_keep_its_velocity():
	var crate := _crate(Vector3(0, 50, 0), {linear_velocity = Vector3.RIGHT * 4, gravity_scale = 0, linear_damp = 0})
	await ticks(15)
	crate.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(15)
	crate.process_mode = Node.PROCESS_MODE_INHERIT
	remove_child(crate)
	await ticks(15)
	add_child(crate)
	await ticks(15)
	check_near(crate.position, Vector3(2, 50, 0), 0.07)


func test_it_floats_in_a_zone_and_falls_along_a_gravity_area():
	box(Vector3(0, 2, 0), Vector3(8, 4, 8), PlatformerWater.new())
	var area := box(Vector3(20, 5, 0), Vector3(8, 10, 8), Area3D.new())
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.gravity_direction = Vector3.UP
	box(Vector3(20, 6, 0), Vector3(8, 1, 8))
	var props := [_crate(Vector3.UP), _crate(Vector3(20, 1, 0), {use_gravity_areas = true}), _crate(Vector3(22, 1, 0))]
	await ticks(400)
	check_near(Vector3(props[0].position.y, props[1].position.y, props[2].position.y), Vector3(4.15, 5, 0.5), 0.04)


func test_bad_values_are_refused():
	var crate := _crate(Vector3(0, 0.5, 0))
	for name in ["mass", "linear_velocity", "angular_velocity", "hinge_axis", "impulse", "one world"]:
		expect_error(name)
	crate.mass = NAN
	crate.linear_velocity = Vector3.INF
	crate.angular_velocity = Vector3.ONE * 1e9
	crate.hinge_axis = Vector3(NAN, 0, 0)
	crate.apply_impulse(Vector3.INF)
	var stranger := PlatformerCharacter.new()
	crate.hold(stranger, Vector3.ZERO)
	stranger.free()
	await ticks(60)
	check(crate.mass == 10 and crate.is_sleeping())


func _crate(at: Vector3, properties := {}) -> PlatformerProp:
	var prop := PlatformerProp.new()
	for name in properties:
		prop.set(name, properties[name])
	return box(at, Vector3.ONE, prop)
