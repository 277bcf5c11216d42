"""GameObjects and their components, the physics scene, and time."""
