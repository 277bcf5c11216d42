#version 330 core
#include "daylight.glsl"

uniform float lanes;  // Only the open plane has them painted on.
in vec2 cell;
in vec3 in_haze;
flat in vec3 colour;
flat in float markings;
flat in float plain;
flat in float turf;
flat in float road;
out vec4 pixel;

// How much of a pixel is covered by stripes centred on the multiples of a period, for x and z.
// Where they are finer than a pixel it gives their average, so that nothing shimmers.
vec2 stripes(vec2 point, vec2 footprint, vec2 period, vec2 width) {
    vec2 from_middle = abs(fract(point / period + 0.5) - 0.5) * period;
    vec2 covered = clamp((0.5 * width - from_middle) / footprint + 0.5, vec2(0.0),
                         min(width / footprint, 1.0));
    return mix(covered, width / period, clamp(2.0 * footprint / period - 0.4, 0.0, 1.0));
}

// From -0.5 to 0.5 in small squares, fading to 0 where they are finer than a pixel.
float grain(vec2 point, vec2 footprint, float per_cell) {
    vec2 square = floor(fract(point / 40.0) * 40.0 * per_cell);
    vec2 mixed = fract(square * vec2(0.1031, 0.0973));
    mixed += dot(mixed, mixed.yx + 33.33);
    float noise = fract((mixed.x + mixed.y) * mixed.x) - 0.5;
    return noise * clamp(1.2 - 0.6 * per_cell * max(footprint.x, footprint.y), 0.0, 1.0);
}

void main() {
    vec2 footprint = fwidth(cell) + 1e-5;
    vec2 grid = stripes(cell - 1.0, footprint, vec2(2.0), vec2(0.035));
    vec2 slab = vec2(mix(10.0, 4.0, turf));
    vec2 slabs = stripes(cell, footprint, 2.0 * slab, slab) - 0.5;
    vec2 dashes = stripes(cell - vec2(2.5, 0.0), footprint, vec2(5.0, 8.0), vec2(0.13, 3.0));
    float lane = lanes * step(abs(fract(cell.x / 20.0 + 0.5) - 0.5), 0.25);

    float tone = 0.22 * slabs.x * slabs.y + 0.2 * max(grid.x, grid.y);
    float speckle = grain(cell, footprint, mix(25.0, 10.0, turf));
    tone = mix(tone, 0.11 * slabs.y + 0.04 * slabs.x + 0.16 * speckle, turf);  // Mown in bands.
    tone = mix(tone, 0.13 * speckle, road);
    vec3 ground = colour * (1.0 + markings * tone);
    ground = mix(ground, vec3(0.9, 0.9, 0.86), 0.8 * markings * lane * dashes.x * dashes.y);

    // Upright faces get warning stripes, which also show how near they are.
    float run = cell.x + cell.y;
    float warning = stripes(vec2(run), vec2(fwidth(run) + 1e-5), vec2(4.0), vec2(2.0)).x;
    ground *= mix(vec3(1.0), mix(vec3(1.5), vec3(1.6, 0.6, 0.3), warning), 1.0 - markings);

    ground = mix(ground, colour, plain);

    pixel = vec4(mix(HORIZON, ground, clearness(length(in_haze))), 1.0);
}
