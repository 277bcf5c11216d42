"""A prefab or a scene as Unity would load it: with its instances replaced by their objects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from physics.core.params import InputError
from workbench.common.progress import Progress, share_of, tracked
from workbench.unity.document import JOINTS, ClassId, UnityFile, UnityObject
from workbench.unity.graphics.models import lost_model
from workbench.unity.instances import (
    PARENT,
    Instance,
    instance_of,
    instances_in,
    original_of,
    seen_through,
    source_guid,
)
from workbench.unity.sources import Source, Sources, wheels_in

TRANSFORMS = (ClassId.TRANSFORM, ClassId.RECT_TRANSFORM)
MOST_OBJECTS = 1_000_000  # A few small prefabs that each hold the next many times make billions.
MOST_OBJECTS_FOR_SCRIPTS = 10_000  # In the instances that are opened only for their scripts.
_ID_BITS = 2**63 - 1


@dataclass
class Scene:
    """An instance's record stays, for whatever is inside it and could not be opened."""

    file: UnityFile
    objects: dict[int, UnityObject]
    sources: Sources
    # By the id of an instance's record: the root that it was opened to, or why it was not.
    roots: dict[int, int] = field(default_factory=dict)
    models: dict[int, str] = field(default_factory=dict)  # Those of which only the root is known.
    unopened: dict[int, str] = field(default_factory=dict)
    removed: set[int] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)  # Of every source, near a car or not.
    digests: set[str] = field(default_factory=set)  # Of the prefabs that were opened.

    def of_class(self, *class_ids: ClassId) -> list[UnityObject]:
        return [o for o in self.objects.values() if o.class_id in class_ids and not o.stripped]


def load_scene(
    file: UnityFile, sources: Sources, progress: Progress | None = None, every_body: bool = False
) -> Scene:
    """Opens only the instances that a car can depend on. With no sign of one, the scene is empty.

    With `every_body`, any Rigidbody is such a sign.
    """
    records = instances_in(file)
    guids = {r.file_id: source_guid(r) for r in tracked(records, share_of(progress, 0.0, 0.1))}
    members = _members(file, share_of(progress, 0.1, 0.4))
    found = {i: sources.get(guid) for i, guid in guids.items() if not _is_copied(members[i])}
    seeds = [wheel.link("m_GameObject") for wheel in wheels_in(file)]
    seeds += [i for i, source in found.items() if source.holds_wheels]
    seeds += _moved(file, found, members, sources, every_body)
    scene = Scene(file, {}, sources)
    if seeds:
        near = _near_cars(file, [*seeds, *_jointed(file)], guids, share_of(progress, 0.4, 0.7))
        near |= _with_scripts(found, members, sources)
        loader = _Loader(sources, share_of(progress, 0.7, 0.7))
        scene = loader.expanded(file, found, members, near, share_of(progress, 0.7, 1.0))
        scene.digests = {source.file.digest for source in loader.loaded if source.file}
    closed = [source for i, source in found.items() if i not in scene.models]
    problems = (p for source in closed for p in (source.problem, *source.inner_problems) if p)
    scene.problems = list(dict.fromkeys(problems))
    return scene


def whole_scene(file: UnityFile, sources: Sources, progress: Progress) -> Scene:
    """With every instance opened."""
    members = _members(file, share_of(progress, 0.0, 0.1))
    records = tracked(instances_in(file), share_of(progress, 0.1, 0.4), every=20)
    found = {record.file_id: sources.get(source_guid(record)) for record in records}
    loader = _Loader(sources, share_of(progress, 0.4, 0.4))
    return loader.expanded(file, found, members, None, share_of(progress, 0.4, 1.0))


def _moved(
    file: UnityFile,
    found: Mapping[int, Source],
    members: Mapping[int, list[UnityObject]],
    sources: Sources,
    every_body: bool,
) -> list[int]:
    """Where there may be a Rigidbody that scripts move."""
    own = [body.link("m_GameObject") for body in file.of_class(ClassId.RIGIDBODY)]
    holders = [i for i, source in found.items() if source.holds_bodies]
    if every_body or not (own or holders):
        return own + holders

    def moves(guid: str) -> bool:
        return sources.scripts.traits(guid).moves

    moving = {source for source in set(found.values()) if any(map(moves, source.scripts))}
    scripts = file.of_class(ClassId.MONO_BEHAVIOUR)
    movers = [script.link("m_GameObject") for script in scripts if moves(script.guid("m_Script"))]
    movers += [i for i, source in found.items() if source in moving]
    named = [i for i in holders if any(m.class_id == ClassId.RIGIDBODY for m in members[i])]
    return [*movers, *own, *named] if movers else []


def _with_scripts(
    found: Mapping[int, Source],
    members: Mapping[int, list[UnityObject]],
    sources: Sources,
) -> set[int]:
    """Instances whose scripts are referred to, and the first to hold each of the user's classes."""
    wanted, seen, room = set(), set[str](), MOST_OBJECTS_FOR_SCRIPTS
    named = {i for i in found if any(m.class_id == ClassId.MONO_BEHAVIOUR for m in members[i])}
    for i, source in sorted(found.items(), key=lambda entry: entry[1].size):
        own = {guid for guid in source.scripts if sources.scripts.file_of(guid)}
        is_input = any(sources.scripts.traits(guid).reads_input for guid in own)
        if own and (i in named or is_input or own - seen) and source.size <= room:
            wanted.add(i)
            seen |= own
            room -= source.size
    return wanted


def _jointed(file: UnityFile) -> Iterator[int]:
    """Both ends of each joint that the file has or relinks. A trailer need have no wheels."""
    for joint in file.of_class(*JOINTS):
        yield from (joint.link("m_GameObject"), joint.link("m_ConnectedBody"))
    for record in instances_in(file):
        if file.text.find("m_ConnectedBody", record.start, record.end) >= 0:
            yield record.file_id
            for entries in Instance(record).overrides.values():
                if entry := entries.get("m_ConnectedBody"):
                    yield record.link(f"{entry}.objectReference")


def _members(file: UnityFile, progress: Progress) -> defaultdict[int, list[UnityObject]]:
    """Each instance's stubs or copies."""
    members = defaultdict(list)
    if ids := {record.file_id for record in instances_in(file)}:
        for each in tracked(file.objects.values(), progress):
            if (instance := instance_of(each)) in ids and original_of(each):
                members[instance].append(each)
    return members


def _is_copied(members: Iterable[UnityObject]) -> bool:
    return any(m.class_id in TRANSFORMS and not m.stripped for m in members)


def _near_cars(
    file: UnityFile, seeds: list[int], instances: Mapping[int, str], progress: Progress
) -> set[int]:
    """What lies above a wheel, or below something above it that may be its Rigidbody."""
    if not instances:
        return set()
    above: dict[int, int] = {}
    for each in tracked(file.objects.values(), progress):
        if each.stripped:
            above[each.file_id] = instance_of(each)
        elif each.file_id in instances:
            above[each.file_id] = each.link(PARENT)
        elif each.class_id in TRANSFORMS:
            above[each.file_id] = each.link("m_GameObject")
            above[each.link("m_GameObject")] = each.link("m_Father")
    over_wheels: set[int] = set()
    for step in seeds:
        while step and step not in over_wheels:
            over_wheels.add(step)
            step = above.get(step, 0)
    bodies = {body.link("m_GameObject") for body in file.of_class(ClassId.RIGIDBODY)}
    return over_wheels | _with_all_below(over_wheels & {*bodies, *instances}, above)


def _with_all_below(tops: Iterable[int], above: Mapping[int, int]) -> set[int]:
    below = defaultdict(list)
    for child, parent in above.items():
        below[parent].append(child)
    found, waiting = set(), list(tops)
    while waiting:
        if (step := waiting.pop()) not in found:
            found.add(step)
            waiting += below[step]
    return found


class _Loader:
    def __init__(self, sources: Sources, keep_alive: Progress) -> None:
        self._sources, self._keep_alive = sources, keep_alive
        self.loaded: dict[Source, Scene] = {}
        self._count = 0

    def expanded(
        self,
        file: UnityFile,
        sources: Mapping[int, Source],
        members: Mapping[int, list[UnityObject]],
        wanted: set[int] | None,
        progress: Progress,
    ) -> Scene:
        scene = Scene(file, dict(file.objects), self._sources)
        for record in tracked(instances_in(file), progress, every=20):
            instance, own = Instance(record), members.get(record.file_id, [])
            if _is_copied(own):
                del scene.objects[record.file_id]
                for copy in own:
                    seen = seen_through(instance, copy, copy.file_id, original_of(copy), {})
                    scene.objects[copy.file_id] = seen
            elif wanted is None or record.file_id in wanted:
                self._open(scene, instance, sources[record.file_id], own)
        return scene

    def _whole(self, source: Source, file: UnityFile) -> Scene:
        if source not in self.loaded:
            nested = {r.file_id: source.nested[source_guid(r)] for r in instances_in(file)}
            members = _members(file, self._keep_alive)
            self.loaded[source] = self.expanded(file, nested, members, None, self._keep_alive)
        return self.loaded[source]

    def _open(
        self, scene: Scene, instance: Instance, source: Source, stubs: list[UnityObject]
    ) -> None:
        record = instance.record
        instance.ids = {original_of(stub): stub.file_id for stub in stubs}
        named = {*instance.ids, *instance.overrides}
        if not source.file and (lost := lost_model(scene.file.path, source_guid(record), named)):
            source = Source(model=lambda: lost)
        if not source.file:
            scene.unopened[record.file_id] = source.problem
            return
        if self._count + max(source.size, len(source.file.objects)) > MOST_OBJECTS:
            raise InputError(
                f"{scene.file.path}: its prefabs hold over {MOST_OBJECTS:,} objects; "
                "open the car's own prefab, or a smaller scene"
            )
        inner = self._whole(source, source.file)
        self._count += len(inner.objects)
        ids, removed = instance.ids, _removed(record, inner)
        for old, each in tracked(inner.objects.items(), self._keep_alive):
            new = ids.get(old) or _free_id(scene, (old ^ record.file_id) & _ID_BITS)
            ids[old], relinked = new, {}
            if old in removed:
                scene.objects.pop(new, None)
                scene.removed.add(new)
                continue
            key = PARENT if old in inner.unopened else "m_Father"
            can_be_root = each.class_id in TRANSFORMS or old in inner.unopened
            if can_be_root and not each.stripped and not each.link(key):
                relinked = {key: record.link(PARENT)}
                scene.roots.setdefault(record.file_id, new)
            scene.objects[new] = seen_through(instance, each, new, old, relinked)
        scene.removed |= {ids[old] for old in inner.removed if old in ids}
        scene.roots |= {ids[i]: ids[root] for i, root in inner.roots.items() if i not in removed}
        scene.unopened |= {ids[i]: why for i, why in inner.unopened.items()}
        scene.models |= {ids[i]: why for i, why in inner.models.items()}
        if source.model and (problem := source.model().problem):
            scene.models[record.file_id] = problem


def _free_id(scene: Scene, wish: int) -> int:
    """Unity's rule names a prefab's nested objects. In a scene, with small ids, it can clash."""
    if wish and wish not in scene.objects and wish not in scene.removed:
        return wish
    spare = _ID_BITS + 1 + len(scene.objects) + len(scene.removed)
    while spare in scene.objects or spare in scene.removed:
        spare += 1
    return spare


def _removed(record: UnityObject, inner: Scene) -> set[int]:
    """What the instance removes from its source, with everything on and under that."""
    components = set(record.links("m_Modification.m_RemovedComponents"))
    if game_objects := record.links("m_Modification.m_RemovedGameObjects"):
        return components | _with_all_below(game_objects, dict(_upward_links(inner)))
    return components


def _upward_links(scene: Scene) -> Iterator[tuple[int, int]]:
    for file_id, each in scene.objects.items():
        if each.stripped:
            yield file_id, instance_of(each)
        elif each.class_id == ClassId.PREFAB_INSTANCE:
            yield file_id, scene.roots.get(file_id) or each.link(PARENT)
        elif each.class_id != ClassId.GAME_OBJECT:
            yield file_id, each.link("m_GameObject")
            if each.class_id in TRANSFORMS:
                yield each.link("m_GameObject"), each.link("m_Father")
