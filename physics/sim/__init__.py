"""The stepper, its state, and the engine that runs it."""
