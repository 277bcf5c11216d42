"""Live plots of the drive."""
