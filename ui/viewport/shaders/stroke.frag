#version 330 core

in vec3 colour;
noperspective in vec2 across;
out vec4 pixel;

// A dark fringe keeps a pale line clear against the sky and ice.
void main() {
    float beyond = abs(across.x) - across.y;
    float core = clamp(0.6 - beyond, 0.0, 1.0);
    pixel = vec4(colour * core, clamp(1.0 - beyond / 1.2, 0.0, 1.0));
}
