"""Reads from a folded graph what reaches physics: guesses, fields, and what scripts overwrite."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from workbench.scripting.build import Findings, Member, Overwrite
from workbench.scripting.csharp.classes import Class
from workbench.scripting.graph.folding import Folded
from workbench.scripting.graph.marks import Doubt, Read, Severity, Written
from workbench.scripting.graph.nodes import Kind, Parameter, Source
from workbench.scripting.remarks import Remark

_CONTACT = re.compile("On(Collision|Trigger)(Enter|Stay|Exit)")
_MOVES_A_BODY = re.compile(
    r"\.(Add\w*(Force|Torque)|(linearV|v)elocity\s*[-+*]?=[^=]|\w+Torque\s*=)"
)
_TYPES = {Kind.BOOL: bool, Kind.INT: int, Kind.LONG: int}
_AUTOMATIC = {"center_of_mass": "automatic_center_of_mass", "inertia_tensor": "automatic_tensor"}


def live_nodes(folded: Folded) -> list[int]:
    """All that has a say in physics with the values as they are."""
    linked = folded.linked
    roots = [index for ports in linked.ports for index in ports.values()]
    roots += [*linked.outputs, *(in_play for in_play, _ in linked.settings.values())]
    roots += [where for where, _ in linked.effects if folded.known[where] == 0.0]
    return folded.cone(roots)


def doubts_among(folded: Folded, nodes: Iterable[int], effects: bool = True) -> list[Doubt]:
    """Each with the path that would pin it."""
    linked, found = folded.linked, dict[Doubt, str]()
    for index in nodes:
        tag = linked.nodes[index].tag
        if type(tag) is Doubt:
            found.setdefault(tag, "")
        elif type(tag) is Read and type(inner := linked.nodes[linked.args[index][0]].tag) is Doubt:
            found[inner] = found.get(inner) or f"scripts.pin.{tag.name}"
    if effects:
        found = {d: "" for where, d in linked.effects if folded.known[where] != 0.0} | found
    return [replace(each, remark=replace(each.remark, pin=pin)) for each, pin in found.items()]


def findings_of(
    folded: Folded, classes: Sequence[Class], disabled: tuple[str, ...], has_wheels: bool
) -> Findings:
    linked, live = folded.linked, live_nodes(folded)
    doubts = doubts_among(folded, live)
    reaching = [node.tag for node in linked.nodes[: linked.reaching]]
    counts = [linked.nodes[i].tag for i in folded.cone(index for index, _ in linked.guards)]
    overwritten = _overwritten(folded, live)
    paths = [tag.path for tag in (*reaching, *counts) if isinstance(tag, Parameter)]
    members = tuple(_members(folded, frozenset(live)))
    writes = (linked.nodes[index].tag for index in live)
    moving = [tag for tag in writes if type(tag) is Written and not tag.path.startswith("scripts.")]
    # Those that set wheels and forces come before those that only set the car up.
    moving.sort(key=lambda tag: tag.path in linked.settings)

    def remarks(*severities: Severity) -> tuple[Remark, ...]:
        return _each_once(each.remark for each in doubts if each.severity in severities)

    thrown = (remark for where, remark in linked.thrown if folded.known[where] != 0.0)
    return Findings(
        guesses=remarks(Severity.GUESS),
        faults=_each_once((*thrown, *remarks(Severity.EXCEPTION))),
        notes=(*remarks(Severity.NOTE), *_contact_notes(classes, members, has_wheels)),
        overwritten=overwritten,
        used_fields=frozenset(filter(_is_script_field, (*paths, *overwritten))),
        members=members,
        sources=tuple(dict.fromkeys(tag.name for tag in reaching if isinstance(tag, Source))),
        drivers=tuple(dict.fromkeys(tag.where.file for tag in moving if tag.where.file)),
        disabled=disabled,
    )


def _each_once(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
    found: dict[tuple[str, str], Remark] = {}
    for each in remarks:
        found.setdefault((each.what, each.pin), each)
    return tuple(found.values())


def _members(folded: Folded, live: frozenset[int]) -> Iterator[Member]:
    linked, reads = folded.linked, defaultdict(list)
    for index, node in enumerate(linked.nodes[: linked.reaching]):
        if type(node.tag) is Read:
            reads[node.tag.name].append(index)
    for name, indices in reads.items():
        nodes = [linked.nodes[index] for index in indices]
        first_in_play = linked.graph.first_in_play
        in_play = [i for i in indices if linked.nodes[i].serial >= first_in_play] or indices
        values = {folded.known[index] for index in in_play}
        type_, value = _TYPES.get(nodes[0].kind, float), values.pop() if len(values) == 1 else None
        yield Member(
            name,
            None if value is None or not abs(value) < 1e300 else type_(value),
            type_,
            nodes[0].tag.is_field,
            any(type(node.args[0].tag) is Doubt for node in nodes),
            linked.graph.options.get(name, {}),
            not live.isdisjoint(indices),
        )


def _overwritten(folded: Folded, live: Sequence[int]) -> dict[str, Overwrite]:
    """A write replaces a value unless what it writes comes from that same value."""
    linked = folded.linked
    tags = {index: linked.nodes[index].tag for index in live}
    paths = list(dict.fromkeys(tag.path for tag in tags.values() if type(tag) is Parameter))
    bits = {path: 1 << position for position, path in enumerate(paths)}
    masks = {i: bits[tag.path] if type(tag) is Parameter else 0 for i, tag in tags.items()}
    _spread(folded, masks)
    found: dict[str, Overwrite] = {}
    for index, tag in tags.items():
        if type(tag) is not Written or masks[index] & (own := bits.get(tag.path, 0)):
            continue
        in_play = linked.settings.get(tag.path, (None,))[0]
        if in_play is None and not tag.path.startswith("scripts."):
            continue
        is_always = not own if in_play is None else not masks[in_play] & own
        value = folded.starts[index if in_play is None else in_play] if is_always else None
        sources = filter(_is_script_field, (paths[each] for each in _set_bits(masks[index])))
        earlier_write = found.get(tag.path)
        found[tag.path] = Overwrite(
            earlier_write.where if earlier_write else tag.where,
            tuple(dict.fromkeys((*(earlier_write.sources if earlier_write else ()), *sources))),
            is_always,
            None if value is None else float(value),
        )
    return found | dict(_implied(found))


def _spread(folded: Folded, masks: dict[int, int]) -> None:
    """Gives each node the bits of all that has a say in it."""
    users, waiting, is_waiting = defaultdict(list), deque(masks), dict.fromkeys(masks, True)
    for index in masks:
        for cause in folded.causes(index):
            users[cause].append(index)
    while waiting:
        is_waiting[index := waiting.popleft()] = False
        for user in users[index]:
            if masks[index] & ~masks[user]:
                masks[user] |= masks[index]
                if not is_waiting[user]:
                    is_waiting[user] = True
                    waiting.append(user)


def _set_bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _is_script_field(path: str) -> bool:
    return path.startswith("scripts.") and path[-1] != "#" and path != "scripts.frame_rate"


def _implied(found: Mapping[str, Overwrite]) -> Iterator[tuple[str, Overwrite]]:
    for name, switch in _AUTOMATIC.items():
        axes = [found.get(f"rigidbody.{name}.{axis}") for axis in "xyz"]
        if axes[0] and all(each and each.is_always for each in axes):
            yield f"rigidbody.{switch}", replace(axes[0], sources=(), value=0.0)
    if bits := found.get("rigidbody.constraints"):
        for position, name in enumerate(
            f"{m}.{a}" for m in ("position", "rotation") for a in "xyz"
        ):
            value = None if bits.value is None else float(int(bits.value) >> position + 1 & 1)
            yield f"rigidbody.constraints.freeze_{name}", replace(bits, value=value)


def _contact_notes(
    classes: Sequence[Class], members: Sequence[Member], has_wheels: bool
) -> Iterator[Remark]:
    """Callbacks that never fire here matter if they write what physics depends on."""
    for cls in dict.fromkeys(classes):
        own = [
            re.escape(m.name.split(".")[1]) for m in members if m.name.startswith(f"{cls.name}.")
        ]
        writes = re.compile(rf"\b({'|'.join(own) or '$^'})\s*([-+*/]?=[^=]|\+\+|--)")
        for name, methods in cls.methods.items():
            is_idle = _CONTACT.fullmatch(name) and (has_wheels or "Trigger" in name)
            text = methods[0].syntax.text if is_idle else ""
            if text and (writes.search(text) or _MOVES_A_BODY.search(text)):
                why = "never fires here, and in the game it changes the handling"
                yield Remark(f"`{name}`", why, methods[0].syntax.where)
