extends SceneTree
## Checks that a level's character can touch every node of some groups. It is for a game's CI:
##
##     godot --headless -s addons/foothold/check_reach.gd -- res://level.tscn --group coins --group goal
##
## It exits with 0 if all can be reached, 1 if some cannot, and 2 if it could not tell.

enum Result { REACHABLE, UNREACHABLE, UNKNOWN }

const USAGE := "Usage: godot --headless -s addons/foothold/check_reach.gd -- SCENE... --group NAME [--group NAME]..."


func _initialize() -> void:
	var scenes: Array[String] = []
	var groups: Array[String] = []
	var words := Array(OS.get_cmdline_user_args())
	while not words.is_empty():
		var word: String = words.pop_front()
		if word.begins_with("--group="):
			groups.append(word.trim_prefix("--group="))
		elif word == "--group" and not words.is_empty():
			groups.append(words.pop_front())
		elif word.begins_with("-"):
			quit(_cannot_tell("%s is not an option, or lacks its value.\n%s" % [word, USAGE]))
			return
		else:
			scenes.append(word)
	if scenes.is_empty() or groups.is_empty():
		quit(_cannot_tell(USAGE))
	elif not ClassDB.class_exists(&"PlatformerReach"):
		quit(_cannot_tell("Foothold is not loaded. Run `godot --headless --import` once first."))
	else:
		_check_all(scenes, groups)


func _check_all(scenes: Array[String], groups: Array[String]) -> void:
	# Autoloads enter the tree first. The pause keeps everything where the scene puts it.
	await process_frame
	var worst: int = Result.REACHABLE
	for path in scenes:
		var scene := load(path) as PackedScene if ResourceLoader.exists(path) else null
		var level: Node = scene.instantiate() if scene else null
		if level == null:
			worst = _cannot_tell("%s is not a scene that can be loaded." % path)
			continue
		paused = true
		root.add_child(level)
		current_scene = level
		# CSG nodes and GridMaps make their colliders a frame late.
		await process_frame
		await process_frame
		worst = maxi(worst, _check(path, level, groups))
		level.free()
	quit(worst)


func _check(path: String, level: Node, groups: Array[String]) -> Result:
	# Foothold's classes are not named here, so that this script can say when they are missing.
	var own := level.find_children("*", "PlatformerReach").filter(func(node: Node) -> bool: return node.owner == level)
	var reach: Node = own.front() if own else ClassDB.instantiate(&"PlatformerReach")
	if not reach.is_inside_tree():
		level.add_child(reach)
	if reach.call(&"bake") != OK:
		return _cannot_tell("%s could not be baked." % path)
	var worst: int = Result.REACHABLE
	for group in groups:
		var members := get_nodes_in_group(group)
		if members.is_empty() or not members.all(func(node: Node) -> bool: return node is Node3D):
			worst = _cannot_tell('%s: the group "%s" is empty, or holds a node that is not a Node3D.' % [path, group])
			continue
		var missed: Array[Node3D] = reach.call(&"get_unreachable", group)
		for node in missed:
			var place := node.global_position
			print("%s: cannot reach %s at (%.2f, %.2f, %.2f)" % [path, level.get_path_to(node), place.x, place.y, place.z])
		print('%s: %d of %d in "%s" can be reached' % [path, members.size() - missed.size(), members.size(), group])
		worst = maxi(worst, Result.UNREACHABLE if missed else Result.REACHABLE)
	return worst as Result


func _cannot_tell(why: String) -> Result:
	printerr(why)
	return Result.UNKNOWN
