#version 330 core
#include "daylight.glsl"

uniform sampler2D picture;
uniform float farthest;
in vec4 colour;
in vec2 uv;
in float above_eye;
out vec4 pixel;

void main() {
    vec4 paint = colour * texture(picture, uv, -0.7);
#ifdef CUT_OUT
    if (paint.a < 0.4) discard;
#endif
    float clear = 1.0 - 1.0 / (gl_FragCoord.w * farthest);
    vec3 haze = sky_colour(above_eye * gl_FragCoord.w);
    pixel = vec4(mix(haze, paint.rgb, clear * clear), paint.a);
}
