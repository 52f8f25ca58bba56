// The meadow's ground. UV.x is the distance to the footpath.
shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 grass : source_color = vec3(0.31, 0.67, 0.37);
uniform vec3 light_grass : source_color = vec3(0.45, 0.76, 0.38);
uniform vec3 sand : source_color = vec3(0.96, 0.85, 0.61);
uniform vec3 dark_sand : source_color = vec3(0.87, 0.71, 0.47);
uniform vec3 deep : source_color = vec3(0.08, 0.42, 0.72);
uniform float water_height = -0.6;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	float fine = noise(world_position.xz * 1.1);
	float patches = noise(world_position.xz * 0.17) + 0.12 * fine;
	vec3 color = mix(grass, light_grass, 0.4 * edge(patches - 0.45) + 0.4 * edge(patches - 0.7));

	float bare = max(1.1 + 0.4 * fine - UV.x, (-0.08 - 0.1 * fine - world_position.y) * 3.0);
	color = mix(color, mix(dark_sand, sand, edge(bare - 0.14) * (1.0 - 0.3 * edge(fine - 0.75))), edge(bare));

	float under = water_height - world_position.y;
	color = mix(color, deep, smoothstep(0.0, 1.8, under));
	color = mix(color, vec3(1.0), edge(0.07 + 0.03 * sin(TIME * 1.5 + fine * 5.0) - abs(under - 0.02)));
	ALBEDO = hazed(color, world_position, CAMERA_POSITION_WORLD);
}
