shader_type spatial;
render_mode unshaded, depth_draw_always;

uniform vec3 color : source_color = vec3(0.55, 0.85, 1.0);
uniform float presence = 1.0;

void fragment() {
	float rim = pow(1.0 - abs(dot(NORMAL, VIEW)), 1.5);
	ALBEDO = mix(color, vec3(1.0), rim);
	// It fades near the camera, so that it never hides the player.
	ALPHA = presence * mix(0.4, 0.9, rim) * smoothstep(2.0, 6.0, length(VERTEX));
}
