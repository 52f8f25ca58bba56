extends SceneTree
## Writes every file in res://sounds: `godot --headless --path godot-project -s tools/make_sounds.gd`.

const BEAT := 0.27
## Eight bars of eighth notes, in semitones above middle C; -1 is a rest.
const TUNE: Array[int] = [
	7, -1, 12, 14, 16, -1, 12, -1, 9, -1, 12, 16, 14, -1, 12, -1,
	9, -1, 12, 14, 12, -1, 9, 7, 7, -1, 11, 14, 11, -1, -1, -1,
	16, -1, 19, 16, 14, 12, -1, 7, 9, 12, 16, -1, 14, 12, 9, -1,
	9, -1, 12, -1, 14, -1, 11, 14, 12, -1, -1, 7, 12, -1, -1, -1,
]
const ROOTS: Array[int] = [-12, -15, -19, -17, -12, -15, -17, -12]

var _rate := 22050
var _samples := PackedFloat32Array()


func _init() -> void:
	_glide(0.16, 300.0, 640.0, 0.0)
	_save("jump")
	_glide(0.1, 150.0, 55.0, 0.0)
	_save("land")
	_glide(0.4, 170.0, 560.0, 0.18)
	_save("spring")
	_glide(0.22, 420.0, 190.0, 0.25)
	_save("squish")
	_glide(0.5, 700.0, 130.0, 0.03)
	_save("fall")
	_glide(0.45, 110.0, 70.0, 0.6)
	_save("creak")
	_glide(0.3, 520.0, 160.0, 0.45)
	_save("hurt")
	_chime("heart", [16, 19, 28], 0.07, 0.4)
	_chime("coin", [24, 31], 0.06, 0.3)
	_chime("click", [19], 0.0, 0.08)
	_chime("checkpoint", [12, 16, 19, 24], 0.08, 0.5)
	_chime("goal", [7, 12, 16, 19, 16, 19, 24, 28], 0.11, 0.9)
	_rate = 11025
	for index in TUNE.size():
		if TUNE[index] >= 0:
			_pluck(index * BEAT, TUNE[index], BEAT * (2.0 if TUNE[(index + 1) % TUNE.size()] < 0 else 1.0), 0.3)
		if index % 2 == 0:
			_pluck(index * BEAT, ROOTS[index >> 3] + (7 if index % 4 else 0), BEAT * 2.0, 0.25)
	_save("music")
	quit()


## A tone that slides from one frequency to another, with a warble.
func _glide(seconds: float, from: float, to: float, warble: float) -> void:
	var phase := 0.0
	for index in int(seconds * _rate):
		var time := float(index) / _rate
		phase += TAU * from * pow(to / from, time / seconds) * (1.0 + warble * sin(time * 150.0)) / _rate
		_samples.append(0.5 * (sin(phase) + 0.2 * sin(3.0 * phase)) * _envelope(time, seconds))


func _chime(file: String, notes: Array[int], gap: float, ring: float) -> void:
	for index in notes.size():
		_pluck(index * gap, notes[index], ring, 0.27)
	_save(file)


func _pluck(start: float, note: int, seconds: float, volume: float) -> void:
	var first := int(start * _rate)
	var count := int(seconds * _rate)
	_samples.resize(maxi(_samples.size(), first + count))
	for index in count:
		var time := float(index) / _rate
		var phase := TAU * 261.63 * pow(2.0, note / 12.0) * time
		var tone := sin(phase) + 0.35 * sin(2.0 * phase) * exp(-time * 9.0) + 0.2 * sin(4.0 * phase) * exp(-time * 30.0)
		_samples[first + index] += volume * tone * _envelope(time, seconds)


func _envelope(time: float, seconds: float) -> float:
	return minf(time / 0.004, 1.0) * pow(1.0 - time / seconds, 2.0)


func _save(file: String) -> void:
	var bytes := PackedByteArray()
	bytes.resize(_samples.size() * 2)
	for index in _samples.size():
		bytes.encode_s16(index * 2, int(clampf(_samples[index], -1.0, 1.0) * 32767.0))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = _rate
	stream.data = bytes
	stream.save_to_wav("res://sounds/%s.wav" % file)
	_samples.clear()
