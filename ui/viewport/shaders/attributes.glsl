#include "placing.glsl"
layout(location = 2) in vec3 vertex_colour;
layout(location = 3) in vec4 vertex_detail;
