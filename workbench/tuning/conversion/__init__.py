"""The physical first guess of a conversion: what follows from the car's numbers with no search."""
