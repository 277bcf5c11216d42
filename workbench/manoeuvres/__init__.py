"""The standard handling tests, which run on every model."""

from workbench.manoeuvres.catalogue import METRICS, TESTS, Metric, Outcome, Test, run_test

__all__ = ["METRICS", "TESTS", "Metric", "Outcome", "Test", "run_test"]
