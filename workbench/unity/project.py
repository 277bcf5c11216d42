"""The physics settings of the Unity project that a file lies in."""

import os
from contextlib import suppress
from pathlib import Path

from physics.core.params import InputError
from physics.parts.chassis import Simulation
from workbench.cars.notes import Note, NoteKind
from workbench.unity.bindings import IN_CSHARP, Part
from workbench.unity.document import ClassId, UnityFile, UnityObject
from workbench.unity.floats import single

_TIMESTEP_KEY = "Fixed Timestep"
_OTHER_SOLVER = "The project uses the Temporal Gauss Seidel solver; the default one is simulated."
_PHYSICS_KEYS = {
    "gravity": ("m_Gravity",),
    "bounce_threshold": ("m_BounceThreshold",),
    "max_angular_velocity": ("m_DefaultMaxAngularSpeed",),
    "solver_iterations": ("m_DefaultSolverIterations", "m_SolverIterationCount"),
    "solver_velocity_iterations": (
        "m_DefaultSolverVelocityIterations",
        "m_SolverVelocityIterations",
    ),
}


def read_project_settings(file: Path) -> Part:
    part = Part(Simulation, digests={"TimeManager": "", "DynamicsManager": ""})
    part.unwritable = {
        "": f"only a script can set it; {IN_CSHARP}",
        "fixed_timestep": "it belongs to the project; set it in Project Settings > Time",
        **dict.fromkeys(
            _PHYSICS_KEYS, "it belongs to the project; set it in Project Settings > Physics"
        ),
    }
    folder = settings_folder(file)
    if folder is None:
        text = (
            "No ProjectSettings folder lies above the file, so the timestep, gravity and solver "
            "settings are Unity's defaults."
        )
        part.notes.append(Note(NoteKind.DEFAULT, text))
        return part
    if time := _manager(part, folder / "TimeManager.asset", ClassId.TIME_MANAGER):
        _read_timestep(part, time)
    if physics := _manager(part, folder / "DynamicsManager.asset", ClassId.PHYSICS_MANAGER):
        for name, keys in _PHYSICS_KEYS.items():
            part.read(physics, name, *keys)
        if physics.flag("m_SolverType", False):
            part.notes.append(physics.note(NoteKind.IGNORED, _OTHER_SOLVER))
    part.bindings.clear()  # Exporting one car must not change the whole project.
    part.missing.clear()  # Older projects lack the newer keys.
    return part


def settings_folder(file: Path) -> Path | None:
    for parent in file.resolve().parents:
        with suppress(OSError):
            if (folder := parent / "ProjectSettings").is_dir():
                return folder
    return None


def _manager(part: Part, path: Path, class_id: ClassId) -> UnityObject | None:
    """A missing or binary settings file is no reason to refuse a car that can be read."""
    try:
        file = UnityFile(path)
        part.digests[path.stem] = file.digest
        if found := file.of_class(class_id):
            return found[0]
        cause = "it holds no settings"
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ")
    fields = ["fixed_timestep"] if class_id == ClassId.TIME_MANAGER else _PHYSICS_KEYS
    text = f"Unity's defaults stand in for ProjectSettings/{path.name} ({cause})."
    if os.path.lexists(path):
        part.guess(text, *fields)
    else:
        part.notes.append(Note(NoteKind.DEFAULT, text))
    return None


def _read_timestep(part: Part, manager: UnityObject) -> None:
    if count := manager.find(f"{_TIMESTEP_KEY}.m_Count"):  # Unity 6 may count ticks of a clock.
        ticks = manager.require(f"{_TIMESTEP_KEY}.m_Rate.m_Numerator")
        seconds = manager.require(f"{_TIMESTEP_KEY}.m_Rate.m_Denominator")
        if ticks.integer() == 0:
            raise ticks.error("it is 0; set the timestep again in Project Settings > Time")
        step = count.integer() * seconds.integer() / ticks.integer()
        part.keep("fixed_timestep", single(step), count)
    else:
        part.read_number("fixed_timestep", manager.require(_TIMESTEP_KEY))
