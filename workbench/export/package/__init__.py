"""A car as a .unitypackage: a prefab with its scripts and materials."""

from workbench.export.package.assets import plan

__all__ = ["plan"]
