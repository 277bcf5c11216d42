"""Saved runs: a drive's cars and inputs, with the telemetry and the state of every step."""

from workbench.storage.run_file.outline import SUFFIX
from workbench.storage.run_file.reading import read_run
from workbench.storage.run_file.writing import Saved, run_writer, write_run

__all__ = ["SUFFIX", "Saved", "read_run", "run_writer", "write_run"]
