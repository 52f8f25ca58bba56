extends RefCounted
## Writes binary glTF.

const BYTE := 5121
const SHORT := 5123
const FLOAT := 5126
const WIDTHS := {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

var json := {
	"asset": {"version": "2.0", "generator": "Foothold"},
	"scene": 0,
	"scenes": [{"nodes": [0]}],
	"nodes": [],
	"accessors": [],
	"bufferViews": [],
}
var data := PackedByteArray()


static func numbers(values: Array) -> PackedFloat32Array:
	var result := PackedFloat32Array()
	for value: Variant in values:
		for axis: int in 4 if value is Quaternion else 3:
			# Rounding keeps the files the same where trigonometry differs in its last bit.
			result.append(snappedf(value[axis], 1e-5) + 0.0)
	return result


## Returns the node's index. `parent` is -1 for the root.
func add_node(node_name: String, parent: int, fields := {}) -> int:
	var nodes: Array = json.nodes
	nodes.append(fields.merged({"name": node_name}))
	if parent >= 0:
		nodes[parent].get_or_add("children", []).append(nodes.size() - 1)
	return nodes.size() - 1


## Returns the accessor's index.
func add_accessor(bytes: PackedByteArray, component: int, type: String, fields := {}) -> int:
	var size: int = WIDTHS[type] * {BYTE: 1, SHORT: 2, FLOAT: 4}[component]
	var accessor := {"bufferView": add_view(bytes), "componentType": component, "type": type}
	accessor.count = roundi(bytes.size() / float(size))
	json.accessors.append(accessor.merged(fields))
	return json.accessors.size() - 1


## Returns the buffer view's index.
func add_view(bytes: PackedByteArray) -> int:
	json.bufferViews.append({"buffer": 0, "byteOffset": data.size(), "byteLength": bytes.size()})
	data.append_array(bytes)
	while data.size() % 4 != 0:
		data.append(0)
	return json.bufferViews.size() - 1


## `tracks` holds [node, "rotation", "translation" or "scale", values], with the values spread evenly over the clip.
func add_animation(clip_name: String, seconds: float, tracks: Array) -> void:
	var times := PackedFloat32Array()
	var count: int = tracks[0][2].size()
	for frame in count:
		times.append(seconds * frame / (count - 1))
	var input := add_accessor(times.to_byte_array(), FLOAT, "SCALAR", {"min": [0], "max": [times[-1]]})
	var clip := {"name": clip_name, "channels": [], "samplers": []}
	for track: Array in tracks:
		var output := add_accessor(
			numbers(track[2]).to_byte_array(), FLOAT, "VEC4" if track[1] == "rotation" else "VEC3"
		)
		clip.channels.append({"sampler": clip.samplers.size(), "target": {"node": track[0], "path": track[1]}})
		clip.samplers.append({"input": input, "output": output})
	json.get_or_add("animations", []).append(clip)


func add_extension(extension: String, fields: Dictionary) -> void:
	json.get_or_add("extensionsUsed", []).append(extension)
	json.get_or_add("extensions", {})[extension] = fields


func to_bytes() -> PackedByteArray:
	var text := JSON.stringify({"buffers": [{"byteLength": data.size()}]}.merged(json, true)).to_utf8_buffer()
	while text.size() % 4 != 0:
		text.append(32)
	var bytes := "glTF".to_ascii_buffer() + _words([2, 28 + text.size() + data.size(), text.size()])
	bytes += "JSON".to_ascii_buffer() + text + _words([data.size()])
	return bytes + "BIN".to_ascii_buffer() + PackedByteArray([0]) + data


static func _words(values: PackedInt32Array) -> PackedByteArray:
	return values.to_byte_array()
