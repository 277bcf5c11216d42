"""A car's own scripts in the window: compiling them, following their files, and who drives."""
