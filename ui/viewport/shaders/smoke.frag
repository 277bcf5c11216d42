#version 330 core

in vec2 corner;
flat in float opacity;
out vec4 pixel;

void main() {
    float density = max(1.0 - dot(corner, corner), 0.0);
    pixel = vec4(0.9, 0.9, 0.91, opacity * density * density);
}
