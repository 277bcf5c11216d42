"""The Analysis dock: the whole of the kept drive, to zoom into and measure."""
