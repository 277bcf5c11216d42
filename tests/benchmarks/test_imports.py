"""The benchmarks are run by hand, so a name that they use could go away unnoticed."""

import pkgutil
import subprocess
import sys

import pytest

import tests.benchmarks
from tests.places import ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="Some read memory through `resource`")
def test_every_benchmark_can_be_imported():
    found = pkgutil.iter_modules(tests.benchmarks.__path__, "tests.benchmarks.")
    # In a process of its own, as some set environment variables when they are imported.
    code = f"import {', '.join(module.name for module in found)}"
    ended = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
