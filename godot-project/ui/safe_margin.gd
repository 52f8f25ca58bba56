extends MarginContainer
## Keeps its children clear of a phone's cutouts and rounded corners.

@export var margin := 20


func _ready() -> void:
	get_viewport().size_changed.connect(_fit)
	_fit()


func _fit() -> void:
	var screen := get_viewport_rect()
	var safe := screen
	if OS.has_feature("mobile"):
		safe = get_viewport().get_final_transform().affine_inverse() * Rect2(DisplayServer.get_display_safe_area())
	add_theme_constant_override(&"margin_left", margin + maxi(roundi(safe.position.x), 0))
	add_theme_constant_override(&"margin_top", margin + maxi(roundi(safe.position.y), 0))
	add_theme_constant_override(&"margin_right", margin + maxi(roundi(screen.end.x - safe.end.x), 0))
	add_theme_constant_override(&"margin_bottom", margin + maxi(roundi(screen.end.y - safe.end.y), 0))
