shader_type sky;

uniform vec3 zenith : source_color;
uniform vec3 middle : source_color;
uniform vec3 horizon : source_color;
// The sine of the angle at which the horizon's colour ends.
uniform float horizon_height = 0.0;

void sky() {
	float height = EYEDIR.y - horizon_height;
	COLOR = mix(mix(horizon, middle, smoothstep(0.0, 0.16, height)), zenith, smoothstep(0.08, 0.45, height));
}
