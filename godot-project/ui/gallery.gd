class_name Gallery
extends Node
## Lists the scenes in res://gallery, and plays the one that is chosen.

signal left

const FOLDER := "res://gallery/"

var scene: Node

@onready var _list: Control = %List


static func scene_names() -> Array[String]:
	var names: Array[String] = []
	for file in ResourceLoader.list_directory(FOLDER):
		if file.get_extension() == "tscn":
			names.append(file.get_basename())
	return names


func _ready() -> void:
	for scene_name in scene_names():
		var button := Button.new()
		button.name = scene_name
		button.text = scene_name[0].to_upper() + scene_name.substr(1).replace("_", " ")
		button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		button.pressed.connect(open.bind(scene_name))
		_list.add_child(button)
	(_list.get_child(0) as Button).grab_focus()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"pause"):
		go_back()


func _notification(what: int) -> void:
	if BackButton.is_press(what):
		go_back()


func open(scene_name: String) -> void:
	(%Page as Control).hide()
	scene = (load(FOLDER + scene_name + ".tscn") as PackedScene).instantiate()
	add_child(scene)


func go_back() -> void:
	if not scene:
		left.emit()
		return
	(%Page as Control).show()
	(_list.get_node(scene.scene_file_path.get_file().get_basename()) as Button).grab_focus()
	scene.queue_free()
	scene = null
