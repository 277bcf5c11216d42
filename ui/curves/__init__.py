"""The friction-curve editor."""
