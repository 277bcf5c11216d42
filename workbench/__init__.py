"""Load a car, change it and drive it, with no screen.

The names in `__all__` are the public interface. Every submodule is internal.
"""

from physics.engine import DivergedError
from physics.params import InputError
from physics.telemetry import Run
from workbench.car import Car
from workbench.loading import load
from workbench.simulation import simulate

__all__ = ["Car", "DivergedError", "InputError", "Run", "load", "simulate"]
