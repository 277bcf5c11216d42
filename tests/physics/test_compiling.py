import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from physics import compiling

ENTRY = """
from toy import compiling, law

@compiling.entry
def step(x):
    return law.force(x)

print(compiling.is_ready(step), step(1.0))
compiling.forget_old_versions(step)
"""
LAW = "from toy.compiling import kernel\n@kernel\ndef force(x):\n    return {} * x\n"


@pytest.mark.long
def test_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    shutil.copy(Path(compiling.__file__), package)
    (package / "stepper.py").write_text(ENTRY)

    def start(factor):
        (package / "law.py").write_text(LAW.format(factor))
        clean = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")}
        command = [sys.executable, "-B", "-c", "import toy.stepper"]
        return subprocess.check_output(command, cwd=tmp_path, env=clean, text=True).split()

    assert start(2) == ["False", "2.0"]
    assert start(2) == ["True", "2.0"]
    assert start(3) == ["False", "3.0"]
    assert len(list(package.rglob("*.nbc"))) == 1
