#version 330 core
#include "attributes.glsl"

out vec3 from_eye;
out vec3 normal;
out vec3 colour;
out vec4 detail;

void main() {
    from_eye = (model * vec4(vertex_position, 1.0)).xyz;
    normal = mat3(model) * vertex_normal;
    colour = vertex_colour;
    detail = vertex_detail;
    gl_Position = to_screen * vec4(from_eye, 1.0);
}
