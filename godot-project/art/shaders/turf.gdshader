// A block of earth with a grass top. The mesh's origin is on that top.
shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 grass : source_color = vec3(0.60, 0.84, 0.33);
uniform vec3 light_grass : source_color = vec3(0.67, 0.88, 0.38);
uniform vec3 fringe : source_color = vec3(0.36, 0.69, 0.31);
uniform vec3 earth : source_color = vec3(0.91, 0.64, 0.42);
uniform vec3 dark_earth : source_color = vec3(0.76, 0.47, 0.35);
uniform vec3 pebble : source_color = vec3(0.98, 0.80, 0.59);

varying float depth;
varying vec3 facing;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	depth = MODEL_MATRIX[3].y - world_position.y;
	facing = NORMAL;
}

void fragment() {
	float along = world_position.x + world_position.z;
	float band = sin(world_position.y * 2.6 + 0.5 * sin(along * 1.3) + 0.3 * sin(along * 0.47));
	vec3 color = mix(earth, dark_earth, 0.22 * edge(band - 0.2) + 0.65 * smoothstep(0.5, 8.0, depth));

	vec2 grid = vec2(along, world_position.y * 1.5) * 0.8;
	float luck = hash(floor(grid));
	float stone = 0.08 + 0.12 * fract(luck * 9.0) - length(fract(grid) - 0.3 - 0.4 * fract(luck * vec2(31.0, 57.0)));
	color = mix(color, pebble, 0.6 * edge(stone) * step(0.62, luck));

	float scallop = 0.36 + 0.2 * abs(sin(along * PI * 1.1));
	color = mix(color, dark_earth, 0.8 * edge(scallop + 0.14 - depth));
	float checker = edge(sin(world_position.x * PI) * sin(world_position.z * PI));
	vec3 top = mix(fringe, mix(grass, light_grass, checker), smoothstep(0.1, 0.9, facing.y));
	ALBEDO = hazed(mix(color, top, edge(scallop - depth)), world_position, CAMERA_POSITION_WORLD);
}
