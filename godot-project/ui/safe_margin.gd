extends MarginContainer
## Keeps its children clear of a phone's cutouts and rounded corners.

## Turning a phone right round moves its cutout, and no signal says so.
const REFIT_SECONDS := 0.5

@export var margin := 20

## Gives the safe area in the window's pixels. On a desktop there is none.
var safe_area := DisplayServer.get_display_safe_area if OS.has_feature("mobile") else Callable()


func _ready() -> void:
	get_viewport().size_changed.connect(_fit)
	var timer := Timer.new()
	timer.process_mode = Node.PROCESS_MODE_ALWAYS
	timer.ignore_time_scale = true
	timer.timeout.connect(_fit)
	add_child(timer)
	timer.start(REFIT_SECONDS)
	_fit()


func _fit() -> void:
	var screen := get_viewport_rect()
	var safe := screen
	if safe_area.is_valid():
		var pixels: Rect2i = safe_area.call()
		safe = get_viewport().get_final_transform().affine_inverse() * Rect2(pixels)
	add_theme_constant_override(&"margin_left", margin + maxi(roundi(safe.position.x), 0))
	add_theme_constant_override(&"margin_top", margin + maxi(roundi(safe.position.y), 0))
	add_theme_constant_override(&"margin_right", margin + maxi(roundi(screen.end.x - safe.end.x), 0))
	add_theme_constant_override(&"margin_bottom", margin + maxi(roundi(screen.end.y - safe.end.y), 0))
