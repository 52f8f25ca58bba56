extends "game_case.gd"
## What a phone does that a desktop does not.


func test_back_pauses_once_though_it_is_reported_twice():
	open_game()
	await press(KEY_ENTER)
	for is_paused in [true, false]:
		for report in 2:
			get_tree().root.propagate_notification(NOTIFICATION_WM_GO_BACK_REQUEST)
		check_eq(get_tree().paused, is_paused)
		OS.delay_msec(BackButton.REPEAT_MSEC)


func test_the_margins_follow_the_cutout_when_the_phone_is_turned_right_round():
	var margins = add(load("res://ui/safe_margin.gd").new())
	var window := get_tree().root.size
	for side in ["left", "right"]:
		margins.safe_area = func(): return Rect2i(int(side == "left") * window.x / 8, 0, window.x * 7 / 8, window.y)
		var other := "margin_right" if side == "left" else "margin_left"
		var has_moved := func(): return margins.get_theme_constant("margin_" + side) > margins.margin + 50
		check(await until(has_moved, 60), side)
		check_eq(margins.get_theme_constant(other), margins.margin)
