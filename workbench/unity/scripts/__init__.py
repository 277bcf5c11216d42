"""A car's scripts: which those are, what they see, and where their fields are stored."""
