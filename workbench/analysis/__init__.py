"""The standard tests, their metrics, and reports."""
