"""The parts of Unity's and .NET's libraries that cars use. Importing a module registers it."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages


@cache
def register_all() -> None:
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
