"""Saved runs: a drive's cars and inputs, with the telemetry and the state of every step.

A file is a JSON object. `run_format` is its version, and a newer one is refused:

- 1 has only the inputs (`format_1.py`).
- 2 has `ground` (`ground.py`), and every step in `columns` and `blocks` (`columns.py`,
  `blocks.py`).
- 3 adds `surfaces`.
- 4 adds `op_lists`, where scripts drove (`programs.py`).

`outline.py` has the keys for the cars, the surfaces and the clips.
"""

from workbench.storage.run_file.outline import SUFFIX
from workbench.storage.run_file.reading import read_run
from workbench.storage.run_file.writing import Saved, run_writer, write_run

__all__ = ["SUFFIX", "Saved", "read_run", "run_writer", "write_run"]
