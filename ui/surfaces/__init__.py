"""The Surfaces dock, its commands, and the notice for a car that ignores the ground."""
