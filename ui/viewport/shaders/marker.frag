#version 330 core
#include "shading.glsl"

in vec3 from_eye;
in vec3 normal;
out vec4 pixel;

void main() {
    pixel = vec4(sqrt(vec3(0.2, 0.0, 0.0) + shade(vec3(0.8, 0.01, 0.01), 0.4, normal, from_eye)), 1.0);
}
