#version 330 core
#include "attributes.glsl"

uniform vec3 right;  // The camera's.
uniform vec3 up;
out vec2 corner;
flat out float opacity;

void main() {
    vec3 centre = (model * vec4(vertex_position, 1.0)).xyz;
    float radius = vertex_detail.z;
    // A puff at the lens would hide the car and fill the screen, so it fades and is then dropped.
    float clear = smoothstep(3.0, 6.0, length(centre) / radius);
    corner = vertex_detail.xy;
    opacity = 0.5 * vertex_detail.w * clear;
    vec3 from_eye = centre + radius * step(0.01, opacity) * (corner.x * right + corner.y * up);
    // Drawn a little nearer, so that the ground does not cut a straight edge through it.
    gl_Position = to_screen * vec4(from_eye * (1.0 - 0.5 * radius / length(centre)), 1.0);
}
