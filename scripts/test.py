"""Runs every check, after setting up whatever they need. With arguments, runs only pytest."""

import os
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from bootstrap import PROGRAMS, ROOT, prepare

UNCOMPILED = {"NUMBA_DISABLE_JIT": "1"}  # Compiled code has no bounds checks.
# Each worker gets an X server of its own; on a real desktop they would fight for the focus.
WORKERS = ["-n", "2", "--dist", "worksteal"] if sys.platform == "linux" else []


class Check(NamedTuple):
    command: list[str]
    variables: Mapping[str, str] = {}

    def passes(self, output: IO[bytes] | None = None) -> bool:
        """Its output goes to the file, if one is given."""
        words = [*(f"{name}={value}" for name, value in self.variables.items()), *self.command]
        print("\n$", *words, *(["&"] if output else []), flush=True)
        status = subprocess.call(
            [str(PROGRAMS / self.command[0]), *self.command[1:]],
            cwd=ROOT,
            env={**os.environ, **self.variables},
            stdout=output,
            stderr=output,
        )
        return status == 0


ON_ONE_CORE = [
    Check(["ruff", "check", "."]),
    Check(["ruff", "format", "--check", "."]),
    Check(["mypy"]),
    Check(["lint-imports"]),
    Check(
        ["python", "-c", "import physics.sim.engine as e; e.warm_up()"]
    ),  # Once, for all workers.
]
BESIDE_THOSE = [Check(["python", "scripts/check_dependencies.py"])]
if sys.platform == "linux":
    BESIDE_THOSE.append(Check(["python", "scripts/check_wheel.py"]))
ON_ALL_CORES = [
    Check(["pytest", "-q", *WORKERS, "tests/physics", "-m", "not long"], UNCOMPILED),
    Check(["pytest", "-q", *WORKERS]),
]


def failures(checks: list[Check], output: IO[bytes] | None = None) -> list[Check]:
    return [check for check in checks if not check.passes(output)]


def check_everything() -> list[Check]:
    with TemporaryFile() as output, ThreadPoolExecutor() as pool:
        beside = pool.submit(failures, BESIDE_THOSE, output)
        failed = failures(ON_ONE_CORE) + beside.result()
        output.seek(0)
        print(output.read().decode(errors="replace"), end="", flush=True)
    return failed + failures(ON_ALL_CORES)


if __name__ == "__main__":
    prepare(for_tests=True)
    failed = failures([Check(["pytest", *sys.argv[1:]])]) if sys.argv[1:] else check_everything()
    sys.exit(f"Failed: {'; '.join(' '.join(check.command) for check in failed)}" if failed else 0)
