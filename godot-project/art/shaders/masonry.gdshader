// Courses of stone on the sides, and flagstones on top.
shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"

uniform vec3 stone : source_color = vec3(0.98, 0.91, 0.78);
uniform vec3 dark_stone : source_color = vec3(0.91, 0.78, 0.66);
uniform vec3 mortar : source_color = vec3(0.76, 0.62, 0.58);
// For a round tower, how many stones go round it.
uniform float stones_round = 0.0;

varying vec3 local;
varying float facing_up;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	local = VERTEX;
	facing_up = abs(NORMAL.y);
}

void fragment() {
	float along = stones_round > 0.0 ? atan(local.x, local.z) / TAU * stones_round : (local.x + local.z) / 1.3;
	vec2 grid = facing_up > 0.7 ? local.xz / 1.3 : vec2(along, local.y / 0.65);
	grid.x += 0.5 * floor(grid.y);
	vec2 inside = (0.5 - abs(fract(grid) - 0.5)) * vec2(1.3, facing_up > 0.7 ? 1.3 : 0.65);
	float joint = 1.0 - smoothstep(0.015, 0.045, min(inside.x, inside.y));
	vec3 color = mix(mix(stone, dark_stone, hash(floor(grid))), mortar, 0.7 * joint);
	ALBEDO = hazed(color, world_position, CAMERA_POSITION_WORLD);
}
