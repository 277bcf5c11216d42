"""The meshes and materials that a project's files refer to."""

from workbench.unity.graphics.lookup import Graphics

__all__ = ["Graphics"]
