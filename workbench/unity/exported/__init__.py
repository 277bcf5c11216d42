"""Reading back a car that was exported as a package."""
