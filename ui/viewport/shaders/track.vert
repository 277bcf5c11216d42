#version 330 core
#include "model_attributes.glsl"
#include "daylight.glsl"

layout(location = 4) in mat3x4 placement;  // Its columns are the rows of a matrix.
uniform float plain;  // 1 for a material with no texture, which gets our grain.
out vec4 colour;
out vec2 uv;
out float above_eye;

// The light is worked out here, because a scene covers many pixels and software pays for each.
void main() {
    vec3 in_scene = vec4(vertex_position, 1.0) * placement;
    vec3 x = placement[0].xyz, y = placement[1].xyz, z = placement[2].xyz;
    vec3 normal = vertex_normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
    // Grain would not show on black, and the sun would burn white out.
    vec3 albedo = mix(0.94 * vertex_colour.rgb, 0.07 + 0.92 * vertex_colour.rgb, plain);
    colour = vec4(albedo * sqrt(daylight(normal)), vertex_colour.a);
    uv = mix(vertex_uv, (in_scene.xz + vec2(0.37, 0.61) * in_scene.y) / 8.0, plain);
    vec4 from_eye = model * vec4(in_scene, 1.0);
    above_eye = from_eye.y;
    gl_Position = to_screen * from_eye;
}
