// The look that every surface shares: soft two-tone light, and haze.
// All the light comes from the sun's pass, because Compatibility adds its passes in sRGB and Mobile does not.

global uniform vec4 haze_color : source_color;

varying vec3 world_position;

float hash(vec2 cell) {
	vec2 folded = fract(cell * vec2(0.3719, 0.6173) + 0.27) * 19.0;
	return fract(folded.x * folded.y * (folded.x + folded.y));
}

float noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 share = smoothstep(0.0, 1.0, point - cell);
	vec2 x = vec2(1.0, 0.0);
	return mix(mix(hash(cell), hash(cell + x), share.x), mix(hash(cell + x.yx), hash(cell + 1.0), share.x), share.y);
}

// 0 below zero and 1 above, with an edge one pixel wide.
float edge(float value) {
	return clamp(value / max(fwidth(value), 1e-5) + 0.5, 0.0, 1.0);
}

// How white the surface of water is here.
float ripples(vec2 point, float seconds) {
	float ripple = noise(point * 0.7 + seconds * 0.2) + noise(point * 0.9 - seconds * 0.15);
	return 0.55 * edge(0.035 - abs(ripple - 1.3)) + 0.14 * edge(ripple - 1.3);
}

float haze_at(vec3 point, vec3 eye) {
	return 0.9 * (1.0 - exp(-max(distance(point, eye) - 26.0, 0.0) * 0.008));
}

vec3 hazed(vec3 surface, vec3 point, vec3 eye) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(surface, haze_color.rgb, haze_at(point, eye));
#else
	// Colours are linear here, and mixing them as they are would wash the distance out.
	vec3 mixed = mix(sqrt(surface), sqrt(haze_color.rgb), haze_at(point, eye));
	return mixed * mixed;
#endif
}

void light() {
	float up = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y;
	float sunlit = smoothstep(-0.1, 0.7, dot(NORMAL, LIGHT)) * ATTENUATION;
	vec3 shade = mix(vec3(0.48, 0.42, 0.56), vec3(0.40, 0.52, 0.72), up * 0.5 + 0.5);
	vec3 tone = mix(shade, LIGHT_COLOR / PI, sunlit);
	tone += 0.16 * pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 3.0) * (1.0 - abs(up));
	DIFFUSE_LIGHT += mix(tone, vec3(1.0), haze_at(world_position, INV_VIEW_MATRIX[3].xyz));
}
