class_name BackButton
## Android's Back button. Android 16 reports each press twice, a few milliseconds apart.

const REPEAT_MSEC := 200

static var _last_msec := -REPEAT_MSEC


## Whether a notification is a new press. Only the first caller is told of each.
static func is_press(what: int) -> bool:
	if what != Node.NOTIFICATION_WM_GO_BACK_REQUEST or Time.get_ticks_msec() - _last_msec < REPEAT_MSEC:
		return false
	_last_msec = Time.get_ticks_msec()
	return true
