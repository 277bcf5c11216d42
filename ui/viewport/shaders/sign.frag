#version 330 core
#include "daylight.glsl"

uniform sampler2D atlas;
in vec2 in_atlas;
in float clear;
out vec4 pixel;

void main() {
    pixel = vec4(mix(HORIZON, texture(atlas, in_atlas, -0.6).rgb, clear), 1.0);
}
