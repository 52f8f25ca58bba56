// toon.gdshader and glow.gdshader in one, for a MeshMerger's mesh. What they take as uniforms is in its vertices:
// COLOR is `color`, CUSTOM0 `top_color` and whether it glows, CUSTOM1 `variation`, UV `sway` and `shine`.
// UV2 is the x and z of the part that the vertex came from.
shader_type spatial;
render_mode ambient_light_disabled, specular_disabled;

#include "toon.gdshaderinc"
#include "glow.gdshaderinc"

varying vec3 tint;
varying vec4 top;

vec3 decoded(vec3 srgb) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return srgb;
#else
	return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
#endif
}

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	VERTEX.x += UV.x * sin(TIME * 1.7 + world_position.x * 0.6 + world_position.z * 0.4);
	top = vec4(decoded(CUSTOM0.rgb), CUSTOM0.a);
	float upward = smoothstep(-0.5, 0.9, normalize(mat3(MODEL_MATRIX) * NORMAL).y);
	tint = mix(decoded(COLOR.rgb), top.rgb, upward * (1.0 - top.a));
	tint = mix(tint, decoded(CUSTOM1.rgb), CUSTOM1.a * noise(UV2 * 0.35));
}

void fragment() {
	ALBEDO = hazed(tint, world_position, CAMERA_POSITION_WORLD) * (1.0 - top.a);
	EMISSION = glowing(tint, top.rgb, UV.y, NORMAL) * top.a;
}
