class_name Hearts
extends PanelContainer
## One player's hearts.

const HEART := preload("heart.svg")
const LOST := Color(0.2, 0.25, 0.4, 0.25)

var _hurt: Hurt
var _row := HBoxContainer.new()


func _init(hurt: Hurt) -> void:
	_hurt = hurt
	hurt.tree_exiting.connect(queue_free)
	mouse_filter = MOUSE_FILTER_IGNORE
	mouse_behavior_recursive = MOUSE_BEHAVIOR_DISABLED
	size_flags_vertical = SIZE_SHRINK_CENTER
	_row.add_theme_constant_override(&"separation", 4)
	add_child(_row)
	for index in Hurt.MAX_HEARTS:
		var icon := TextureRect.new()
		icon.texture = HEART
		icon.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		icon.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
		icon.custom_minimum_size = Vector2(28, 32)
		_row.add_child(icon)


func _process(_delta: float) -> void:
	if is_instance_valid(_hurt):
		for icon: TextureRect in _row.get_children():
			icon.modulate = Color.WHITE if icon.get_index() < _hurt.hearts else LOST
