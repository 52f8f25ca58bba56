class_name Hud
extends CanvasLayer
## The coins, the clock, and the card that shows during a pause and at the goal.

signal restart_asked
signal camera_asked
signal next_level_asked
signal menu_asked

const HINT_SECONDS := 5.0

var is_online := false
var has_next_level := false

var _level: Level

@onready var tuning: TuningPanel = %Tuning
@onready var _card: Control = %Card


static func clock(seconds: float) -> String:
	var hundredths := roundi(seconds * 100.0)
	return "%d:%02d.%02d" % [floori(hundredths / 6000.0), floori(hundredths / 100.0) % 60, hundredths % 100]


func open(level: Level, best_seconds: float) -> void:
	_level = level
	(%Hint as Label).text = level.hint
	(%Best as Label).text = "Best " + clock(best_seconds) if best_seconds < INF else ""
	for control: Control in [%TuneButton, %Tune, %Restart]:
		control.visible = not is_online
	resume()


func add_hearts(player: PlatformerCharacter) -> void:
	if Hurt.of(player):
		%Hearts.add_child(Hearts.new(Hurt.of(player)))


func _process(_delta: float) -> void:
	(%Coins as Label).text = "%d / %d" % [_level.coins_taken(), _level.coin_count]
	(%Clock as Label).text = clock(_level.seconds())
	var hint_left := 0.0 if _card.visible or tuning.visible else HINT_SECONDS - Level.to_seconds(_level.ticks)
	(%Advice as Control).modulate.a = clampf(hint_left, 0.0, 1.0)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"pause"):
		toggle_pause()
	elif event.is_action_pressed(&"restart"):
		restart_asked.emit()
	elif event.is_action_pressed(&"switch_camera"):
		camera_asked.emit()
	elif event.is_action_pressed(&"tune"):
		toggle_tuning()


func _notification(what: int) -> void:
	if BackButton.is_press(what):
		toggle_pause()


func toggle_pause() -> void:
	if not _card.visible:
		get_tree().paused = true
		_show_card("Paused", _level.title, false)
	elif get_tree().paused or is_online:
		resume()


func resume() -> void:
	get_tree().paused = false
	_card.hide()
	tuning.takes_focus = false


func toggle_tuning() -> void:
	tuning.visible = not tuning.visible and not is_online
	if tuning.visible and _card.visible:
		tuning.focus_first()


func show_result(verdict: String) -> void:
	var coins := "%d of %d coins" % [_level.coins_taken(), _level.coin_count]
	# The confetti comes first, and a last press of jump must not choose a button.
	var wait := _level.create_tween()
	wait.tween_callback(_show_card.bind(clock(_level.seconds()), coins + "\n" + verdict, true)).set_delay(1.2)


func _show_card(heading: String, detail: String, is_result: bool) -> void:
	(%Heading as Label).text = heading
	(%Detail as Label).text = detail.strip_edges()
	(%Resume as Button).visible = not is_result or is_online
	(%Next as Button).visible = is_result and has_next_level and not is_online
	tuning.takes_focus = true
	_card.show()
	for button: Button in [%Restart, %Next, %Resume]:
		if button.visible:
			button.grab_focus()
