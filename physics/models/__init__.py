"""Handling models: how the wheels carry and push the body through one step."""
