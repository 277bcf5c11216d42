"""Parts that a car may carry, each with its declaration, its state and its kernels."""
