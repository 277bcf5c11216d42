#include "placing.glsl"
layout(location = 2) in vec4 vertex_colour;
layout(location = 3) in vec2 vertex_uv;
