extends Logger
## Collects the errors and warnings that the engine, scripts and the extension log, from any thread.

## Put before each message, to say what the test was doing.
var context := ""

var _entries: Array[Dictionary] = []
var _lock := Mutex.new()


## Returns the entries since the last call, each with a `kind` ("error" or "warning"), `text` and `context`.
func take() -> Array[Dictionary]:
	_lock.lock()
	var entries := _entries
	_entries = []
	_lock.unlock()
	return entries


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	_add("warning" if error_type == ERROR_TYPE_WARNING else "error", (code + " " + rationale).strip_edges())


func _log_message(message: String, error: bool) -> void:
	if error:
		_add("error", message.strip_edges())


func _add(kind: String, text: String) -> void:
	# Ticks run flat out here, so on a busy machine they outrun Jolt's threads. It waits for them, and says so.
	if text.begins_with("Jolt Physics job system exceeded"):
		return
	_lock.lock()
	_entries.append({"kind": kind, "text": text, "context": context})
	_lock.unlock()
