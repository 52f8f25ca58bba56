// A plain prop: one colour below, another on top.
shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 color : source_color;
uniform vec3 top_color : source_color;
// Copies lean toward this colour by different amounts, up to its alpha.
uniform vec4 variation : source_color = vec4(0.0);
// How far the wind moves it, in metres.
uniform float sway = 0.0;

varying vec3 tint;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	VERTEX.x += sway * sin(TIME * 1.7 + world_position.x * 0.6 + world_position.z * 0.4) * (1.0 - UV.y);
	tint = mix(color, top_color, smoothstep(-0.5, 0.9, normalize(mat3(MODEL_MATRIX) * NORMAL).y));
	if (variation.a > 0.0) {
		tint = mix(tint, variation.rgb, variation.a * noise(MODEL_MATRIX[3].xz * 0.35));
	}
}

void fragment() {
	ALBEDO = hazed(tint, world_position, CAMERA_POSITION_WORLD);
}
