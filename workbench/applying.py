"""Putting the user's edits into a Unity file, without undoing what was changed there meanwhile."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from physics.params import InputError
from physics.vehicle import Vehicle
from workbench import unity
from workbench.car import Car
from workbench.files import make_folder, read_bytes, write_bytes
from workbench.importing import digest_of, import_again
from workbench.library import user_folder
from workbench.merging import merged, same_in_a_file
from workbench.progress import Progress

MOST_BACKUPS = 20  # Of each file.


class ChangedOnDiskError(InputError):
    def __init__(self, file: Path) -> None:
        super().__init__(
            f"{file}: it, or a prefab or setting that the car uses, has changed since it was "
            "read, so nothing was written"
        )


@dataclass(frozen=True)
class Applied:
    """The car as its file held it before the edits were written, and as it holds it now."""

    before: Car
    car: Car
    backup: Path | None  # None if no byte had to change.


@dataclass(frozen=True)
class Application:
    """A car's edits, as a change to its Unity file as that is now."""

    fresh: Car
    tuned: Vehicle
    patch: unity.Patch
    is_stale: bool  # The file is not as it was when the car was read.

    def write(self) -> Applied:
        patch = self.patch
        if self.is_stale or read_bytes(patch.file) != patch.before:
            raise ChangedOnDiskError(patch.file)
        backup, now = None, self.fresh
        if patch.after != patch.before:
            backup = _back_up(patch.file, patch.before)
            write_bytes(patch.file, patch.after)
            _drop_old_backups(backup.parent)
            now = import_again(now.unity_source)
        held = self._held(now.vehicle)
        source = replace(now.unity_source, digest=digest_of(patch.after), baseline=held)
        return Applied(self.fresh, replace(now, vehicle=held, source=source), backup)

    def _held(self, read_back: Vehicle) -> Vehicle:
        """The edits that reached the file, as the user typed them and not as they were rounded."""
        unrounded = merged(self.tuned, read_back, self.tuned, same_in_a_file)
        # A guess may follow an edit, as torque follows mass. The old guess is no edit for that.
        with_new_guesses = merged(self.fresh.vehicle, self.tuned, unrounded)
        return merged(with_new_guesses, self.tuned, unrounded)


def plan_application(
    car: Car, progress: Progress | None = None, reload: bool = False
) -> Application:
    """Writes nothing. With `reload`, a change to the file up to now is no reason to refuse."""
    source = car.unity_source
    fresh = import_again(source, progress)
    now = fresh.unity_source
    tuned = car.edits_on(fresh.vehicle)
    patch = unity.patch_for(replace(fresh, vehicle=tuned))
    if digest_of(patch.before) != now.digest:
        raise ChangedOnDiskError(source.file)
    differs = (source.digest, source.values_digest) != (now.digest, now.values_digest)
    return Application(fresh, tuned, patch, bool(source.digest) and differs and not reload)


def backup_folder(file: Path) -> Path:
    return user_folder().resolve() / "backups" / digest_of(bytes(file))[:12]


def _back_up(file: Path, data: bytes) -> Path:
    folder = backup_folder(file)
    for parent in folder.parents:
        if parent.name in ("Assets", "Packages") and file.is_relative_to(parent.parent):
            raise InputError(
                f"{folder}: Unity would import a backup kept here; "
                f"set WORKBENCH_HOME to a folder outside {parent.name}"
            )
    make_folder(folder)
    backup = folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{file.stem[:40]}{file.suffix}"
    write_bytes(backup, data)
    return backup


def _drop_old_backups(folder: Path) -> None:
    for old in sorted(folder.glob("[0-9]*-*"))[:-MOST_BACKUPS]:
        with suppress(OSError):
            old.unlink()
