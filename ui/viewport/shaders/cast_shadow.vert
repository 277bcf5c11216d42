#version 330 core
#include "attributes.glsl"
#include "daylight.glsl"

uniform float haze_distance;
out float darkness;

void main() {
    vec4 from_eye = model * vec4(vertex_position, 1.0);
    darkness = 0.36 * clearness(2.0 * length(from_eye.xyz) / haze_distance);
    gl_Position = to_screen * from_eye;
}
