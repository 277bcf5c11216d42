"""Lists the cars in a project, or in any folder of one."""

from dataclasses import dataclass
from pathlib import Path

from physics.core.params import InputError
from workbench.cars.car import UNITY_SUFFIXES, Car
from workbench.common import lfs
from workbench.common.files import read_bytes
from workbench.common.progress import Progress, never_falling, share_of
from workbench.unity.assets import asset_folders, files_under, is_folder, size_of
from workbench.unity.candidates import NoCarError
from workbench.unity.instances import source_guids_in
from workbench.unity.reader import cars_of
from workbench.unity.sources import SCRIPT_WHEEL_FIELDS, Sources

_SIGNS_OF_A_CAR = ("WheelCollider", lfs.POINTER, *SCRIPT_WHEEL_FIELDS)


@dataclass(frozen=True)
class FileOfCars:
    file: Path
    cars: tuple[Car, ...] = ()
    problem: str = ""  # Why a file that may hold a car gave none.


def find_cars(folder: Path, progress: Progress | None = None) -> list[FileOfCars]:
    """Every prefab and scene under a folder that holds a car, or may but cannot be read."""
    if not is_folder(folder):
        raise InputError(f"{folder}: there is no such folder")
    report = never_falling(progress)
    own = [each for each in asset_folders(folder.resolve()) if each.parent == folder.resolve()]
    sizes = {
        file: size
        for top in [folder / each.name for each in own] or [folder]
        for file in files_under(top, report)
        if file.suffix.lower() in UNITY_SUFFIXES and (size := size_of(file))
    }
    projects: dict[tuple[Path, ...], Sources] = {}
    found, start, total = [], 0, sum(sizes.values())
    for file, size in sizes.items():
        project = tuple(asset_folders(file.parent.resolve()))
        if project not in projects:
            projects[project] = Sources(file.parent if project else folder, report)
        step = share_of(report, start / total, (start + size) / total)
        if entry := _entry(file, projects[project], step):
            found.append(entry)
        start += size
    report(1.0)
    return found


def _entry(file: Path, sources: Sources, progress: Progress) -> FileOfCars | None:
    try:
        return FileOfCars(file, tuple(cars_of(file, sources, progress)))
    except NoCarError:
        return None
    except InputError as error:
        return FileOfCars(file, problem=str(error)) if _may_hold_a_car(file, sources) else None


def _may_hold_a_car(file: Path, sources: Sources) -> bool:
    try:
        data = read_bytes(file).replace(b"\0", b"")  # Also spells out UTF-16.
    except InputError:
        return True
    text = data.decode("latin-1")
    if any(sign in text for sign in _SIGNS_OF_A_CAR):
        return True
    if "%YAML" not in text[:1024]:  # A binary scene does not spell out what it has instances of.
        return file.suffix.lower() == ".unity" and "m_Modifications" in text
    used = map(sources.get, source_guids_in(data))
    return any(source.holds_wheels or source.problem or source.inner_problems for source in used)
