#version 330 core
#include "shading.glsl"

uniform sampler2D picture;
uniform vec4 tint;  // A colour, and how much of it.
uniform float opacity;
uniform float gloss;
in vec3 from_eye;
in vec3 normal;
flat in vec4 colour;
in vec2 uv;
out vec4 pixel;

void main() {
    vec4 paint = colour;
#ifdef TEXTURED
    paint *= texture(picture, uv, -0.5);
#endif
#ifdef CUT_OUT
    if (paint.a < 0.5) discard;
    paint.a = 1.0;
#endif
    // What is dark stays darker, so that windows and tyres can still be told.
    float brightness = max(paint.r, max(paint.g, paint.b));
    vec3 albedo = mix(paint.rgb, tint.rgb * min(0.3 + 1.2 * brightness, 1.0), tint.a);
    pixel = vec4(sqrt(shade(albedo * albedo, gloss, normal, from_eye)), paint.a * opacity);
}
