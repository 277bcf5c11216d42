#version 330 core

in float side;
in float darkness;
out vec4 pixel;

void main() {
    pixel = vec4(0.03, 0.03, 0.035, darkness * (1.0 - smoothstep(0.65, 1.0, abs(side))));
}
