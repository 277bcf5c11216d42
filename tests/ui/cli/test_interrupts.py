"""Ctrl+C, which a terminal sends to every process of the command, ends it with no traceback."""

import os
import subprocess
import sys

import pytest

from tests.places import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")

SWEEP = "sweep sedan --vary rigidbody.mass=1000:2000:2000 --only step_steer -o out.csv"
# Like the installed command, which each worker process imports again as it starts.
COMMAND = """
import os, signal, sys, time

def press():
    os.killpg(0, signal.SIGINT)

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A build server may ignore it.
{}
if __name__ == "__main__":
    from ui.cli import main
    sys.exit(main())
"""
WHILE_WORKERS_START = """
if __name__ != "__main__":
    for _ in range(2):  # The second comes while the command waits for its workers to end.
        press()
        time.sleep(0.5)
"""
WHILE_IMPORTING = """
sys.addaudithook(lambda event, about: event == "import" and about[0] == "numpy" and press())
"""
WHILE_COMPILING = """
import subprocess

os.environ["NUMBA_CACHE_DIR"] = "empty"
wait = subprocess.Popen.communicate
subprocess.Popen.communicate = lambda *given, **named: press() or wait(*given, **named)
"""


@pytest.mark.parametrize(
    ("moment", "words"),
    [
        (WHILE_WORKERS_START, f"{SWEEP} --workers 3"),
        (WHILE_IMPORTING, SWEEP),
        (WHILE_COMPILING, "run sedan --inputs in.csv -o out.csv"),
    ],
    ids=["workers", "imports", "compiler"],
)
def test_ctrl_c_ends_a_command_quietly(moment, words, tmp_path):
    (tmp_path / "command.py").write_text(COMMAND.format(moment))
    (tmp_path / "in.csv").write_text("t,throttle\n0,1\n600,1\n")
    done = subprocess.run(
        [sys.executable, "command.py", *words.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=300,
    )
    notes = ("Compiling", "Stopped.")
    assert [line for line in done.stderr.splitlines() if not line.startswith(notes)] == []
    assert done.returncode == 130
