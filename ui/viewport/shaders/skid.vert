#version 330 core
#include "attributes.glsl"

out float side;
out float darkness;

void main() {
    vec3 from_eye = (model * vec4(vertex_position, 1.0)).xyz;
    side = vertex_detail.x;
    darkness = 0.75 * sqrt(vertex_detail.y) / (1.0 + 0.005 * length(from_eye));  // Lost in haze.
    // Nearer along the line of sight, which wins the depth test and moves nothing on the screen.
    gl_Position = to_screen * vec4(0.99 * from_eye, 1.0);
}
