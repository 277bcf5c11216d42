#version 330 core
#include "shading.glsl"

uniform vec3 tint;
uniform float quartered;  // 1 for the usual sign of a centre of mass.
in vec3 from_eye;
in vec3 normal;
in vec4 detail;  // The point on a ball of radius 1.
out vec4 pixel;

void main() {
    vec3 albedo = tint * tint * (1.0 - 0.98 * quartered * inside(detail.x * detail.y * detail.z));
    pixel = vec4(sqrt(0.25 * albedo + shade(albedo, 0.4, normal, from_eye)), 1.0);
}
