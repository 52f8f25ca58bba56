extends "../support/case.gd"


func test_a_despawned_node_is_freed_with_its_level():
	var level = add("Node3D")
	var world = add("PlatformerWorld", {}, level)
	var coin = add("Area3D", {name = "Coin"}, level)
	world.despawn(coin)
	await ticks(2)
	check(not coin.is_inside_tree())
	level.free()
	check(not is_instance_valid(coin))
