// A ball of grass with patches of sand. It is bright all round, since it is walked all round.
shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 grass : source_color = vec3(0.36, 0.78, 0.55);
uniform vec3 light_grass : source_color = vec3(0.52, 0.87, 0.55);
uniform vec3 sand : source_color = vec3(0.99, 0.89, 0.65);

varying vec3 local;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	local = VERTEX;
}

void fragment() {
	float patches = (noise(local.xy * 0.6 + 9.0) + noise(local.yz * 0.6 + 20.0) + noise(local.zx * 0.6 + 30.0)) / 3.0;
	vec3 color = mix(grass, light_grass, edge(patches - 0.5));
	// A footpath runs round it, through both poles.
	color = mix(color, sand, edge(0.3 + patches - abs(local.x)));
	ALBEDO = hazed(color, world_position, CAMERA_POSITION_WORLD);
	EMISSION = 0.16 * ALBEDO * smoothstep(0.3, -0.6, normalize(local).y);
}
