"""The open cars, with their undo history and their drives."""
