"""Gathers what was read, guessed and ignored into a car's import report."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from physics.car.paths import AUTOMATIC
from physics.car.vehicle import Vehicle
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.unity.bindings import Part
from workbench.unity.document import REPAIR
from workbench.unity.hierarchy import Body
from workbench.unity.instances import stored
from workbench.unity.notes import counted


def completed(
    report: ImportReport, body: Body, vehicle: Vehicle, parts: Mapping[str, Part]
) -> ImportReport:
    """Adds what holds for every kind of car to what its own reader has to say."""
    defaults = list(_defaults(parts))
    lost = list(_lost_objects(body))
    file = body.scene.file
    if (defaults or lost) and not file.text.endswith("\n"):
        raise file.error_at(len(file.text), f"the file is cut short; {REPAIR}")
    guesses = list(notes_of(parts, NoteKind.GUESSED))
    fields = [f"{group}.{p}".rstrip(".") for group, part in parts.items() for p in part.guessed]
    if any(guess.path.startswith("colliders.") for guess in guesses):
        automatic = (names for on, names in AUTOMATIC.items() if getattr(vehicle.rigidbody, on))
        fields += [f"rigidbody.{name}" for names in automatic for name in names]
    notes = [*_sources(body), *lost, *report.notes, *_common_parts(body, vehicle, parts)]
    notes += [*notes_of(parts, NoteKind.DEFAULT), *defaults, *guesses, *_assumed_scales(body)]
    fields = [*report.guessed_fields, *(note.path for note in defaults), *fields]
    return ImportReport(_each_once(notes), tuple(dict.fromkeys(fields)))


def notes_of(parts: Mapping[str, Part], kind: NoteKind) -> Iterator[Note]:
    """With paths that start from the car."""
    for group, part in parts.items():
        for note in part.notes:
            if note.kind is kind:
                yield replace(note, path=f"{group}.{note.path}".rstrip("."))


def _each_once(notes: Iterable[Note]) -> tuple[Note, ...]:
    """What is said of several rows, such as each wheel, becomes one note on their list."""
    found: dict[str, Note] = {}
    for note in notes:
        if (first := found.setdefault(note.text, note)).path != note.path:
            found[note.text] = replace(first, path=first.path.partition(".")[0])
    return tuple(found.values())


def _defaults(parts: Mapping[str, Part]) -> Iterator[Note]:
    for group, part in parts.items():
        for path, key in part.missing.items():
            text = f"The file has no {key}, so {group}.{path} has its default value."
            yield part.note(NoteKind.GUESSED, text, f"{group}.{path}")


def _sources(body: Body) -> Iterator[Note]:
    objects = [body.rigidbody, *(part.component for part in body.attached)]
    names = {stored(o).file.path.name: None for o in objects}
    names.pop(body.scene.file.path.name, None)
    if names:
        text = f"Objects from {', '.join(names)}, with the overrides of each instance."
        yield Note(NoteKind.READ, text)


def _common_parts(body: Body, vehicle: Vehicle, parts: Mapping[str, Part]) -> Iterator[Note]:
    text = f"The Rigidbody: {vehicle.rigidbody.mass:g} kg."
    yield body.rigidbody.note(NoteKind.READ, text, "rigidbody")
    solids = [p for name, p in parts.items() if name.startswith("colliders.") and not p.guessed]
    if solids:
        text = f"{counted(len(solids), 'collider')}."
        yield Note(NoteKind.READ, text, "colliders")
    if parts["physics_material"].values:
        yield Note(NoteKind.READ, "The colliders' physic material.", "physics_material")
    if parts["simulation"].values:
        step, gravity = vehicle.simulation.fixed_timestep, vehicle.simulation.gravity.y
        text = f"The project's settings: a timestep of {step:g} s and gravity of {gravity:g} m/s²."
        yield Note(NoteKind.READ, text, "simulation")


def _assumed_scales(body: Body) -> Iterator[Note]:
    lineage = list(body.node.lineage())
    if not all(node.transform for node in lineage):
        text = "The car hangs inside a model or a missing prefab, which is assumed not to scale it."
        yield Note(NoteKind.GUESSED, text)
    scene = body.scene
    roots = {body.nodes.get(scene.roots.get(i, 0)): why for i, why in scene.models.items()}
    for node in lineage:
        if node in roots:
            yield Note(
                NoteKind.GUESSED,
                f"{node.name!r} is the root of a model that cannot be read ({roots[node]}). Its "
                "scale is taken as 1, except where the instance overrides it.",
            )


def _lost_objects(body: Body) -> Iterator[Note]:
    scene = body.scene
    nodes = {body.node, *(n for part in body.attached for n in part.node.lineage(body.node))}
    for node in sorted(nodes, key=lambda node: node.name):
        if node.game_object and node.transform:
            listed = node.game_object.links("m_Component") + node.transform.links("m_Children")
            if any(i and i not in scene.objects and i not in scene.removed for i in listed):
                text = f"{node.name!r} lists a component or child that is not in the file."
                yield node.game_object.note(NoteKind.IGNORED, text)
