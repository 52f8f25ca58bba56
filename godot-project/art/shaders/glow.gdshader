// Coins, clouds and dust: bright from every side, and never in shadow.
shader_type spatial;
render_mode unshaded;

#include "glow.gdshaderinc"

uniform vec3 color : source_color;
uniform vec3 top_color : source_color;
uniform float shine = 0.0;

void fragment() {
	ALBEDO = glowing(color, top_color, shine, NORMAL);
}
