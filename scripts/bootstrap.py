"""Sets a fresh machine up, with the standard library alone: system packages, then `.venv`."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import venv
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

# On import, for a Mac comes with Python 3.9, which cannot even load the other scripts.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("The workbench needs Python 3.11 or later.")

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")

# What Qt links against, an OpenGL driver and a font.
WINDOW_PACKAGES = (
    "libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libglib2.0-0 libdbus-1-3 libfontconfig1 "
    "libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-glx0 libxcb-icccm4 libxcb-image0 "
    "libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 "
    "libxcb-util1 libxcb-xfixes0 libxcb-xkb1 fonts-dejavu-core"
)
TEST_PACKAGES = "xvfb xauth xdotool x11-xkb-utils mono-mcs"


def prepare(for_tests: bool) -> None:
    packages = WINDOW_PACKAGES.split() + (TEST_PACKAGES.split() if for_tests else [])
    if not find_spec("ensurepip"):  # Debian ships it apart from Python.
        packages.append(f"python3.{sys.version_info.minor}-venv")
    install_system_packages(packages)
    install_project("[test]" if for_tests else "")


def missing_packages(wanted: Sequence[str]) -> list[str]:
    """Empty on a system that does not use Debian's packages."""
    if not (shutil.which("dpkg-query") and shutil.which("apt-get")):
        return []
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Abbrev} ${Package}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    # Newer releases add t64 to some libraries' names.
    have = {line.split()[-1].removesuffix("t64") for line in lines if line[1:2] == "i"}
    return [name for name in wanted if name not in have]


def install_system_packages(wanted: Sequence[str]) -> None:
    if not (missing := missing_packages(wanted)):
        return
    print(f"Installing system packages: {' '.join(missing)}", file=sys.stderr)
    install = ["apt-get", "install", "--yes", "--no-install-recommends", *missing]
    asks = [] if sys.stdin and sys.stdin.isatty() else ["--non-interactive"]
    as_root = [] if os.geteuid() == 0 else ["sudo", *asks]
    quiet = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive"]
    if shutil.which(quiet[0]):
        _succeeds([*quiet, "apt-get", "update"])  # One dead source need not stop the install.
        if _succeeds([*quiet, *install]):
            return
    sys.exit(f"Run this, then try again:\n  sudo apt-get update && sudo {shlex.join(install)}")


def install_project(extras: str) -> None:
    """Does nothing when the same pyproject.toml was last installed from the same folder."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    if (
        PYTHON.exists()
        and stamp.is_file()
        and stamp.read_text() in (digest + extras, f"{digest}[test]")
    ):
        return
    print("Installing into .venv. This takes a few minutes, once.", file=sys.stderr)
    if not (PYTHON.exists() and _succeeds([str(PYTHON), "-c", "import pip"])):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if not _succeeds([str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]):
        sys.exit("The install failed; pip's message above says why.")
    stamp.write_text(digest + extras)


def _succeeds(command: Sequence[str]) -> bool:
    """Its output goes to standard error, so that a command's JSON stays clean."""
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0
