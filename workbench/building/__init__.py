"""A new car, worked out from a spec sheet."""
