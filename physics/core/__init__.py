"""Vectors, parameter declarations, records and compiling."""
