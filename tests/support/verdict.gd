## What one test asserted and expected. It outlives the test's scene, so errors while freeing it count too.

const MAX_SHOWN := 12

var assertions := 0
var failures: Array[String] = []
## How many log entries must match each [kind, text].
var expected: Dictionary[Array, int] = {}


## Returns every reason why the test failed, given what it logged.
func conclude(entries: Array[Dictionary]) -> Array:
	var seen: Dictionary[Array, int] = {}
	for entry in entries:
		var keys := expected.keys().filter(func(key): return key[0] == entry.kind and key[1] in entry.text)
		if keys.is_empty():
			var context: String = entry.context + ": " if entry.context else ""
			failures.append("%sunexpected %s: %s" % [context, entry.kind, entry.text])
			continue
		var unmet := keys.filter(func(key): return seen.get(key, 0) < expected[key])
		var key: Array = (unmet + keys)[0]
		seen[key] = seen.get(key, 0) + 1
	for key in expected:
		if seen.get(key, 0) != expected[key]:
			failures.append('expected %d %s with "%s", got %d' % [expected[key], key[0], key[1], seen.get(key, 0)])
	if assertions == 0 and failures.is_empty():
		failures.append("the test asserts nothing")
	if failures.size() > MAX_SHOWN:
		return failures.slice(0, MAX_SHOWN) + ["(%d more)" % (failures.size() - MAX_SHOWN)]
	return failures
