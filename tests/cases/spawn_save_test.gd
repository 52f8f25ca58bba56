extends "../support/case.gd"
## A state as a save game: it loads into a fresh or edited copy of its level.

const Enemy := preload("../net/enemy.tscn")

var _folder := DirAccess.create_temp("saves")
var _file := _folder.get_current_dir().path_join("slot.fhstate")


func before_each():
	ground()


func test_a_save_keeps_the_dead_dead_and_the_spawned_alive_in_a_fresh_level():
	var level := _level("cave", ["A", "B", "C"])
	var world: PlatformerWorld = level.get_node("World")
	var born := world.spawn(Enemy, Transform3D(Basis.IDENTITY, Vector3(0, 2, -9)))
	world.despawn(level.get_node("A"))
	level.get_node("B").free()
	born.shots = 2
	await _play(world)
	var saved := _describe(level)
	check_eq(saved.size(), 2)
	check_eq(world.save_state_file(_file), OK)
	level.free()
	level = _level("cave", ["A", "B", "C"])
	check_eq(level.get_node("World").load_state_file(_file), OK)
	check_eq(_describe(level), saved)


func test_an_edited_level_keeps_what_it_gained_and_warns_once_of_what_it_lost():
	var level := _level("cave", ["A", "B", "C"])
	await _play(level.get_node("World"))
	var saved := _describe(level)
	level.get_node("World").save_state_file(_file)
	level.free()
	level = _level("cave", ["D", "C"])
	var gained: Array = _describe(level).D
	expect_warning("holds 2 things that this level does not have")
	check_eq(level.get_node("World").load_state_file(_file), OK)
	check_eq(_describe(level), {"D": gained, "C": saved.C})


func test_another_level_refuses_it_unless_it_takes_the_old_name():
	var level := _level("cave", ["A"])
	await _play(level.get_node("World"))
	var saved := _describe(level)
	var old_path := level.scene_file_path
	level.get_node("World").save_state_file(_file)
	level.free()
	level = _level("tower", ["A"])
	var fresh := _describe(level)
	expect_error("another level")
	check_eq(level.get_node("World").load_state_file(_file), ERR_INVALID_DATA)
	check_eq(_describe(level), fresh)
	level.get_node("World").level_name = old_path
	check_eq(level.get_node("World").load_state_file(_file), OK)
	check_eq(_describe(level), saved)


func test_it_may_be_loaded_while_the_level_is_becoming_ready():
	var level := _level("cave", ["A", "B"])
	level.get_node("World").spawn(Enemy, Transform3D.IDENTITY)
	level.get_node("World").despawn(level.get_node("A"))
	await _play(level.get_node("World"))
	var saved := _describe(level)
	level.get_node("World").save_state_file(_file)
	level.free()
	level = _pack("cave", ["A", "B"]).instantiate()
	var world := level.get_node("World")
	world.ready.connect(world.load_state_file.bind(_file))
	add_child(level)
	await frames(1)
	check_eq(_describe(level), saved)


func _play(world: PlatformerWorld) -> void:
	await ticks(2)
	for tick in 30:
		world.step()


func _level(title: String, enemies: Array) -> Node3D:
	return add(_pack(title, enemies).instantiate())


func _pack(title: String, enemies: Array) -> PackedScene:
	var level := Node3D.new()
	add("PlatformerWorld", {name = "World", auto_step = false}, level).spawnable_scenes.append(Enemy)
	for enemy: String in enemies:
		add(Enemy.instantiate(), {name = enemy, position = Vector3(0, 0, enemy.unicode_at(0) * 2 - 130)}, level)
	for child in level.get_children():
		child.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	var path := _folder.get_current_dir().path_join(title + ".tscn")
	ResourceSaver.save(scene, path)
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func _describe(level: Node) -> Dictionary:
	var all := {}
	for enemy in level.find_children("*", "PlatformerCharacter", true, false):
		all[String(enemy.name)] = [enemy.position, enemy.shots]
	return all
