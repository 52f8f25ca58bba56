@tool
extends "../../support/case.gd"
## The base of every editor test: it edits, saves and clicks as a user does, and reads what the editor shows.

## Longer than the plugin and the scene dock together take to refresh a warning.
const PATIENCE_MSEC := 5000

var tree := Engine.get_main_loop() as SceneTree
var scene: Node:
	get:
		return EditorInterface.get_edited_scene_root()


## Opens a new scene with a Node3D root.
func new_scene() -> void:
	var root := Node3D.new()
	root.name = "Level"
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	var path := "res://scratch/%d.tscn" % Time.get_ticks_usec()
	ResourceSaver.save(packed, path)
	await open(path)


func open(path: String) -> void:
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("3D")
	await frames(5)
	check(scene != null and scene.scene_file_path == path, "it opens")


## Saves the open scene and returns its text.
func save() -> String:
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	return FileAccess.get_file_as_string(scene.scene_file_path)


func reopen() -> void:
	var path := scene.scene_file_path
	EditorInterface.close_scene()
	await frames(2)
	await open(path)


## Adds a node that the scene owns.
func put(node_class: String, properties := {}, parent: Node = null) -> Variant:
	var node: Node = add(node_class, properties.merged({"name": node_class}), parent if parent else scene)
	node.owner = scene
	note_edit()
	return node


## Changes a property as the inspector does.
func edit(object: Object, property: String, value: Variant) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property, UndoRedo.MERGE_DISABLE, scene)
	history.add_do_property(object, property, value)
	history.add_undo_property(object, property, object.get(property))
	history.commit_action()


func note_edit() -> void:
	edit(scene, "editor_description", "")


func scene_history() -> UndoRedo:
	var history := EditorInterface.get_editor_undo_redo()
	return history.get_history_undo_redo(history.get_object_history_id(scene))


## Presses the editor's shortcut for Undo, or with `shift` for Redo.
func undo(shift := false) -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.pressed = true
	key.shift_pressed = shift
	key.command_or_control_autoremap = true
	tree.root.push_input(key)


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	if node:
		EditorInterface.get_selection().add_node(node)
	await frames(5)


## Waits in real time, which the editor's timers run on.
func soon(condition: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await frames()
	return condition.call()


func of_class(node_class: String, under: Node = tree.root) -> Array[Node]:
	return under.find_children("*", node_class, true, false)


func public_classes() -> Array:
	var is_public := func(name: String) -> bool:
		if ClassDB.class_get_api_type(name) != ClassDB.API_EXTENSION:
			return false
		return not name.begins_with("Foothold") or name.begins_with("FootholdTouch")
	return Array(ClassDB.get_class_list()).filter(is_public)


## The global points of one part of a node's gizmo.
func drawn(node: Node3D, part: String) -> PackedVector3Array:
	for gizmo in node.get_gizmos():
		if gizmo.has_meta("drawing"):
			return node.global_transform * gizmo.get_meta("drawing").get(part, PackedVector3Array())
	return PackedVector3Array()


func bounds(node: Node3D, part: String) -> AABB:
	var points := drawn(node, part)
	var box := AABB(points[0], Vector3.ZERO) if points else AABB()
	for point in points:
		box = box.expand(point)
	return box


## The warning that the scene dock shows beside a node.
func warning_of(node: Node) -> String:
	for dock: Tree in of_class("Tree", of_class("SceneTreeDock")[0]):
		var item := dock.get_root()
		while item:
			if item.get_metadata(0) is NodePath and item.get_metadata(0) == node.get_path():
				var tips := range(item.get_button_count(0)).map(func(i): return item.get_button_tooltip_text(0, i))
				var warnings := tips.filter(func(tip: String): return tip.begins_with("Node configuration warning"))
				return " ".join("".join(warnings).replace("\n", " ").split(" ", false))
			item = item.get_next_in_tree()
	return "(not in the dock)"


## The properties that the inspector offers.
func inspected() -> Array:
	return of_class("EditorProperty", EditorInterface.get_inspector()).map(func(it): return str(it.get_edited_property()))


## Moves the pointer over a place in the 3D viewport, with the button down if `dragging`.
func point_at(place: Vector3, dragging := false) -> void:
	var event := InputEventMouseMotion.new()
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if dragging else 0
	await _send_pointer(event, place)


func button_at(place: Vector3, pressed: bool, button := MOUSE_BUTTON_LEFT) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = pressed
	await _send_pointer(event, place)


func click(place: Vector3) -> void:
	await point_at(place)
	await button_at(place, true)
	await button_at(place, false)


func _send_pointer(event: InputEventMouse, place: Vector3) -> void:
	var viewport := EditorInterface.get_editor_viewport_3d(0)
	event.position = viewport.get_camera_3d().unproject_position(place)
	for control in viewport.get_parent().get_parent().get_children():
		if control.get_class() == "Control":
			control.gui_input.emit(event)
	await frames(3)
