"""The places that a car can be driven on."""
