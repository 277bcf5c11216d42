"""scripts/run.py, on its Windows path."""

import os
import subprocess
import sys

import pytest

from tests.places import ROOT

# The console sends Ctrl+C to both. subprocess allows a quarter of a second before it kills.
APP = """#!{python}
import os, signal, sys, time
signal.signal(signal.SIGINT, lambda *_: None)
os.killpg(0, signal.SIGINT)
time.sleep(0.6)
print("closed in order")
sys.exit(7)
"""
AS_ON_WINDOWS = """
import pathlib, runpy, signal, sys
import bootstrap
signal.signal(signal.SIGINT, signal.default_int_handler)  # A build server may ignore it.
bootstrap.prepare, bootstrap.PROGRAMS = lambda for_tests: None, pathlib.Path(sys.argv.pop())
sys.platform = "win32"
runpy.run_path("run.py", run_name="__main__")
"""


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
def test_ctrl_c_leaves_the_window_time_to_close(tmp_path):
    (app := tmp_path / "workbench").write_text(APP.format(python=sys.executable))
    app.chmod(0o755)
    done = subprocess.run(
        [sys.executable, "-c", AS_ON_WINDOWS, tmp_path],
        cwd=ROOT / "scripts",
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=120,
    )
    assert (done.stdout, done.stderr, done.returncode) == ("closed in order\n", "", 7)
