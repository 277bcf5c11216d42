"""Which of a file's Rigidbodies are cars, and why one that looks like a car is refused."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from physics.core.params import InputError
from physics.parts.wheel import MOST_WHEELS
from workbench.common.progress import Progress, share_of
from workbench.unity import notes
from workbench.unity.document import REPAIR, ClassId, UnityFile
from workbench.unity.exported.car import ExportedCar, find_exported_car
from workbench.unity.hierarchy import Body, hierarchy_of
from workbench.unity.scene import Scene, load_scene
from workbench.unity.scripts.of_bodies import BodyScripts
from workbench.unity.sources import SCRIPT_WHEEL_FIELDS, Sources
from workbench.unity.tutorial import find_scripted_car
from workbench.unity.tutorial.scripted import ScriptedCar
from workbench.unity.wheels import with_wheels_activated, working_wheels


class NoCarError(InputError):
    """The file and all that it refers to could be read, and there is no car."""


class UnseenCarError(InputError):
    """There is no car in what could be read."""


@dataclass(frozen=True)
class Candidates:
    scene: Scene
    sources: Sources
    all: list[Body]

    @classmethod
    def of(
        cls, path: Path, sources: Sources, progress: Progress, again: UnityFile | None = None
    ) -> "Candidates":
        """A file that is read `again` gives every Rigidbody, with or without signs of a car."""
        file = again or sources.open(path, share_of(progress, 0.0, 0.25))
        scene = load_scene(file, sources, share_of(progress, 0.25, 0.55), every_body=bool(again))
        _, bodies = hierarchy_of(scene, share_of(progress, 0.55, 0.85))
        return cls(scene, sources, [_as_started(body, sources) for body in bodies])

    @cached_property
    def body_scripts(self) -> BodyScripts:
        return BodyScripts(self.all, self.sources.scripts)

    def seems_a_car(self, body: Body) -> bool:
        return self.body_scripts.seems_a_car(body)

    def listed(self) -> list[Body]:
        """Beside a car that is surely one, a body without wheels must be the player's to count."""
        wheeled = [body for body in self.all if has_wheels(body)]
        wheeled = [body for body in wheeled if not body.activated] or wheeled
        others = [body for body in self.all if not has_wheels(body)]
        pushed = [body for body in others if self.seems_a_car(body)]
        steered = [body for body in pushed if self.body_scripts.is_steered(body)]
        sure = [body for body in steered if self.body_scripts.is_of_driving(body)]
        chosen = sure if wheeled else sure or steered or pushed
        nodes = {body.node for body in chosen}
        return [*wheeled, *chosen, *(b for b in others if refusal_of(b) and b.node not in nodes)]

    def called(self, name: str) -> list[Body]:
        """Any Rigidbody will do, but the likeliest come first."""
        named = [body for body in self.all if name in (body.rigidbody.key, name_of(body))]
        wheeled = [body for body in named if has_wheels(body)]
        return wheeled or [body for body in named if self.seems_a_car(body)] or named


def _as_started(body: Body, sources: Sources) -> Body:
    """Wheels that no script drives are left over from an earlier design, and stay inactive."""
    started, scripts = with_wheels_activated(body), body.of_class(ClassId.MONO_BEHAVIOUR)
    traits = (sources.scripts.traits(script.component.guid("m_Script")) for script in scripts)
    return started if started.activated and any(t.sets_wheels for t in traits) else body


def name_of(body: Body) -> str:
    return body.node.name or body.rigidbody.file.path.stem


def known_car(body: Body) -> ExportedCar | ScriptedCar | None:
    """One whose wheels are scripts that we know.

    An exported one comes first, since it shares field names with the Car Tutorial's.
    """
    return find_exported_car(body) or find_scripted_car(body)


def has_wheels(body: Body) -> bool:
    return bool(working_wheels(body) or known_car(body))


def refusal_of(body: Body) -> str:
    """Why a body that looks like a car cannot be read as one."""
    if scripted := known_car(body):
        return scripted.refusal and f"{name_of(body)!r} {scripted.refusal}"
    wheels = working_wheels(body)
    if not body.of_class(ClassId.WHEEL_COLLIDER):
        scripts = [script.component for script in body.of_class(ClassId.MONO_BEHAVIOUR)]
        if not any(script.has_field(name) for script in scripts for name in SCRIPT_WHEEL_FIELDS):
            return ""
        cause = "gets its wheels from a script, which cannot be read yet; it needs WheelColliders"
    elif unplaced := [wheel for wheel in wheels if not body.can_place(wheel)]:
        lineage = [*unplaced[0].node.lineage(body.node), body.node]
        cause = _why_unplaced(body.scene, next(n.instance for n in lineage if not n.transform))
    elif not 2 <= len(wheels) <= MOST_WHEELS:
        found = notes.counted(len(wheels), "enabled WheelCollider")
        cause = f"has {found}; a car needs 2 to {MOST_WHEELS}"
    else:
        return ""
    return f"{name_of(body)!r} {cause}"


def _why_unplaced(scene: Scene, instance: int) -> str:
    if instance in scene.unopened:
        return f"is built on a prefab instance, but {scene.unopened[instance]}"
    if instance in scene.models:
        return f"has wheels inside a model that cannot be read: {scene.models[instance]}"
    return f"has wheels on an object that its source prefab or model no longer has; {REPAIR}"


def no_car_error(scene: Scene) -> InputError:
    path = scene.file.path
    if scene.problems:
        others = f" (and {len(scene.problems) - 1} more)" if scene.problems[1:] else ""
        return UnseenCarError(
            f"{path}: a car may be in an instance, but {scene.problems[0]}{others}"
        )
    if scene.of_class(ClassId.WHEEL_COLLIDER):
        cause = "its WheelColliders have no Rigidbody above them; open the whole car"
    else:
        cause = (
            "it holds no WheelCollider, and no Rigidbody that a script seems to drive; name a "
            "Rigidbody with --car, or open the car's own prefab or scene"
        )
    return NoCarError(f"{path}: no car: {cause}")
