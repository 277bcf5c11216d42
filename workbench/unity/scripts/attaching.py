"""Gives an imported car its scripts: their code, their fields, and what is to be said of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from physics.car.vehicle import Vehicle
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.scripting.code import Scripts
from workbench.scripting.field_types import Stored
from workbench.scripting.fields import ScriptFields
from workbench.scripting.known import without_built_in_parts
from workbench.scripting.world import World
from workbench.unity.document import UnityObject
from workbench.unity.hierarchy import Body
from workbench.unity.notes import counted
from workbench.unity.script_files import ScriptFiles
from workbench.unity.scripts.harmless import leaves_physics_alone
from workbench.unity.scripts.worlds import Worlds

SCRIPTS = "scripts"  # The path of each note that is made again when a script is saved.
_STAND_IN = (
    "Wherever the built-in controller drives in place of the scripts, its torque, brakes and "
    "steering are guessed from the mass and the wheel radius."
)
_MOST_NAMES = 6


@dataclass(frozen=True)
class ScriptPlace:
    """Where one script's fields are stored."""

    source: UnityObject
    stored: Stored
    asset: str  # The file of a ScriptableObject, from the project's folder.


@dataclass(frozen=True)
class WithScripts:
    vehicle: Vehicle
    report: ImportReport
    places: Mapping[str, ScriptPlace]  # By the path of its fields.
    digests: dict[str, str] = field(default_factory=dict)  # Of the assets that hold some.


def with_scripts(
    vehicle: Vehicle,
    report: ImportReport,
    body: Body,
    wheels: Sequence[UnityObject],
    worlds: Worlds,
    is_known: bool,
) -> WithScripts:
    """`is_known` says that a built-in model does what these scripts do."""
    body_scripts = worlds.body_scripts
    if not any(body_scripts.traits(script).names for script in body_scripts.of(body)):
        return WithScripts(vehicle, report, {})
    world, digest = worlds.of(body, wheels)
    coded, fields = with_code(vehicle, world, digest, body_scripts.files, is_known)
    if is_known:
        return WithScripts(coded, report, {})
    places = {
        fields.world.components[key].path: ScriptPlace(
            worlds.objects.stored[key], stored, worlds.objects.asset_files.get(key, "")
        )
        for key, stored in fields.stored.items()
    }
    kept = [_reworded(note) for note in report.notes if note.kind is not NoteKind.UNKNOWN_SCRIPTS]
    missing = [
        script.component
        for script in body_scripts.of(body)
        if (own := world.components.get(script.component.key))
        and (own.type, own.script) == ("MonoBehaviour", "")
        and not leaves_physics_alone(script, body_scripts.of(body))
    ]
    if missing:
        text = (
            f"No source was found for {counted(len(missing), 'script')} on the car. Each is a "
            "package's or is missing, and does nothing here."
        )
        kept.append(missing[0].note(NoteKind.UNKNOWN_SCRIPTS, text))
    digests = {each.asset: each.source.file.digest for each in places.values() if each.asset}
    return WithScripts(coded, replace(report, notes=(*kept, *notes_on(fields))), places, digests)


def _reworded(note: Note) -> Note:
    """What is said of the built-in controller must hold whoever drives."""
    if is_on_the_stand_in(note):
        return replace(note, text=_STAND_IN)
    if note.kind is NoteKind.IGNORED and note.path.partition(".")[0] == "car_controller":
        return replace(note, text=f"If the built-in controller drives: {note.text}")
    return note


def is_on_the_stand_in(note: Note) -> bool:
    """Such a guess says nothing of a car that its scripts drive."""
    return note.kind is NoteKind.GUESSED and note.path.partition(".")[0] == "car_controller"


def with_code(
    vehicle: Vehicle, world: World, digest: str, files: ScriptFiles, is_known: bool
) -> tuple[Vehicle, ScriptFields]:
    """The scripts that we know get no fields, since the car has their values already."""
    fields = files.field_reader.read(replace(world, scripts=()) if is_known else world)
    imported = replace(vehicle, scripts=None if is_known else fields.values, code=None)
    world = world if is_known else fields.world
    orders = sorted({(each.script, each.order) for each in world.components.values() if each.order})
    whole = f"{digest}:{files.digest_with(orders)}"
    as_run = without_built_in_parts(imported, world) if is_known else imported
    return replace(imported, code=Scripts(whole, world, files.files, as_run, is_known)), fields


def notes_on(fields: ScriptFields) -> Iterator[Note]:
    world = fields.world
    files = (PurePosixPath(world.components[key].script).name for key in world.scripts)
    names = list(dict.fromkeys(files))
    more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    yield Note(NoteKind.READ, f"The source of {', '.join(names[:_MOST_NAMES])}{more}.", SCRIPTS)
    for problem in fields.problems:
        yield Note(
            NoteKind.IGNORED, f"{problem}. Its fields are not shown.", SCRIPTS, *problem.where
        )
