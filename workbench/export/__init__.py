"""The formats that a car can be written in."""
