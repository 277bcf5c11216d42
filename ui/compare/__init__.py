"""Comparing the open car, A, with a second one, B."""
