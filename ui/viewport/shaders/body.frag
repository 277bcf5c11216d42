#version 330 core
#include "shading.glsl"

in vec3 from_eye;
in vec3 normal;
in vec3 colour;
in vec4 detail;  // Across (-1 to 1), up (0 to 1) and along (-1 to 1) its part, then the part.
out vec4 pixel;

uniform vec3 paint;
uniform float opacity;
uniform float braking;
uniform float reversing;
uniform float side_glass_from;
uniform float door_pillar;
uniform vec2 door;
uniform float bed_to;

const float PLAIN = 0.0, HULL = 1.0, CABIN = 2.0;
const vec3 TRIM = vec3(0.012);
const vec3 GLASS = vec3(0.008, 0.014, 0.022);

float is_part(float part) {
    return step(abs(detail.w - part), 0.5);
}

float rounded_box(vec2 point, vec2 centre, vec2 half_size, float radius) {
    vec2 beyond = abs(point - centre) - half_size + radius;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

void main() {
    vec2 end_on = vec2(abs(detail.x), detail.y);
    float up = detail.y, along = detail.z;

    float between_rails = abs(up - 0.46) - 0.36;
    float screens = max(between_rails, end_on.x - 0.80);
    float side_glass = max(between_rails, max(along - 0.80, side_glass_from - along));
    float glass = is_part(CABIN) * inside(min(screens, side_glass));
    float pillar = glass * inside(abs(along - door_pillar) - 0.035);

    float hull = is_part(HULL);
    float nose = hull * step(0.7, along), tail = hull * step(along, -0.7);
    float from_headlamp = rounded_box(end_on, vec2(0.65, 0.7), vec2(0.2, 0.075), 0.06);
    float headlamp = nose * inside(from_headlamp), bezel = nose * inside(from_headlamp - 0.025);
    float grille = nose * inside(min(
        rounded_box(end_on, vec2(0.0, 0.66), vec2(0.38, 0.11), 0.07),
        rounded_box(end_on, vec2(0.0, 0.26), vec2(0.72, 0.09), 0.07)));
    float tail_lamp = tail * inside(min(
        rounded_box(end_on, vec2(0.68, 0.74), vec2(0.24, 0.08), 0.05),
        rounded_box(end_on, vec2(0.0, 0.77), vec2(0.5, 0.018), 0.01)));
    float back_lamp = tail * inside(rounded_box(end_on, vec2(0.55, 0.7), vec2(0.09, 0.03), 0.02));
    float plate = tail * inside(rounded_box(end_on, vec2(0.0, 0.5), vec2(0.26, 0.075), 0.02));
    float skirt = hull * inside(up - 0.08 - 0.16 * smoothstep(0.85, 0.95, -along));

    vec2 side_on = vec2(along, up);
    vec2 door_centre = vec2(0.5 * (door.x + door.y), 0.7);
    float from_door = rounded_box(side_on, door_centre, vec2(0.5 * (door.y - door.x), 0.54), 0.04);
    float seam = max(1.0 - abs(from_door) / max(fwidth(from_door), 1e-5), 0.0);
    float handle = inside(rounded_box(side_on, vec2(door.x + 0.07, 0.8), vec2(0.035, 0.018), 0.01));
    float door_lines = hull * step(0.85, end_on.x) * max(0.5 * seam, 0.85 * handle);

    float bed = hull * step(0.99, up) * inside(max(end_on.x - 0.84, max(along - bed_to, -0.93 - along)));

    float painted = 1.0 - is_part(PLAIN);
    float trim = max(max(max(grille, skirt), max(pillar, bezel)), max(door_lines, bed));
    vec3 albedo = mix(colour, paint * paint, painted);
    albedo = mix(albedo, GLASS, glass);
    albedo = mix(albedo, TRIM, trim);
    albedo = mix(albedo, vec3(0.7), plate);
    vec3 light = shade(albedo, painted * (1.0 - 0.8 * trim) + 0.4 * glass, normal, from_eye);

    light = mix(light, vec3(0.95, 0.95, 0.85), headlamp);
    light = mix(light, mix(vec3(0.22, 0.004, 0.006), vec3(1.0, 0.03, 0.02), braking), tail_lamp);
    light = mix(light, vec3(1.0), back_lamp * reversing);
    pixel = vec4(sqrt(light), opacity);
}
