#version 330 core
#include "attributes.glsl"
#include "daylight.glsl"

uniform float haze_distance;
uniform float sunlit;  // 0 for colours that are to be shown as they are.
out vec3 colour;

// All the work is done here, because props cover many pixels and software OpenGL pays for each.
void main() {
    vec4 from_eye = model * vec4(vertex_position, 1.0);
    float light = mix(1.0, 0.85 + 0.36 * dot(vertex_normal, TO_SUN), sunlit);
    colour = mix(HORIZON, vertex_colour * light, clearness(length(from_eye.xyz) / haze_distance));
    gl_Position = to_screen * from_eye;
}
