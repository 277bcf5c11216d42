#include "daylight.glsl"

// 1 where a signed distance is negative, with an edge one pixel soft.
float inside(float distance_out) {
    return clamp(0.5 - distance_out / max(fwidth(distance_out), 1e-5), 0.0, 1.0);
}

// Linear light from a surface under a clear coat, which mirrors the sky, the ground and the sun.
vec3 shade(vec3 albedo, float gloss, vec3 normal, vec3 from_eye) {
    vec3 n = normalize(normal);
    vec3 ray = normalize(from_eye);
    vec3 mirrored = reflect(ray, n);
    vec3 diffuse = albedo * daylight(n);

    vec3 sky = sky_colour(mirrored.y);
    vec3 surroundings = mix(vec3(0.07), sky * sky, smoothstep(-0.08, 0.06, mirrored.y));
    float grazing = 1.0 - abs(dot(n, ray));
    float fresnel = 0.07 + 0.55 * grazing * grazing * grazing * grazing;
    float glint = smoothstep(0.965, 1.0, dot(mirrored, TO_SUN));
    return mix(diffuse, surroundings, gloss * fresnel) + gloss * 0.55 * glint * glint;
}
