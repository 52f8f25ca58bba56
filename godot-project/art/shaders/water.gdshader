shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 color : source_color = vec3(0.25, 0.76, 0.93);

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	vec2 point = world_position.xz;
	float ripple = noise(point * 0.7 + TIME * 0.2) + noise(point * 0.9 - TIME * 0.15);
	float glint = 0.55 * edge(0.035 - abs(ripple - 1.3)) + 0.14 * edge(ripple - 1.3);
	ALBEDO = hazed(mix(color, vec3(1.0), glint), world_position, CAMERA_POSITION_WORLD);
}
