"""The standard handling tests, which run on every model."""

from workbench.analysis.manoeuvres.catalogue import (
    METRICS,
    TEST_OF,
    TESTS,
    Metric,
    Outcome,
    Test,
    run_test,
)

__all__ = ["METRICS", "TESTS", "TEST_OF", "Metric", "Outcome", "Test", "run_test"]
