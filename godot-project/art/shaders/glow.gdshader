// Coins, clouds and dust: bright from every side, and never in shadow.
shader_type spatial;
render_mode unshaded;

uniform vec3 color : source_color;
uniform vec3 top_color : source_color;
uniform float shine = 0.0;

void fragment() {
	float lit = dot(NORMAL, normalize(vec3(-0.45, 0.75, 0.5)));
	ALBEDO = mix(mix(color, top_color, smoothstep(-0.25, 0.6, lit)), vec3(1.0), shine * smoothstep(0.62, 0.9, lit));
}
