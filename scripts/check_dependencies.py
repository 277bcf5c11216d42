"""Checks that an install builds nothing from source, on any system that the README names.

Like pip, it takes the newest release that a requirement allows, whether or not that has a wheel.
Only the registry's lists are read. With an argument, it checks that file of requirements instead.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bootstrap import ROOT

# Each system, as uv names it, with the oldest and the newest Python.
PYTHONS = {
    "x86_64-pc-windows-msvc": ("3.11", "3.14"),
    "x86_64-manylinux_2_34": ("3.11", "3.14"),
    "aarch64-apple-darwin": ("3.11", "3.14"),
    "x86_64-apple-darwin": ("3.11", "3.13"),  # Its last numba runs on no later one.
}
PATIENCE = 600  # Seconds for any one answer of uv's.


def problem_on(system: str, python: str, requirements: Path) -> str:
    resolve = [sys.executable, "-m", "uv", "pip", "compile", "--no-header", "--no-annotate"]
    resolve += ["--python-platform", system, "--python-version", python, "--python", sys.executable]
    pins = ""
    # Asked for wheels from the start, uv would go back to an older release, and pip does not.
    for source in ([str(requirements)], ["-", "--no-deps", "--only-binary", ":all:"]):
        done = subprocess.run(
            resolve + source, input=pins, capture_output=True, encoding="utf-8", timeout=PATIENCE
        )
        if done.returncode:
            return f"On {system} with Python {python}:\n{done.stderr}"
        pins = done.stdout
    return ""


def main() -> None:
    wanted = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "pyproject.toml"
    targets = [(system, python) for system, pythons in PYTHONS.items() for python in pythons]
    with ThreadPoolExecutor(len(targets)) as pool:
        problems = "".join(pool.map(lambda each: problem_on(each[0], each[1], wanted), targets))
    if problems:
        sys.exit(problems)
    print(f"Every dependency has a wheel for {', '.join(PYTHONS)}.")


if __name__ == "__main__":
    main()
