"""A save that fails leaves the old file whole and the document unsaved."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.places import ROOT
from workbench import InputError, load
from workbench.preset_file import write_preset
from workbench.session.document import Document

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and signals")
SAVE = """
import os, resource, signal, sys
from pathlib import Path
from workbench import InputError, load
from workbench.session.document import Document

path = Path(sys.argv[1])
document = Document(load(path), path)
document.edit({"rigidbody.mass": 1500}, "Mass")
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[2]))
try:
    document.save(path)
except InputError as error:
    print(document.modified, error)
"""


@pytest.fixture
def preset(tmp_path):
    path = tmp_path / "mine.toml"
    write_preset(load("sedan"), path)
    before = path.read_bytes()
    yield path
    assert path.read_bytes() == before


def save_with_room_for_100_bytes(preset, handler):
    command = [sys.executable, "-B", "-c", SAVE, preset, handler]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@posix
def test_a_disk_that_fills_in_mid_save(preset):
    said = save_with_room_for_100_bytes(preset, "SIG_IGN").stdout
    assert said == f"True {preset}: cannot write it: {os.strerror(errno.EFBIG)}\n"
    assert list(preset.parent.iterdir()) == [preset]


@posix
def test_a_kill_in_mid_save(preset):
    assert save_with_room_for_100_bytes(preset, "SIG_DFL").returncode == -signal.SIGXFSZ
    assert [draft.stat().st_size for draft in preset.parent.glob(".*.tmp")] == [100]


@pytest.mark.parametrize(
    ("call", "code"), [("open", errno.EROFS), ("open", errno.EACCES), ("replace", errno.EACCES)]
)
def test_a_folder_that_refuses(preset, monkeypatch, call, code):
    def refusing(path, *arguments, **options):
        if path != preset and path.parent == preset.parent:
            raise OSError(code, os.strerror(code))
        return real(path, *arguments, **options)

    real, document = getattr(Path, call), Document(load(preset), preset)
    document.edit({"rigidbody.mass": 1500}, "Mass")
    monkeypatch.setattr(Path, call, refusing)
    with pytest.raises(InputError, match=f"mine.toml: cannot write it: {os.strerror(code)}"):
        document.save(preset)
    assert document.modified
    assert list(preset.parent.iterdir()) == [preset]
