"""Whether a car is the game's car: who drives it, and what had to be guessed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.core.vectors import axes_of, from_euler
from physics.parts.mass import with_automatic_values
from physics.sim.engine import Engine
from workbench.cars.car import Car
from workbench.cars.notes import Note, NoteKind
from workbench.common.progress import Progress
from workbench.meshes.looks import CarLooks
from workbench.scripting.checks import Trials
from workbench.scripting.code import Scripts
from workbench.scripting.overrides import script_values
from workbench.scripting.remarks import Remark, Where
from workbench.scripting.verdict import DrivenBy, Suggestion, Verdict


def verdict_of(car: Car) -> Verdict:
    """For any car, with the import's guesses after those of its scripts."""
    code = car.vehicle.code
    if isinstance(code, Scripts):
        verdict = code.verdict(car.vehicle)
        is_chosen = verdict.driven_by is DrivenBy.GUESS and code.why_built_in(car.vehicle)
        if is_chosen and (car.preset_text or _has_entered_controller(car)):
            headline = "Driven by the built-in controller, because your scripts are switched off"
            verdict = replace(verdict, driven_by=DrivenBy.BUILT_IN, headline=headline)
    elif _has_stand_in(car) or (car.source and not car.vehicle.wheels):
        start = "A guessed controller stands in" if car.vehicle.wheels else "Nothing drives the car"
        headline = f"{start}. No source was found for the car's scripts"
        verdict = Verdict(DrivenBy.GUESS, headline, Trials(car.vehicle).checks)
    else:
        name = "controller" if car.vehicle.model is Model.WHEEL_COLLIDER else f"{car.model} model"
        checks = Trials(car.vehicle).checks
        verdict = Verdict(DrivenBy.BUILT_IN, f"Driven by the built-in {name}", checks)
    return replace(verdict, guesses=(*verdict.guesses, *_imported_guesses(car, verdict.driven_by)))


def suggestions_for(car: Car, progress: Progress | None = None) -> list[Suggestion]:
    code = car.vehicle.code
    return code.suggestions(car.vehicle, progress) if isinstance(code, Scripts) else []


def _is_on_the_controller(note: Note) -> bool:
    return note.kind is NoteKind.GUESSED and note.path.partition(".")[0] == "car_controller"


def _has_entered_controller(car: Car) -> bool:
    """Also where the value that was entered is the one that had been guessed."""
    return any(p.startswith("car_controller.") for p in (car.source.edited if car.source else ()))


def _has_stand_in(car: Car) -> bool:
    """One that the import guessed, and that nobody has entered a value for."""
    baseline = car.source.baseline if car.source and not car.preset_text else None
    return (
        baseline is not None
        and "car_controller" in car.report.guessed_fields
        and not _has_entered_controller(car)
        and (car.vehicle.model, car.vehicle.car_controller, car.vehicle.drivetrain)
        == (baseline.model, baseline.car_controller, baseline.drivetrain)
    )


def _imported_guesses(car: Car, driven_by: DrivenBy) -> Iterator[Remark]:
    is_tracked = bool(car.source and car.source.baseline)
    for note in car.report.notes:
        is_entered = is_tracked and note.path in car.report.guessed_fields
        is_entered = is_entered and note.path not in car.guesses
        if is_entered or (driven_by is DrivenBy.SCRIPTS and _is_on_the_controller(note)):
            continue
        if note.kind is NoteKind.GUESSED:
            yield Remark(f"{note.path or 'The car'}:", note.text, Where(note.file, note.line))
        elif note.kind is NoteKind.UNKNOWN_SCRIPTS:
            yield Remark("Other scripts:", note.text, Where(note.file, note.line))
    if car.jointed_mass:
        why = f"tie {car.jointed_mass:,g} kg to the car, which drives here without that"
        yield Remark("Joints", why)


def probe_summary(car: Car, verdict: Verdict, suggestions: Sequence[Suggestion]) -> dict[str, Any]:
    """As `workbench probe --json` prints it."""
    engine = Engine(car.vehicle)
    engine.settle()
    mass, centre = engine.acting
    looks = car.looks() if car.looks else CarLooks()
    return {
        "name": car.name,
        "driven_by": verdict.driven_by.value,
        "verdict": verdict.headline,
        "checks": verdict.checks._asdict(),
        "guesses": [_remark(each) for each in verdict.guesses],
        "warnings": [_remark(each) for each in verdict.warnings],
        "suggestions": [{"label": each.label, "set": dict(each.values)} for each in suggestions],
        "bindings": dict(verdict.bindings),
        "scripts": list(_scripts(car.vehicle)),
        "acting": {"mass": mass, "center_of_mass": list(centre)},
        "from_colliders": _from_colliders(car.vehicle),
        "model": {"triangles": looks.triangles, "files": list(looks.files)},
    }


def _remark(remark: Remark) -> dict[str, Any]:
    """`why` names the place and the path too, so that the two texts say it all."""
    place = f" ({remark.where})" if remark.where.file else ""
    cure = f"; set {remark.pin}" if remark.pin else ""
    return {
        "what": remark.what.removesuffix(":"),
        "why": remark.why.removesuffix(".") + place + cure,
        "file": remark.where.file or None,
        "line": remark.where.line or None,
        "path": remark.pin or None,
    }


def _scripts(vehicle: Vehicle) -> Iterator[dict[str, Any]]:
    code = vehicle.code
    if not isinstance(code, Scripts):
        return
    used = frozenset[str]() if code.is_known else code.build(vehicle).findings.used_fields
    reaching = {path.rsplit(".", cut)[0] for path in used for cut in range(path.count("."))}
    values, listed = script_values(vehicle), set()
    for key, component in code.world.components.items():
        name, file = PurePosixPath(component.script).stem, component.script
        if (key in code.world.scripts or component.path in reaching) and file:
            prefix = f"{component.path}."
            own = (
                p.removeprefix(prefix) for p in values if component.path and p.startswith(prefix)
            )
            tops = dict.fromkeys(path.partition(".")[0] for path in own)
            fields = {
                top: paths.plain(paths.values_at(vehicle, prefix + top)[0])
                for top in tops
                if prefix + top in reaching
            }
            if (name, component.path) not in listed:
                listed.add((name, component.path))
                path = component.path or None
                yield {"name": name, "file": file, "path": path, "fields": fields}


def _from_colliders(vehicle: Vehicle) -> dict[str, Any]:
    automatic = replace(vehicle.rigidbody, automatic_center_of_mass=True, automatic_tensor=True)
    body = with_automatic_values(automatic, vehicle.colliders)
    axes = np.array(axes_of(from_euler(body.inertia_tensor_rotation)))
    tensor = axes.T @ np.diag(body.inertia_tensor) @ axes
    return {"center_of_mass": list(body.center_of_mass), "inertia": tensor.tolist()}
