"""The ground and its materials."""
