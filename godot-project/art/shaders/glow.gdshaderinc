// Lit from the top left of the screen, wherever the sun is. `normal` is in view space.
vec3 glowing(vec3 below, vec3 above, float highlight, vec3 normal) {
	float lit = dot(normal, normalize(vec3(-0.45, 0.75, 0.5)));
	return mix(mix(below, above, smoothstep(-0.25, 0.6, lit)), vec3(1.0), highlight * smoothstep(0.62, 0.9, lit));
}
