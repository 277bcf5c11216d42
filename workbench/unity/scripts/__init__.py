"""A project's scripts: which are a car's, what they see, and where their fields are stored."""
