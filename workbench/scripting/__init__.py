"""Compiles a user's C# for the machine in `physics.vm`. The C# itself is never executed."""
