extends "../support/case.gd"
## Compiles and runs the GDScript in the manual. ../README.md gives the convention.

const CAST := {
	"World": "PlatformerWorld", "Player": "PlatformerCharacter", "JumpInput": "JumpInput", "Camera": "SideCamera"
}

var _repository := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()


func test_every_gdscript_block_runs_cleanly():
	var pages := ["README.md", "addons/foothold/README.md"]
	for file in DirAccess.get_files_at(_repository.path_join("docs")):
		if file.ends_with(".md"):
			pages.append("docs/" + file)
	for page: String in pages.filter(func(page): return FileAccess.file_exists(_repository.path_join(page))):
		var blocks := _blocks(FileAccess.get_file_as_string(_repository.path_join(page)))
		for line: int in blocks:
			context = "%s:%d" % [page, line]
			await _run(blocks[line])


func test_a_block_finds_the_nodes_that_it_names():
	var page := """Text.
1. A step:
   ```gdscript
   extends Node  # under Player
   @export var lamp: OmniLight3D
   func _ready() -> void:
   \tpush_warning([get_parent().name, lamp.get_class(), $Timer.name, $"../JumpInput".name, %Camera.name])
   ```
"""
	expect_warning('[&"Player", "OmniLight3D", &"Timer", &"JumpInput", &"Camera"]')
	var blocks := _blocks(page)
	check_eq(blocks.keys(), [3])
	await _run(blocks[3])


## The page's GDScript blocks, by the line that each starts on.
func _blocks(page: String) -> Dictionary:
	var blocks := {}
	for found in RegEx.create_from_string("(?ms)^( *)```gdscript\\b[^\\n]*\\n(.*?)^ *```").search_all(page):
		var lines := Array(found.get_string(2).split("\n")).map(func(line): return line.trim_prefix(found.get_string(1)))
		blocks[page.left(found.get_start()).count("\n") + 1] = "\n".join(lines)
	return blocks


func _run(source: String) -> void:
	var script := GDScript.new()
	script.source_code = source
	var is_complete := RegEx.create_from_string("(?m)^(class_name \\w+ )?extends ").search(source) != null
	if not (check(is_complete, "a block has an `extends` line") and check_eq(script.reload(), OK, "it compiles")):
		return
	if not ClassDB.is_parent_class(script.get_instance_base_type(), "Node"):
		return
	var level := _stage(script)
	add_child(level)
	await ticks(10)
	input.key(KEY_D)
	input.key(KEY_SPACE)
	await ticks(110)
	input.release_all()
	get_tree().paused = false
	if is_instance_valid(level):
		level.queue_free()
	await frames(2)


func _stage(script: GDScript) -> Node3D:
	var level := Node3D.new()
	level.name = "Level"
	ground().reparent(level)
	for role: String in CAST:
		add(CAST[role], {"name": role}, level.get_node("Player") if role == "JumpInput" else level)

	var base := script.get_instance_base_type()
	var placement := RegEx.create_from_string("(?m)^extends \\w+ +# under (\\w+)").search(script.source_code)
	var host: Node
	if placement:
		host = add(base, {}, _find_or_add(level, placement.get_string(1)))
	else:
		host = _find_or_add(level, base) if base in CAST.values() else add(base, {}, level)
	host.set_script(script)

	for property in script.get_script_property_list():
		if property.hint == PROPERTY_HINT_NODE_TYPE and ClassDB.can_instantiate(property.hint_string):
			host.set(property.name, _find_or_add(level, property.hint_string, host))
	for found in RegEx.create_from_string('([$%])"?(\\.\\./)?([A-Z]\\w+)').search_all(script.source_code):
		_provide(level, host.get_parent() if found.get_string(2) else host, found.get_string(3), found.get_string(1) == "%")
	return level


func _provide(level: Node, parent: Node, node_name: String, is_unique: bool) -> void:
	if not (node_name in CAST or ClassDB.can_instantiate(node_name)) or parent.has_node(node_name):
		return
	var node := _find_or_add(level, node_name, parent)
	node.name = node_name
	if is_unique:
		for each in [node, parent].filter(func(each): return each != level):
			each.owner = level
		node.unique_name_in_owner = true
	elif not node.is_ancestor_of(parent):
		node.reparent(parent, false)


func _find_or_add(level: Node, role_or_class: String, other_than: Node = null) -> Node:
	var type: String = CAST.get(role_or_class, role_or_class)
	var found := level.find_children("*", type, true, false).filter(func(node): return node != other_than)
	# A plain Node3D or Node is most likely meant to be the player.
	if ClassDB.is_parent_class(CAST.Player, type):
		found.sort_custom(func(a, b): return a.is_class(CAST.Player) and not b.is_class(CAST.Player))
	return found[0] if found else add(type, {}, level)
