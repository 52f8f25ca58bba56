shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 color : source_color = vec3(0.47, 0.82, 0.96);
uniform vec3 light_color : source_color = vec3(0.68, 0.93, 1.0);

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	// The streaks slide as the eye moves, as a gleam does.
	vec2 point = world_position.xz + 0.25 * CAMERA_POSITION_WORLD.xz;
	float slant = point.x + point.y * 0.7;
	float gleam = edge(sin(slant * 1.3) - 0.8) + edge(sin(slant * 1.3 + 1.1) - 0.985);
	vec3 tint = mix(mix(color, light_color, edge(noise(world_position.xz * 0.45) - 0.5)), vec3(1.0), 0.5 * gleam);
	ALBEDO = hazed(tint, world_position, CAMERA_POSITION_WORLD);
}
