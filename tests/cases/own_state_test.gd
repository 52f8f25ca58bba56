extends "../support/case.gd"
## PlatformerState, an enemy's mind, and the ids by which states know things.

const PATROL := """extends PlatformerCharacter
var health := 3
func _ready():
	steer = Vector2.RIGHT
	step_started.connect(_think)
func _think(_delta):
	if is_at_ledge() or is_on_wall():
		steer = -steer
		health -= 1
"""

var world


func before_each():
	world = add("PlatformerWorld", {auto_step = false})


func _steps(count: int) -> void:
	for i in count:
		world.step()


func test_a_patrol_stays_on_its_ledge_and_rewinds_at_every_tick():
	ground(0.0, 4.0)
	var enemy = scripted(PATROL)
	add("PlatformerState", {properties = PackedStringArray(["health"])}, enemy)
	for tick in 200:
		var saved: PackedByteArray = world.save_state()
		_steps(3)
		var ahead := [enemy.position, enemy.health, world.state_hash()]
		world.load_state(saved)
		_steps(3)
		check_eq([enemy.position, enemy.health, world.state_hash()], ahead)
	check(enemy.is_on_floor() and enemy.health < -5, "it has turned %d times" % (3 - enemy.health))


func test_any_nodes_properties_are_saved_and_hashed():
	var coin = add("Node3D")
	add("PlatformerState", {properties = PackedStringArray(["visible", "position:y"])}, coin)
	var before := [world.save_state(), world.state_hash()]
	coin.visible = false
	coin.position = Vector3.ONE
	check_ne(world.state_hash(), before[1])
	world.load_state(before[0])
	check_eq([coin.visible, coin.position, world.state_hash()], [true, Vector3(1, 0, 1), before[1]])


func test_a_missing_or_unsavable_property_is_named_once():
	expect_warning("`helth`")
	expect_warning("`mesh`")
	var coin = add("MeshInstance3D", {mesh = BoxMesh.new()})
	add("PlatformerState", {properties = PackedStringArray(["helth", "mesh"])}, coin)
	check_eq(world.save_state(), world.save_state())


func test_a_newcomer_never_takes_the_state_of_one_that_has_gone():
	character()
	var gone = character(Vector3(5, 0, 0))
	var saved: PackedByteArray = world.save_state()
	gone.free()
	var newcomer = character(Vector3(9, 0, 0))
	expect_warning("1 thing that this level does not have")
	check_eq(world.load_state(saved), OK)
	check_eq(newcomer.position, Vector3(9, 0, 0))


func test_a_level_that_is_loaded_again_takes_its_saved_state():
	var level := Node3D.new()
	for title in ["Ann", "Bob"]:
		add("PlatformerCharacter", {name = title}, level).owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	add(level).get_node("Bob").position = Vector3(7, 0, 0)
	var saved: PackedByteArray = world.save_state()
	level.free()
	level = add(packed.instantiate())
	world.load_state(saved)
	check_eq([level.get_node("Ann").position, level.get_node("Bob").position], [Vector3.ZERO, Vector3(7, 0, 0)])
