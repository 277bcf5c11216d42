"""A whole car: its declaration, its field paths, and the records that kernels read."""
