#version 330 core
#include "attributes.glsl"

uniform float pixel_size;  // At a depth of 1.
uniform float lift;  // The share of its distance by which it is drawn nearer.
out vec3 colour;
noperspective out vec2 across;  // From the middle of the line, and its half width, in pixels.

void main() {
    vec4 from_eye = model * vec4(vertex_position, 1.0);
    vec3 side = cross(mat3(model) * vertex_normal, from_eye.xyz);
    float depth = abs((to_screen * from_eye).w);
    colour = vertex_colour;
    across = vec2(vertex_detail.x * (0.5 * vertex_detail.y + 1.2), 0.5 * vertex_detail.y);
    from_eye.xyz += side / max(length(side), 1e-20) * across.x * pixel_size * depth;
    gl_Position = to_screen * vec4((1.0 - lift) * from_eye.xyz, 1.0);
}
