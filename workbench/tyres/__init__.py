"""Measured tyres, and the ways from them to our curves."""
