// Water that shows who swims in it, from above and from below.
shader_type spatial;
render_mode unshaded, cull_disabled;

#include "toon.gdshaderinc"

uniform vec3 color : source_color = vec3(0.13, 0.7, 0.9);

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	float glint = ripples(world_position.xz, TIME);
	ALBEDO = hazed(mix(color, vec3(1.0), glint), world_position, CAMERA_POSITION_WORLD);
	ALPHA = 0.66 + 0.34 * glint;
}
