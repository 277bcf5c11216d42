"""The body, the wheels and each model's settings."""
