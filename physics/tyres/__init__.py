"""Tyre laws: from slip and load to force."""
