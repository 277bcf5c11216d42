#version 330 core
#include "daylight.glsl"

uniform vec3 ground_up;  // The haze lies along the ground's horizon, even on a slope.
in vec3 ray;
out vec4 pixel;

void main() {
    pixel = vec4(sky_colour(dot(normalize(ray), ground_up)), 1.0);
}
