extends "../support/rigid_case.gd"
## What the rest of Godot sees of a character.

const BOTH_ENGINES := true
## More than are kept kinematic for being few.
const CROWD := 6


func before_each():
	ground()
	for i in CROWD:
		character(Vector3(i, 0, 30))


func test_contact_signals_see_it_once_from_the_side_and_from_above():
	var monitor := {contact_monitor = true, max_contacts_reported = 8}
	var pushed := rigid_box(Vector3(2, 0.5, 0), Vector3.ONE, 500, monitor)
	var stood_on := rigid_box(Vector3(0, 0.5, 5), Vector3.ONE, 20, monitor)
	await ticks(60)
	var heard := [pushed.body_entered, pushed.body_exited, stood_on.body_entered, stood_on.body_exited].map(record)
	var pusher = character(Vector3.ZERO, {steer = Vector2.RIGHT})
	var rider = character(Vector3(0, 1.5, 5))
	await ticks(90)
	check(pusher in pushed.get_colliding_bodies() and rider in stood_on.get_colliding_bodies())
	check_eq(heard.map(func(it): return it.size()), [1, 0, 1, 0])
	check_eq([pusher.get_collision_exceptions(), pushed.get_collision_exceptions()], [[], []])
	check_eq([pusher.get_child_count(true), pusher.collision_layer, pusher.collision_mask], [0, 1, 1])


func test_rays_find_it_where_it_is_while_it_pushes():
	rigid_box(Vector3(1, 0.5, 0), Vector3.ONE, 5)
	var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT})
	await ticks(20)
	for i in 30:
		await get_tree().physics_frame
		var ray := PhysicsRayQueryParameters3D.create(Vector3(-5, 1.2, 0), Vector3(20, 1.2, 0))
		var hit := get_world_3d().direct_space_state.intersect_ray(ray)
		check(hit.collider == hero)
		check_near(hit.position.x, hero.position.x - 0.35, 0.011)


func test_a_crate_falls_asleep_beside_it_and_under_it():
	var crates := [rigid_box(Vector3(0.85, 0.5, 0), Vector3.ONE, 20), rigid_box(Vector3(0, 0.5, 5), Vector3.ONE, 20)]
	character()
	character(Vector3(0, 1, 5))
	await seconds(3)
	check_eq(crates.map(func(it): return it.sleeping), [true, true])


func test_a_sleeping_crate_that_it_has_walked_up_to_still_passes_on_a_blow():
	var crate := rigid_box(Vector3(2, 0.5, 0), Vector3.ONE, 100)
	await until(func(): return crate.sleeping)
	var hero = character(Vector3.ZERO, {"movement:push_force": 0})
	await seconds(0.5)
	hero.steer = Vector2.RIGHT
	await seconds(1)
	hero.steer = Vector2.ZERO
	check_near(crate.position.x, 2, 0.001)
	var ram := rigid_box(Vector3(12, 0.6, 0), Vector3.ONE, 2000, {gravity_scale = 0, lock_rotation = true})
	ram.linear_velocity = Vector3.LEFT * 12
	await seconds(1.2)
	check_lt(ram.linear_velocity.x, -7.0)
	check_lt(hero.position.x, -1.0)


func test_it_stays_static_on_and_beside_bodies_that_mask_it_out():
	rigid_box(Vector3(1, 0.5, 0), Vector3.ONE, 5, {can_sleep = false})
	var pusher = character(Vector3.ZERO, {collision_layer = 2, steer = Vector2.RIGHT})
	var rider = character(Vector3(1, 1.5, 0), {collision_layer = 2})
	await ticks(40)
	var is_jolt: bool = ProjectSettings.get_setting_with_override("physics/3d/physics_engine") == "Jolt Physics"
	var cheapest := PhysicsServer3D.BODY_MODE_STATIC if is_jolt else PhysicsServer3D.BODY_MODE_KINEMATIC
	check_eq([pusher, rider].map(func(it): return PhysicsServer3D.body_get_mode(it.get_rid())), [cheapest, cheapest])


func test_it_tows_a_sleeping_crate_by_a_joint_of_any_length():
	for length in [0.7, 2.5, 20.0]:
		context = str(length)
		var hero = character(Vector3.ZERO, {"movement:turn_speed_degrees": 0})
		var crate := rigid_box(Vector3(-length, 0.25, 0), Vector3.ONE * 0.5, rng.randf_range(1, 50))
		var joint = add("PinJoint3D", {position = Vector3.UP * 0.25, node_b = crate.get_path()})
		await ticks(5)
		joint.node_a = hero.get_path()
		await seconds(2)
		hero.steer = Vector2.RIGHT * 0.4
		await seconds(1.5)
		check_near(crate.position.x, hero.position.x - length, 0.1)
		check_near(crate.linear_velocity.x, 2, 0.3)
		for node in [joint, crate, hero]:
			node.free()


func test_it_pushes_cloth_as_a_kinematic_body_does():
	var cloths := [_curtain(0), _curtain(5)]
	var hero = character()
	var twin := solid(CapsuleShape3D.new(), Transform3D(Basis.IDENTITY, Vector3(0, 0.9, 5)), AnimatableBody3D.new())
	twin.get_child(0).shape.radius = 0.35
	twin.get_child(0).shape.height = 1.8
	twin.sync_to_physics = false
	await seconds(4)
	hero.steer = Vector2.RIGHT * 0.3
	while hero.position.x < 3.2:
		await ticks()
		twin.position.x = hero.position.x
	var bulges := cloths.map(func(cloth): return range(121).map(func(it): return cloth.get_point_transform(it).x).max())
	if ProjectSettings.get_setting_with_override("physics/3d/physics_engine") == "Jolt Physics":
		check_gt(bulges[1], 3.3)
	check_near(bulges[0], bulges[1], 0.1)


func test_it_carries_a_character_body():
	for has_crate in [false, true]:
		context = str(has_crate)
		var hero = character(Vector3(0, 0, 5 * int(has_crate)), {"movement:turn_speed_degrees": 0})
		var rider: CharacterBody3D = box(hero.position + Vector3.UP * 2.06, Vector3.ONE * 0.5, CharacterBody3D.new())
		if has_crate:
			rigid_box(Vector3(1.5, 0.5, 5), Vector3.ONE, 5)
		for i in 120:
			await get_tree().physics_frame
			hero.steer = Vector2.RIGHT * (0.4 if i > 20 else 0.0)
			rider.velocity = Vector3.DOWN
			rider.move_and_slide()
		check_gt(hero.position.x, 2.9)
		check_near(rider.position.x, hero.position.x, 0.1)


func test_it_stays_put_when_it_leaves_or_stops_beside_a_crate():
	rigid_box(Vector3(1, 0.5, 0), Vector3.ONE, 5)
	var hero = character(Vector3.ZERO, {steer = Vector2.RIGHT, disable_mode = CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE})
	await ticks(30)
	hero.process_mode = PROCESS_MODE_DISABLED
	await ticks(30)
	await get_tree().physics_frame
	var state := PhysicsServer3D.body_get_direct_state(hero.get_rid())
	check_near(state.transform.origin, hero.position, 1e-4)
	check_near(state.linear_velocity, Vector3.ZERO, 1e-4)


func test_its_capsule_has_its_current_size_and_stays_in_an_area_as_that_changes():
	var hero = character(Vector3.ZERO, {height = 1.0})
	var roof := box(Vector3(0, 1.7, 0), Vector3.ONE)
	var area := box(Vector3(0, 0.6, 0), Vector3.ONE * 0.5, Area3D.new())
	var heard := [record(area.body_entered), record(area.body_exited)]
	await ticks(5)
	hero.height = 1.8
	for top in [1.2, 1.8]:
		await ticks(5)
		await get_tree().physics_frame
		var ray := PhysicsRayQueryParameters3D.create(Vector3.UP * 5, Vector3.ZERO, 1, [roof.get_rid()])
		check_near(get_world_3d().direct_space_state.intersect_ray(ray).position.y, top, 0.02)
		roof.position.y = 10
	check_eq(heard.map(func(it): return it.size()), [1, 0])


## 11 by 11 points, hung by the top row across the way along x.
func _curtain(z: float) -> SoftBody3D:
	var mesh := PlaneMesh.new()
	mesh.orientation = PlaneMesh.FACE_X
	mesh.subdivide_width = 9
	mesh.subdivide_depth = 9
	var cloth: SoftBody3D = add(SoftBody3D.new(), {mesh = mesh, position = Vector3(3, 1.2, z)})
	var points: PackedVector3Array = mesh.get_mesh_arrays()[Mesh.ARRAY_VERTEX]
	for point in points.size():
		cloth.set_point_pinned(point, points[point].y > 0.99)
	return cloth
