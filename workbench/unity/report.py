"""Gathers what was read, guessed and ignored into a car's import report."""

from collections.abc import Iterator, Mapping

from physics.paths import AUTOMATIC
from physics.vehicle import Vehicle
from workbench.car import ImportReport
from workbench.unity.bindings import Part
from workbench.unity.document import REPAIR, UnityObject
from workbench.unity.hierarchy import Body
from workbench.unity.instances import InstanceObject
from workbench.unity.notes import counted


def completed(
    report: ImportReport, body: Body, vehicle: Vehicle, parts: Mapping[str, Part]
) -> ImportReport:
    """Adds what holds for every kind of car to what its own reader has to say."""
    defaults = {
        f"{group}.{path}": f"The file has no {key}, so {group}.{path} has its default value."
        for group, part in parts.items()
        for path, key in part.missing.items()
    }
    lost = list(_lost_objects(body))
    file = body.scene.file
    if (defaults or lost) and not file.text.endswith("\n"):
        raise file.error_at(len(file.text), f"the file is cut short; {REPAIR}")
    guesses = [guess for part in parts.values() for guess in part.guesses]
    fields = [f"{group}.{p}".rstrip(".") for group, part in parts.items() for p in part.guessed]
    if any(part.guesses for group, part in parts.items() if group.startswith("colliders.")):
        automatic = (names for on, names in AUTOMATIC.items() if getattr(vehicle.rigidbody, on))
        fields += [f"rigidbody.{name}" for names in automatic for name in names]
    lists = (
        [*_sources(body), *report.read, *_surroundings(vehicle, parts)],
        [*report.guessed, *defaults.values(), *guesses, *_assumed_scales(body)],
        [*lost, *report.ignored],
        [*report.guessed_fields, *defaults, *fields],
    )
    return ImportReport(*(tuple(dict.fromkeys(each)) for each in lists))


def _sources(body: Body) -> Iterator[str]:
    objects = [body.rigidbody, *(part.component for part in body.attached)]
    names = {_stored(o).file.path.name: None for o in objects}
    names.pop(body.scene.file.path.name, None)
    if names:
        yield f"Objects from {', '.join(names)}, with the overrides of each instance."


def _stored(seen: UnityObject) -> UnityObject:
    return _stored(seen.source) if isinstance(seen, InstanceObject) else seen


def _surroundings(vehicle: Vehicle, parts: Mapping[str, Part]) -> Iterator[str]:
    yield f"The Rigidbody: {vehicle.rigidbody.mass:g} kg."
    solids = [p for name, p in parts.items() if name.startswith("colliders.") and not p.guessed]
    if solids:
        yield f"{counted(len(solids), 'box, sphere or capsule collider')}."
    if parts["physics_material"].values:
        yield "The colliders' physic material."
    if parts["simulation"].values:
        step, gravity = vehicle.simulation.fixed_timestep, vehicle.simulation.gravity.y
        yield f"The project's settings: a timestep of {step:g} s and gravity of {gravity:g} m/s²."


def _assumed_scales(body: Body) -> Iterator[str]:
    lineage = list(body.node.lineage())
    if not all(node.transform for node in lineage):
        yield "The car hangs inside a model or a missing prefab, which is assumed not to scale it."
    scene = body.scene
    roots = {body.nodes.get(scene.roots.get(instance, 0)) for instance in scene.models}
    for node in lineage:
        if node in roots:
            yield (
                f"{node.name!r} is the root of a model, which is not read. Its scale is taken as "
                "1, except where the instance overrides it."
            )


def _lost_objects(body: Body) -> Iterator[str]:
    scene = body.scene
    nodes = {body.node, *(n for part in body.attached for n in part.node.lineage(body.node))}
    for node in sorted(nodes, key=lambda node: node.name):
        if node.game_object and node.transform:
            listed = node.game_object.links("m_Component") + node.transform.links("m_Children")
            if any(i and i not in scene.objects and i not in scene.removed for i in listed):
                yield f"{node.name!r} lists a component or child that is not in the file."
