"""Load a car, change it and drive it, with no screen.

The names in `__all__` are the public interface. Every submodule is internal.
"""

from physics.core.params import InputError
from physics.sim.engine import DivergedError
from physics.sim.telemetry import Run
from workbench.cars.car import Car
from workbench.storage.loading import load
from workbench.storage.simulating import simulate

__all__ = ["Car", "DivergedError", "InputError", "Run", "load", "simulate"]
