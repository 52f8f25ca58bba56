extends Node3D
## The assertions of a test. Each returns whether it held; a failed one does not stop the test.

const Verdict := preload("verdict.gd")

var verdict := Verdict.new()
## Put before each failure and unexpected message from now on, to tell the turns of a loop apart.
var context := "":
	set(value):
		context = value
		Engine.get_main_loop().watcher.context = value


func check(condition: bool, what := "") -> bool:
	return _judge(condition, what, "expected true")


func check_eq(actual: Variant, expected: Variant, what := "") -> bool:
	return _judge(_same(actual, expected), what, "expected %s, got %s" % [_show(expected), _show(actual)])


func check_ne(actual: Variant, other: Variant, what := "") -> bool:
	return _judge(not _same(actual, other), what, "expected anything but %s" % [_show(other)])


## For numbers and vectors.
func check_near(actual: Variant, expected: Variant, tolerance := 0.001, what := "") -> bool:
	var difference: Variant = actual - expected
	var distance: float = absf(difference) if _is_number(difference) else difference.length()
	return _judge(distance <= tolerance, what, "expected %s within %s, got %s" % [expected, tolerance, actual])


func check_between(actual: float, low: float, high: float, what := "") -> bool:
	return _judge(low <= actual and actual <= high, what, "expected %s to %s, got %s" % [low, high, actual])


func check_lt(actual: float, limit: float, what := "") -> bool:
	return _judge(actual < limit, what, "expected under %s, got %s" % [limit, actual])


func check_gt(actual: float, limit: float, what := "") -> bool:
	return _judge(actual > limit, what, "expected over %s, got %s" % [limit, actual])


## The test must log exactly one error that contains `text`; one more for each further call.
func expect_error(text: String) -> void:
	_expect(["error", text])


func expect_warning(text: String) -> void:
	_expect(["warning", text])


func _expect(key: Array) -> void:
	verdict.assertions += 1
	verdict.expected[key] = verdict.expected.get(key, 0) + 1


func _judge(held: bool, what: String, details: String) -> bool:
	verdict.assertions += 1
	if not held:
		var caller: Dictionary = get_stack()[2]
		var parts := ["%s:%d" % [caller.source.get_file(), caller.line], context, what, details]
		verdict.failures.append(": ".join(parts.filter(func(part): return part != "")))
	return held


func _same(a: Variant, b: Variant) -> bool:
	var both_text := (a is String or a is StringName) and (b is String or b is StringName)
	var comparable := typeof(a) == typeof(b) or a == null or b == null or both_text or _is_number(a) and _is_number(b)
	return comparable and a == b


func _is_number(value: Variant) -> bool:
	return value is int or value is float


func _show(value: Variant) -> String:
	return str(value) if typeof(value) == TYPE_OBJECT else var_to_str(value)
