extends "../support/case.gd"
## PlatformerZone and its subclasses as nodes. Steps are taken by hand, so no frame tells of a change.

const BOTH_ENGINES := true
const FAR := Vector3(40, 1, 0)

var world
var hero


func before_each():
	ground(0.0, 400.0)
	world = add("PlatformerWorld", {auto_step = false})
	hero = character()
	await ticks(2)
	_step(2)


func test_the_kinds_are_zones_and_keep_their_settings():
	for type in ["PlatformerWater", "PlatformerLadder", "PlatformerSpring"]:
		check_eq(ClassDB.get_parent_class(type), &"PlatformerZone")
	var spring = box(FAR, Vector3.ONE, PlatformerSpring.new())
	spring.height = 2.0
	add(spring.duplicate(), {position = Vector3.DOWN * 0.4})
	var top := 0.0
	for i in 60:
		_step()
		top = maxf(top, hero.position.y)
	check_near(top, 2.0, 0.05)


func test_signals_fire_inside_the_step_and_again_after_a_rewind():
	var heard := []
	var zone = _zone(Vector3(2, 1, 0))
	zone.character_entered.connect(func(who): heard.append(who))
	world.step_ended.connect(func(_delta): heard.append("ended"))
	var state = world.save_state()
	hero.steer = Vector2.RIGHT
	for turn in 2:
		world.load_state(state)
		heard.clear()
		while hero.get_zones().is_empty() and heard.size() < 60:
			_step()
		check_eq([heard.slice(-2), hero.get_zones()], [[hero, "ended"], [zone]])
	var inside = world.save_state()
	_step(60)
	world.load_state(inside)
	_step()
	check_eq(heard.count(hero), 1, "a state knows what it is in")


func test_each_way_to_turn_it_off_acts_in_the_next_step():
	_crowd()
	var zone = _zone(Vector3.UP)
	var holder: CollisionShape3D = zone.get_child(0)
	var told := [record(zone.character_entered), record(zone.character_exited)]
	var changes := [
		[zone, "monitoring", false],
		[zone, "collision_mask", 2],
		[zone, "process_mode", PROCESS_MODE_DISABLED],
		[hero, "collision_layer", 2],
		[holder, "disabled", true],
		[holder, "shape", _box_shape(Vector3.ONE * 0.1)],
		[holder, "position", Vector3.RIGHT * 20],
	]
	holder.position.x = 0.6
	_step()
	for change in changes:
		context = change[1]
		var before = change[0].get(change[1])
		change[0].set(change[1], change[2])
		_step()
		check_eq(hero.get_zones(), [])
		change[0].set(change[1], before)
		_step()
		check_eq(hero.get_zones(), [zone])
	check_eq([told[0].size(), told[1].size()], [changes.size() + 1, changes.size()])


func test_a_far_zone_that_comes_to_it_is_met_in_the_next_step():
	_crowd()
	var changes := {
		moved = func(zone): zone.position.x = 0.0,
		parent_moved = func(zone): zone.get_parent().position.x = -FAR.x,
		scaled = func(zone): zone.scale *= 100.0,
		resized = func(zone): zone.get_child(0).shape.size.x = 100.0,
		given_a_shape = func(zone): add("CollisionShape3D", {shape = BoxShape3D.new(), position = -FAR}, zone),
	}
	for title in changes:
		var zone = _zone(FAR)
		zone.reparent(add("Node3D"))
		_step(3)
		changes[title].call(zone)
		_step()
		check_eq(hero.get_zones(), [zone], title)
		zone.get_parent().free()


func test_a_shape_that_comes_later_is_met_in_the_next_step():
	_crowd()
	var empty = add("CollisionShape3D", {}, add("PlatformerZone"))
	var disabled = add("CollisionShape3D", {shape = BoxShape3D.new(), position = -FAR, disabled = true}, _zone(FAR))
	_step(3)
	empty.shape = BoxShape3D.new()
	disabled.disabled = false
	_step()
	check_eq(hero.get_zones().size(), 2)


func test_a_zone_under_a_ghost_acts_on_nobody():
	_zone(Vector3.UP).reparent(add("PlatformerCharacter", {}, add("ReplayGhost")))
	_step(2)
	check_eq(hero.get_zones(), [])


func test_the_overlay_names_its_zones():
	var overlay = add("PlatformerDebugOverlay", {character = hero})
	_zone(Vector3.UP).name = "Wind"
	add("PlatformerGlide", {name = "Glide"}, hero)
	world.auto_step = true
	await seconds(0.5)
	check("in zone: Wind\nmove Glide: its conditions are not met" in overlay.get_report(), overlay.get_report())


func test_a_polygon_is_a_shape():
	var zone = add("PlatformerZone", {position = Vector3(3, 0, 0)})
	var outline = add("CollisionPolygon3D", {polygon = [Vector2(0, 0), Vector2(0, 2), Vector2(-2, 0)]}, zone)
	_step()
	check_eq(hero.get_zones(), [])
	outline.polygon = PackedVector2Array([Vector2(0, 0), Vector2(0, 2), Vector2(-9, 0)])
	_step()
	check_eq(hero.get_zones(), [zone])


func test_a_zone_that_flies_through_is_met_unless_it_is_teleported():
	var zone = box(Vector3(0.5, 1, 0), Vector3(0.1, 1, 1), PlatformerZone.new())
	var told := [record(zone.character_entered), record(zone.character_exited)]
	_step()
	zone.position.x = -0.5
	_step()
	check_eq([told[0].size(), told[1].size()], [1, 1])
	zone.teleport(Vector3(0.5, 1, 0))
	_step()
	var carrier = character(Vector3(-0.5, 0, 0), {collision_layer = 2, collision_mask = 0})
	zone.reparent(carrier, false)
	zone.transform = Transform3D(Basis.IDENTITY, Vector3.UP)
	_step(2)
	carrier.teleport(Vector3(0.5, 0, 0))
	_step(2)
	check_eq(told[0].size(), 1)


func test_moving_zones_rewind_at_every_tick():
	_crowd()
	var platform = add("PathPlatform", {position = Vector3(9, 1, 0), waypoints = [Vector3(-18, 0, 0)], speed = 30.0})
	var walker = character(Vector3(0, 0, -6), {collision_layer = 2, collision_mask = 1})
	var pivot = add("Node3D")
	add("PlatformerState", {properties = ["rotation"]}, pivot)
	world.step_started.connect(func(_delta): pivot.rotation.y += 0.2)
	var heard := []
	for parent in [platform, walker, pivot]:
		var zone = _zone(Vector3.ZERO)
		zone.reparent(parent, false)
		zone.position = Vector3(0, 0.5, -0.8)
		zone.flow = Vector3(0.2, 0, 0)
		zone.character_entered.connect(func(_who): heard.append(parent))
	walker.steer = Vector2.DOWN
	var states := []
	var straight := []
	var play := func():
		heard.clear()
		_step()
		return [world.state_hash(), heard.duplicate()]
	for tick in 120:
		states.append(world.save_state())
		straight.append(play.call())
	for parent in [platform, walker, pivot]:
		check(straight.any(func(it): return parent in it[1]), "%s is met" % parent)
	for turn in 120:
		var tick := rng.randi_range(0, 117)
		world.load_state(states[tick])
		check_eq([play.call(), play.call(), play.call()], straight.slice(tick, tick + 3), "from %d" % tick)


func test_a_coin_is_taken_once_and_comes_back_with_a_rewind():
	_crowd()
	var coin = _zone(Vector3(8, 1, 0))
	add("PlatformerState", {properties = ["monitoring"]}, coin)
	var taken := record(coin.character_entered)
	coin.character_entered.connect(func(_who): coin.monitoring = false)
	var state = world.save_state()
	for turn in 2:
		world.load_state(state)
		for way in [Vector2.RIGHT, Vector2.LEFT]:
			hero.steer = way
			_step(150)
		check_eq(taken.size(), turn + 1)


func test_a_handler_may_free_what_is_still_to_be_told():
	var other = character(Vector3(0, 0, 1))
	var zones := range(3).map(func(_i): return box(Vector3.UP, Vector3(4, 1, 4), PlatformerZone.new()))
	var told := zones.map(func(zone): return record(zone.character_entered))
	var destroy := func(_who):
		zones[0].queue_free()
		zones[1].free()
		other.free()
	zones[0].character_entered.connect(destroy)
	_step(2)
	check_eq(told, [[[hero]], [], [[hero]]])


func test_a_level_that_is_loaded_again_keeps_what_a_state_is_in():
	var level := Node3D.new()
	for index in 3:
		var zone = _zone(Vector3(index * 5 - 5, 1, 0))
		zone.name = "Zone%d" % index
		zone.reparent(level, false)
		zone.owner = level
		zone.get_child(0).owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	level = add(packed.instantiate(), {name = "Cave"})
	_step()
	var state = world.save_state()
	level.free()
	level = add(packed.instantiate(), {name = "Cave"})
	var told := record(level.get_child(1).character_entered)
	world.load_state(state)
	_step()
	check_eq([told, hero.get_zones()], [[], [level.get_child(1)]])


func test_water_has_a_depth_and_bad_settings_are_refused():
	var water = box(Vector3.ZERO, Vector3(4, 1.5, 4), PlatformerWater.new())
	expect_error("flow")
	water.flow = Vector3(NAN, 0, 0)
	expect_error("traction")
	water.traction = -1.0
	_step()
	check_eq([water.flow, water.traction], [Vector3.ZERO, 0.0])
	check_near(hero.get_water_depth(), 0.75, 0.01)


func _zone(center: Vector3) -> PlatformerZone:
	return box(center, Vector3.ONE, PlatformerZone.new())


## So many far zones that none is found just by taking its turn.
func _crowd() -> void:
	for index in 200:
		_zone(Vector3(index * 2, 1, 150))


func _step(count := 1) -> void:
	for i in count:
		world.step()
