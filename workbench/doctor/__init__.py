"""The doctor: runs a car, says why it misbehaves, and offers the fixes that runs show to work."""

from workbench.doctor.examination import examine, intent_of
from workbench.doctor.finding import Finding
from workbench.doctor.rule import Severity
from workbench.doctor.rules.catalogue import RULES

__all__ = ["RULES", "Finding", "Severity", "examine", "intent_of"]
