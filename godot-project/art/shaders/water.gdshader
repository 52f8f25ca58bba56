shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 color : source_color = vec3(0.25, 0.76, 0.93);

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	float glint = ripples(world_position.xz, TIME);
	ALBEDO = hazed(mix(color, vec3(1.0), glint), world_position, CAMERA_POSITION_WORLD);
}
