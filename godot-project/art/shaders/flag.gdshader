// A pennant on a subdivided quad, fixed along its left edge.
shader_type spatial;
render_mode ambient_light_disabled, specular_disabled, cull_disabled;

#include "toon.gdshaderinc"

uniform vec3 color : source_color;
uniform vec3 stripe : source_color;

void vertex() {
	float wave = UV.x * 6.0 - TIME * 5.0;
	VERTEX.y *= 1.0 - 0.92 * UV.x;
	VERTEX.z += 0.14 * UV.x * sin(wave);
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	// Lit as if it faced up, so that both sides are bright.
	NORMAL = normalize(mat3(VIEW_MATRIX) * vec3(0.7 * cos(UV.x * 6.0 - TIME * 5.0), 1.0, 0.0));
	ALBEDO = hazed(mix(color, stripe, edge(0.06 - abs(UV.x - 0.24))), world_position, CAMERA_POSITION_WORLD);
}
