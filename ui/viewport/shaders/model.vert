#version 330 core
#include "model_attributes.glsl"

out vec3 from_eye;
out vec3 normal;
flat out vec4 colour;
out vec2 uv;

void main() {
    from_eye = (model * vec4(vertex_position, 1.0)).xyz;
    normal = mat3(model) * vertex_normal + vec3(0.0, 1e-6, 0.0);  // One of no length is black.
    colour = vertex_colour;
    uv = vertex_uv;
    gl_Position = to_screen * vec4(from_eye, 1.0);
}
