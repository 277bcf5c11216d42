#version 330 core

uniform vec2 half_size;
uniform float strength;
in vec2 point;
out vec4 pixel;

void main() {
    float beyond = length(max(abs(point) - half_size + 1.2, 0.0));
    float light = smoothstep(0.3, 2.6, beyond);
    pixel = vec4(0.0, 0.005, 0.02, strength * (1.0 - light) * (1.0 - 0.5 * light));
}
