"""Runs every check, after setting up whatever they need. With arguments, runs only pytest."""

import os
import subprocess
import sys

from bootstrap import PROGRAMS, ROOT, prepare

UNCOMPILED = {"NUMBA_DISABLE_JIT": "1"}  # Compiled code has no bounds checks.
# Each worker gets an X server of its own; on a real desktop they would fight for the focus.
WORKERS = ["-n", "2", "--dist", "worksteal"] if sys.platform == "linux" else []
CHECKS: list[tuple[list[str], dict[str, str]]] = [
    (["ruff", "check", "."], {}),
    (["ruff", "format", "--check", "."], {}),
    (["mypy"], {}),
    (["lint-imports"], {}),
    (["pytest", "-q", *WORKERS, "tests/physics", "-m", "not long"], UNCOMPILED),
    (["python", "-c", "import physics.engine as e; e.warm_up()"], {}),  # Once, for all workers.
    (["pytest", "-q", *WORKERS], {}),
]


def passes(command: list[str], variables: dict[str, str]) -> bool:
    print("\n$", *(f"{name}={value}" for name, value in variables.items()), *command, flush=True)
    program = str(PROGRAMS / command[0])
    return subprocess.call([program, *command[1:]], cwd=ROOT, env=os.environ | variables) == 0


if __name__ == "__main__":
    prepare(for_tests=True)
    checks = [(["pytest", *sys.argv[1:]], {})] if sys.argv[1:] else CHECKS
    failed = [" ".join(command) for command, variables in checks if not passes(command, variables)]
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)
