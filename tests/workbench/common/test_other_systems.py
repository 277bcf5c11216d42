"""Files, where the system behaves as Windows or macOS does."""

import errno
from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench import InputError
from workbench.common import files
from workbench.common.file_names import file_stem, is_device
from workbench.common.outputs import check_output


@pytest.fixture
def car(tmp_path):
    (path := tmp_path / "Car.prefab").write_bytes(b"old")
    return path


@pytest.fixture
def hold(monkeypatch):
    """Another program has a file open for this many seconds, on a clock that only sleep moves."""

    def hold(call, seconds, meanwhile=lambda: None, system="win32"):
        slept, real = [], getattr(Path, call)

        def refusing(*arguments, **options):
            if sum(slept) < seconds:
                meanwhile()
                raise PermissionError(errno.EACCES, "Access is denied")
            return real(*arguments, **options)

        monkeypatch.setattr(files, "sys", SimpleNamespace(platform=system))
        monkeypatch.setattr(files, "time", SimpleNamespace(sleep=slept.append))
        monkeypatch.setattr(Path, call, refusing)
        return slept

    return hold


def test_a_write_outlasts_a_scanner(car, hold):
    hold("replace", 1.0)
    files.write_bytes(car, b"new")
    assert [each.read_bytes() for each in car.parent.iterdir()] == [b"new"]


def test_deleting_outlasts_a_scanner(car, hold):
    hold("unlink", 1.0)
    files.require_writable(car)
    files.delete(car)
    assert not list(car.parent.iterdir())


def test_appending_outlasts_a_scanner(car, hold):
    hold("open", 1.0)
    files.append_bytes(car, b"er")
    assert car.read_bytes() == b"older"


def test_a_file_that_stays_open_is_soon_given_up_with_the_likely_cause(car, hold):
    slept = hold("replace", 60.0)
    with pytest.raises(
        InputError, match=r"Car\.prefab: .*denied; another program may have it open"
    ):
        files.write_bytes(car, b"new")
    assert sum(slept) < 2.0
    assert [each.read_bytes() for each in car.parent.iterdir()] == [b"old"]


def test_what_unity_saves_during_the_wait_is_not_overwritten(car, hold):
    hold("replace", 0.1, lambda: car.write_bytes(b"Unity's"))
    with pytest.raises(InputError, match="has just changed it"):
        files.write_bytes(car, b"new")
    assert [each.read_bytes() for each in car.parent.iterdir()] == [b"Unity's"]


def test_elsewhere_a_refusal_is_final(car, hold):
    slept = hold("replace", 0.1, system="linux")
    with pytest.raises(InputError, match=r"denied$"):
        files.write_bytes(car, b"new")
    assert not slept


def test_an_input_is_known_under_another_letter_case(tmp_path):
    (inputs := tmp_path / "drive.csv").touch()
    if not (shouted := tmp_path / "DRIVE.csv").exists():  # This disk tells the two apart.
        shouted.hardlink_to(inputs)
    with pytest.raises(InputError, match="the command reads this file"):
        check_output(shouted, ".csv", inputs=[inputs])


@pytest.mark.parametrize("name", ["CON", "nul", "Aux.toml", "com1", "LPT²", "prn .tar.gz"])
def test_a_device_s_name_is_never_proposed(name):
    assert is_device(name)
    assert not is_device(f"{file_stem(name)}.toml")


def test_a_proposed_name_keeps_all_that_every_system_allows():
    assert file_stem("Cone 2 Škoda-GT") == "Cone 2 Škoda-GT"
    assert file_stem('<>:"/\\|?*\0\n.') == "_" * 12
