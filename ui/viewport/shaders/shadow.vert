#version 330 core
#include "attributes.glsl"

uniform vec2 half_size;  // Of the car's footprint, in widths of the shadow's soft edge.
uniform float lift;  // The share of its distance by which it is drawn nearer.
out vec2 point;

void main() {
    point = vertex_position.xz * (half_size + 2.0);
    gl_Position = to_screen * vec4((1.0 - lift) * (model * vec4(vertex_position, 1.0)).xyz, 1.0);
}
