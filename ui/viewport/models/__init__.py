"""Makes a user's meshes ready to draw. It is slow, needs no OpenGL, and runs on any thread."""
