"""The doctor's answer to what a user says is wrong, and to what has just happened in a drive."""

from workbench.doctor.complaints.catalogue import COMPLAINTS, explain, in_order_for
from workbench.doctor.complaints.recording import Incident, Recording, what_happened

__all__ = ["COMPLAINTS", "Incident", "Recording", "explain", "in_order_for", "what_happened"]
