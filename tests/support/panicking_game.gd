extends SceneTree
## Makes two steps panic, in the one known way: a body is freed behind the tree's back. The mirror never gets over that,
## so this needs a process of its own.


func _initialize() -> void:
	await process_frame
	var crate := StaticBody3D.new()
	var holder := CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	crate.add_child(holder)
	root.add_child(crate)
	root.add_child(PlatformerCharacter.new())
	var world := PlatformerWorld.of(crate)
	world.step()
	set_block_signals(true)
	crate.free()
	set_block_signals(false)
	print("first step")
	world.step()
	world.step()
	print("still running")
	quit()
