#version 330 core
#include "attributes.glsl"
#include "daylight.glsl"

uniform vec3 base_colour;  // For the plane, whose mesh has none.
uniform vec4 pattern_x;  // Each turns a point into cells of the grid, with a small offset.
uniform vec4 pattern_z;
uniform float haze_distance;

out vec2 cell;
out vec3 in_haze;
flat out vec3 colour;
flat out float markings;
flat out float plain;  // Paint and kerbs carry no pattern.
flat out float turf;
flat out float road;

void main() {
    vec4 from_eye = model * vec4(vertex_position, 1.0);
    vec3 normal = normalize(mat3(model) * vertex_normal);
    cell = vec2(dot(pattern_x, from_eye), dot(pattern_z, from_eye));
    in_haze = from_eye.xyz / haze_distance;
    colour = (base_colour + vertex_colour) * (0.68 + 0.4 * dot(normal, TO_SUN));
    markings = smoothstep(0.3, 0.6, normal.y);  // They would smear down a wall.
    plain = vertex_detail.x;
    turf = vertex_detail.y;
    road = vertex_detail.z;
    gl_Position = to_screen * from_eye;
}
