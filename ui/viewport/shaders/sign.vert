#version 330 core
#include "attributes.glsl"
#include "daylight.glsl"

uniform float haze_distance;
out vec2 in_atlas;
out float clear;

void main() {
    vec4 from_eye = model * vec4(vertex_position, 1.0);
    in_atlas = vertex_detail.xy;
    clear = clearness(length(from_eye.xyz) / haze_distance);
    // A little nearer along the line of sight, so that a distant face stays in front of its board.
    gl_Position = to_screen * vec4(0.998 * from_eye.xyz, 1.0);
}
