"""Builds the wheel, installs it read-only, and uses it as someone with no checkout would.

The new environment borrows this one's libraries, but cannot see the checkout. It needs Linux with
Xvfb and xdotool. As root, it gives up the right to ignore permissions.
"""

import csv
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bootstrap import ROOT

PACKAGES = "physics", "workbench", "ui", "presets"
PATIENCE = 400  # Seconds for any one program, which may be compiling on a busy machine.
DRIVE_SECONDS = 4


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"The wheel fails: {complaint}")


def files_in(folder: Path) -> dict[str, int]:
    """When each file was last written."""
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.stat().st_mtime_ns for file in files}


def pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps"], check=True)


def built(folder: Path) -> Path:
    pip("wheel", "--no-build-isolation", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    sources = {f"{name}/{file}" for name in PACKAGES for file in files_in(ROOT / name)}
    wanted = {file for file in sources if "__pycache__" not in file and "/." not in file}
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    require(held == wanted, f"it differs from the packages by {sorted(held ^ wanted)}")
    return wheel


def install(wheel: Path, environment: Path) -> None:
    venv.create(environment, symlinks=True)
    pip("--python", environment / "bin" / "python", "install", "--no-index", wheel)
    (packages,) = environment.glob("lib/*/site-packages")
    # Python reads no .pth file in a folder that is added this way, so the checkout stays unseen.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))


@contextmanager
def read_only(folder: Path) -> Iterator[None]:
    before = files_in(folder)
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    require(files_in(folder) == before, "it wrote into the install")


@contextmanager
def started(command: list[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class User:
    """Has a new home folder and a display, and cannot write into the install."""

    def __init__(self, environment: Path, home: Path, display: str) -> None:
        home.mkdir()
        self.home = home
        self._variables = {"HOME": str(home), "DISPLAY": display, "PATH": os.environ["PATH"]}
        self._variables |= {"LANG": "C.UTF-8", "SDL_AUDIODRIVER": "dummy"}
        self._variables["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", "")  # For libpython.
        humble = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
        self._workbench = [*humble, str(environment / "bin" / "workbench")]
        self._window = [*humble, str(environment / "bin" / "workbench-window")]

    def workbench(self, *arguments: str) -> str:
        done = subprocess.run(
            [*self._workbench, *arguments],
            cwd=self.home,
            env=self._variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        require(done.returncode == 0, f"workbench {arguments[0]} said:\n{done.stderr}")
        return done.stdout

    def drive(self, *arguments: str) -> None:
        """Opens the window, and keeps pressing W until it has quit."""
        command = [*self._window, *arguments, "--quit-after", str(DRIVE_SECONDS)]
        deadline = time.monotonic() + PATIENCE
        with started(command, cwd=self.home, env=self._variables, stderr=subprocess.PIPE) as app:
            focus = ["search", "--onlyvisible", "--name", "Handling Workbench", "windowfocus"]
            while app.poll() is None:
                require(time.monotonic() < deadline, "the window did not quit")
                press = ["xdotool", *focus, "keyup", "w", "keydown", "w"]
                subprocess.run(press, env=self._variables, capture_output=True, timeout=PATIENCE)
                time.sleep(0.5)
            said = app.communicate()[1]
            require(app.returncode == 0 and "Traceback" not in said, f"the window said:\n{said}")


def use(user: User) -> None:
    listed = {preset["name"] for preset in json.loads(user.workbench("presets", "--json"))}
    require(listed == {file.stem for file in ROOT.glob("presets/*.toml")}, "it lists other presets")
    user.workbench("export", "winged-gt", "-o", "WingedGt.cs")
    require("class WingedGt" in (user.home / "WingedGt.cs").read_text(), "it exports no C#")

    def machine_code() -> dict[str, int]:
        return {name: when for name, when in files_in(user.home).items() if name.endswith(".code")}

    user.workbench("test", "sedan", "--only", "braking")
    require(first := machine_code(), "the compiled engine is not in the user's folder")
    user.drive("sedan", "--record", "drive.csv")
    require(machine_code() == first, "the second start compiled the engine again")
    require(any(user.home.rglob("settings.ini")), "the settings are not in the user's folder")
    with (user.home / "drive.csv").open() as file:
        speed = max(float(row["speed"]) for row in csv.DictReader(file))
    require(speed > 1.0, f"with W held, the car reached only {speed:.2f} m/s")
    print(f"The wheel works from a read-only install; its car reached {speed:.1f} m/s.")


@contextmanager
def display() -> Iterator[str]:
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    # It complains of each number that it finds taken.
    with started(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        if not (number := screen.stdout and screen.stdout.readline().strip()):
            sys.exit("Xvfb did not start.")
        yield f":{number}"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, environment = Path(name), Path(name) / "environment"
        install(built(folder), environment)
        with read_only(environment), display() as screen:
            use(User(environment, folder / "home", screen))


if __name__ == "__main__":
    main()
