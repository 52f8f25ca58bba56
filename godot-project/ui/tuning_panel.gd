class_name TuningPanel
extends PanelContainer
## Sliders for a PlatformerMovement, whose changes the next step takes up. Ranges come from the resource's own hints.

signal tuned

## The space that it leaves under it, in pixels.
const GAP := 12.0

@export var properties := PackedStringArray()

var touch_controls: FootholdTouchControls
## A focused slider takes the arrow keys and Space, so sliders take the focus only while nobody is running.
var takes_focus := false:
	set(value):
		takes_focus = value
		focus_behavior_recursive = FOCUS_BEHAVIOR_ENABLED if takes_focus else FOCUS_BEHAVIOR_DISABLED

var _original: PlatformerMovement
var _movement: PlatformerMovement
var _sliders: Dictionary[String, HSlider] = {}

@onready var _scroll: ScrollContainer = %Scroll


## It ends above the touch buttons, and its rows scroll if they must.
func _process(_delta: float) -> void:
	if not visible:
		return
	var bottom := get_viewport_rect().end.y
	for button: Control in touch_controls.find_children("*", "FootholdTouchButton", true, false):
		if button.is_visible_in_tree():
			bottom = minf(bottom, button.get_global_rect().position.y)
	var room := bottom - GAP - global_position.y - (size.y - _scroll.size.y)
	_scroll.custom_minimum_size.y = clampf(room, 0.0, (%Rows as Control).get_combined_minimum_size().y)


## The copy of `movement` that the sliders change. It is the same one after a restart.
func copy_of(movement: PlatformerMovement) -> PlatformerMovement:
	if not _movement:
		_original = movement
		_movement = movement.duplicate()
		for property in movement.get_property_list():
			if property.name in properties:
				_add_row(property.name, (property.hint_string as String).split_floats(","))
	return _movement


func is_tuned() -> bool:
	return _sliders.keys().any(func(key: String) -> bool: return _movement.get(key) != _original.get(key))


func reset() -> void:
	for property in _sliders:
		_sliders[property].value = _original.get(property)
		_movement.set(property, _original.get(property))


func focus_first() -> void:
	(_sliders.values()[0] as HSlider).grab_focus()


func _add_row(property: String, limits: PackedFloat64Array) -> void:
	var label := Label.new()
	label.text = property.capitalize()
	var number := Label.new()
	number.text = String.num(_movement.get(property), 2)
	number.custom_minimum_size.x = 44.0
	var slider := HSlider.new()
	slider.name = property.to_pascal_case()
	slider.min_value = limits[0]
	slider.max_value = limits[1]
	slider.step = limits[2]
	slider.value = _movement.get(property)
	slider.scrollable = false
	slider.custom_minimum_size = Vector2(130, 30)
	slider.value_changed.connect(_on_slid.bind(property, number))
	slider.focus_entered.connect(label.set_theme_type_variation.bind(&"Chosen"))
	slider.focus_exited.connect(label.set_theme_type_variation.bind(&""))
	_sliders[property] = slider
	for control: Control in [label, slider, number]:
		%Rows.add_child(control)


func _on_slid(value: float, property: String, number: Label) -> void:
	_movement.set(property, type_convert(value, typeof(_original.get(property))))
	number.text = String.num(value, 2)
	tuned.emit()
