#version 330 core
#include "shading.glsl"

in vec3 from_eye;
in vec3 normal;
in vec4 detail;  // The point on a wheel of radius 1.
out vec4 pixel;

uniform float opacity;
uniform float blur;  // 1 when the wheel spins too fast for its spokes to be seen.

const float SPOKES = 5.0, TAU = 6.2831853;
const vec3 RUBBER = vec3(0.022), ALLOY = vec3(0.72, 0.73, 0.76);

void main() {
    float radius = length(detail.yz);
    float turn = atan(detail.z, detail.y) / TAU;
    float from_spoke = abs(fract(turn * SPOKES) - 0.5) * radius * TAU / SPOKES;
    float spoke = mix(inside(from_spoke - 0.075), 0.14 / (radius + 0.1), blur);
    float rim = inside(radius - 0.69);
    float metal = rim * max(spoke, inside(min(radius - 0.19, 0.62 - radius)));
    metal *= 1.0 - inside(radius - 0.07);

    vec3 behind_spokes = mix(vec3(0.004), vec3(0.05), inside(radius - 0.47));
    float groove = inside(abs(abs(detail.x) - 0.1) - 0.014) * step(0.9, radius);
    vec3 albedo = mix(mix(RUBBER * (1.0 - 0.7 * groove), behind_spokes, rim), ALLOY, metal);
    pixel = vec4(sqrt(shade(albedo, 0.08 + 0.6 * metal, normal, from_eye) + 0.1 * metal), opacity);
}
