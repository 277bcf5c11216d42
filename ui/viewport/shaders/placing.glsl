layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;

uniform mat4 model;  // To the world's axes, measured from the eye.
uniform mat4 to_screen;
