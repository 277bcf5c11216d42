"""The Tests dock: the standard tests of both cars, kept up to date."""
