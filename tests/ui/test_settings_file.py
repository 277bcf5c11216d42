"""settings.ini as the first release wrote it, damaged, and hostile."""

import os
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QByteArray, QSettings, Qt

from tests.places import STORED
from tests.readers.damage import damaged, seeded
from ui.analysis.layouts import BUILT_IN, Layout, last_layout, save_layout, saved_layouts
from ui.files.recent import recent_files
from ui.settings import LARGEST, settings
from ui.units import remembered_units

STORED_BYTES = (STORED / "settings.ini").read_bytes()
WET = {'Wet, "slow"': Layout(("yaw_rate", "load"), "distance", "Track map", "lat_accel")}


@pytest.fixture
def start_with(user_folder, monkeypatch):
    """Each time in a new folder, because Qt remembers a file that it has read."""
    numbers = count()

    def start(data):
        (home := user_folder / str(next(numbers))).mkdir()
        (home / "settings.ini").write_bytes(data)
        monkeypatch.setenv("WORKBENCH_HOME", str(home))
        return home / "settings.ini"

    return start


@pytest.fixture
def stored(start_with):
    start_with(STORED_BYTES)


def test_the_stored_file_opens_whole(stored, window, monkeypatch):
    assert window.dockWidgetArea(window.docks["Inspector"]) == Qt.LeftDockWidgetArea
    assert not window.docks["Presets"].isVisible()
    assert (window.live.muted, window.editing.speed_unit.name) == (True, "mph")
    assert settings().value("foldouts/rigidbody.constraints", True, bool) is False
    assert (saved_layouts(), last_layout()) == (WET, BUILT_IN["Ride"])
    monkeypatch.setattr(os.path, "lexists", lambda _: True)
    names = "/games/Tunes/Rallye, été.toml", "/games/Racer/Assets/Kart.prefab"
    assert recent_files() == list(map(Path, names))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_windows_editor_loses_nothing(start_with, encoding):
    start_with(STORED_BYTES.decode().replace("\n", "\r\n").encode(encoding))
    assert saved_layouts() == WET
    assert settings().value("recent")[0].endswith("été.toml")


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize(
    "disguise", ["@Variant", r"\x40Variant", '""@Variant', r"a, @Vari\qant", "\\\n@Variant"]
)
def test_a_pickled_object_is_never_unpacked(start_with, tmp_path, disguise):
    writer = QSettings(str(tmp_path / "made.ini"), QSettings.Format.IniFormat)
    writer.setValue("recent", MakesFolder(tmp_path / "ran"))
    writer.sync()
    text = (tmp_path / "made.ini").read_text().replace("@Variant", disguise)
    data = f"{text}\n[units]\nspeed=mph\n".encode()

    start_with(data)
    assert (recent_files(), remembered_units().speed.name) == ([], "mph")
    assert not (tmp_path / "ran").exists()

    (tmp_path / "bare.ini").write_bytes(data)
    try:  # Without our care, older PySide runs it and newer PySide raises.
        QSettings(str(tmp_path / "bare.ini"), QSettings.Format.IniFormat).value("recent")
    except RuntimeError as error:
        assert "deserialize" in str(error)
    else:
        assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("data", [b"\0\xff", b"a" * (LARGEST + 1)], ids=["binary", "too large"])
def test_an_unreadable_file_is_put_aside_and_a_new_one_begun(start_with, data):
    path = start_with(data)
    save_layout("Mine", Layout())
    assert saved_layouts() == {"Mine": Layout()}
    assert path.with_suffix(".damaged").read_bytes() == data


def test_a_recent_file_that_is_not_text_is_passed_over(start_with):
    start_with(b"[General]\nrecent=@Size(1 2), @ByteArray(.), .\n")
    assert recent_files() == [Path()]


@seeded
@given(damaged(STORED_BYTES))
def test_a_damaged_file_gives_defaults_at_worst(start_with, data):
    start_with(data)
    assert all(isinstance(each, Layout) for each in (last_layout(), *saved_layouts().values()))
    assert all(path.exists() for path in recent_files())
    assert remembered_units().speed.name in ("km/h", "mph")


@seeded
@given(st.text(), st.binary(), st.sampled_from(["/", "C:\\", "\\\\nas\\"]))
def test_whatever_the_window_stores_reads_back(start_with, text, data, root):
    path = start_with(b"")
    save_layout(text, Layout((text,)))
    files = [root + text.replace("\0", ""), root]
    settings().setValue("recent", files)
    settings().setValue("window/docks", QByteArray(data))
    start_with(path.read_bytes())
    assert saved_layouts() == {text: Layout((text,))}
    assert (settings().value("recent"), settings().value("window/docks")) == (files, data)
