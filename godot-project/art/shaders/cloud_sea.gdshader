// The clouds under the isles, out to the horizon.
shader_type spatial;
render_mode unshaded;

#include "toon.gdshaderinc"

uniform vec3 color : source_color = vec3(0.72, 0.78, 0.96);
uniform vec3 top_color : source_color = vec3(0.98, 0.95, 0.99);

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	vec2 point = world_position.xz + TIME * 0.4;
	float puffs = 0.7 * noise(point * 0.06) + 0.3 * noise(point * 0.19);
	vec3 tint = mix(color, top_color, 0.35 * edge(puffs - 0.33) + 0.35 * edge(puffs - 0.48) + 0.3 * edge(puffs - 0.62));
	ALBEDO = mix(tint, haze_color.rgb, smoothstep(30.0, 260.0, distance(world_position, CAMERA_POSITION_WORLD)));
}
