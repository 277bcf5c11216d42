"""What a test needs from the machine. CI must have it all."""

import os
import shutil

import pytest


def require(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def require_program(name):
    require(shutil.which(name), f"the program {name}")
