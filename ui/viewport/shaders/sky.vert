#version 330 core
#include "attributes.glsl"

uniform mat4 from_screen;
out vec3 ray;

void main() {
    gl_Position = vec4(vertex_position.xz, 1.0, 1.0);
    ray = (from_screen * gl_Position).xyz;
}
