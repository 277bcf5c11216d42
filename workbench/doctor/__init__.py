"""The doctor: runs a car, says why it misbehaves, and offers the fixes that runs show to work."""

from workbench.doctor.examination import RULES, Finding, examine, intent_of
from workbench.doctor.rule import Severity

__all__ = ["RULES", "Finding", "Severity", "examine", "intent_of"]
