"""Listing a file's backups, and putting one back."""

from datetime import UTC, datetime

import pytest

from physics.core.params import InputError
from workbench.common.outputs import (
    MOST_BACKUPS,
    backup_folder,
    backups_of,
    restore_backup,
    write_output,
)


def contents(file):
    return [each.path.read_bytes() for each in backups_of(file)]


def test_backups_are_listed_newest_first_and_restoring_keeps_what_it_replaces(tmp_path):
    file, start = tmp_path / "My-Car.prefab", datetime.now(UTC)
    assert backups_of(file) == []
    for data in (b"a", b"b", b"c"):
        write_output(file, data)
    (backup_folder(file.resolve()) / "1-stray.txt").touch()
    assert contents(file) == [b"b", b"a"]
    assert start <= backups_of(file)[0].time <= datetime.now(UTC)
    restore_backup(backups_of(file)[-1], file)
    assert (file.read_bytes(), contents(file)) == (b"a", [b"c", b"b", b"a"])


def test_the_oldest_can_be_restored_though_that_drops_it(tmp_path):
    file = tmp_path / "Car.prefab"
    for number in range(MOST_BACKUPS + 1):
        write_output(file, b"%d" % number)
    oldest = backups_of(file)[-1]
    restore_backup(oldest, file)
    with pytest.raises(InputError):
        restore_backup(oldest, file)
    assert file.read_bytes() == b"0"
