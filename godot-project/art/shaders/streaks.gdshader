// A waterfall or a rising wind: white streaks that run along the mesh's height.
shader_type spatial;
render_mode unshaded, cull_disabled;

#include "toon.gdshaderinc"

uniform vec4 color : source_color;
// In m/s, upward.
uniform float speed = -6.0;
uniform float half_height = 5.0;
// It fades out over this many metres at the bottom, and at the top.
uniform vec2 fade = vec2(3.0, 0.1);

varying float height;

void vertex() {
	height = VERTEX.y;
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	float across = (world_position.x + world_position.z * 0.6) * 5.0;
	float streak = edge(noise(vec2(across, (height - TIME * speed) * 0.35)) - 0.76);
	float ends = smoothstep(0.0, fade.x, half_height + height) * smoothstep(0.0, fade.y, half_height - height);
	ALBEDO = hazed(mix(color.rgb, vec3(1.0), streak), world_position, CAMERA_POSITION_WORLD);
	ALPHA = mix(color.a, 0.75, streak) * ends;
}
