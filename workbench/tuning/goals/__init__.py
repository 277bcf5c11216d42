"""Plain goals, such as "less understeer", which choose their own targets and fields."""

from workbench.tuning.goals.catalogue import GOALS, Goal, goal_named
from workbench.tuning.goals.pursuit import Pursuit, pursue

__all__ = ["GOALS", "Goal", "Pursuit", "goal_named", "pursue"]
