// A range of hills, with pines, drawn on a quad. Its left and right edges meet, so it can repeat.
shader_type spatial;
render_mode unshaded;

uniform vec3 color : source_color;
uniform vec3 mist : source_color;
// The quad's size, the height of the hills and that of the pines, all in metres.
uniform vec2 size;
uniform float relief = 4.0;
uniform float pine_height = 0.0;
// 0 is rolling hills, 1 is peaks.
uniform float sharpness = 0.0;
uniform float phase = 0.0;

float wave(float angle) {
	return mix(sin(angle), asin(0.98 * sin(angle)) * 0.73, sharpness);
}

float skyline(float x) {
	float turn = TAU * x / size.x + phase;
	float shape = 0.5 * wave(2.0 * turn) + 0.32 * wave(3.0 * turn + 1.0) + 0.18 * wave(7.0 * turn + phase);
	return relief * (shape - 1.0) - pine_height;
}

void fragment() {
	vec2 point = vec2(UV.x, -UV.y) * size;
	float below = skyline(point.x) - point.y;
	float inside = below;
	if (pine_height > 0.0) {
		float spacing = size.x / round(size.x / (pine_height * 0.55));
		float middle = (floor(point.x / spacing) + 0.5) * spacing;
		float grown = fract(sin(middle * 12.7 + phase) * 91.3);
		float drop = (skyline(middle) + pine_height * (0.5 + 0.5 * grown) - point.y) / pine_height;
		float width = pine_height * (0.2 * drop + 0.07 * fract(drop * 4.0));
		float in_grove = step(0.0, sin(TAU * 5.0 * middle / size.x + phase) + grown - 0.6) * step(0.0, drop);
		inside = max(below, mix(-1.0, width - abs(point.x - middle), in_grove));
	}
	ALBEDO = mix(color, mist, smoothstep(0.0, relief * 2.6, 0.6 * below + 0.4 * (-point.y - relief - pine_height)));
	ALPHA = clamp(inside / fwidth(point.x) + 0.5, 0.0, 1.0);
}
