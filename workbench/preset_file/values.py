"""A car's values as a tree of field paths, with wheels in layers from wide to narrow."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import tomlkit

from physics.car import paths
from physics.car.overrides import with_overrides
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.parts.arcade_settings import Arcade
from physics.parts.axles import AXLE_SELECTORS, SELECTORS, selected
from physics.parts.pacejka_settings import PacejkaWheel
from physics.parts.wheel import Wheel
from workbench.preset_file import own_fields
from workbench.preset_file.toml_tables import Table, has, put, update_table


def vehicle_of(tree: dict[str, Any]) -> Vehicle:
    layers = tree.pop("wheels", None)
    own = tree.pop(own_fields.KEY, None)
    vehicle = Vehicle(scripts=None if own is None else own_fields.group_of(own))
    if isinstance(layers, dict):
        numbered = sorted((key for key in layers if key.isdigit()), key=lambda key: (len(key), key))
        if numbered != [str(index) for index in range(len(numbered))]:
            raise InputError(f"wheels are numbered {', '.join(numbered)}; count them from 0 up")
        if numbered:  # Their positions decide which are front, rear, left and right.
            vehicle = paths.edited(vehicle, {"wheels": [layers[key] for key in numbered]})
        others = [key for key in layers if key not in SELECTORS and key not in numbered]
        order = [*others, *(key for key in SELECTORS if key in layers), *numbered]
        tree["wheels"] = {key: layers[key] for key in order}
    elif layers is not None:
        tree["wheels"] = layers
    # What a model's table leaves out has its default, and not a value sized to the car.
    if "arcade" in tree:
        vehicle = replace(vehicle, arcade=Arcade())
    if isinstance(layers, dict) and any(has(layer, ("pacejka",)) for layer in layers.values()):
        wheels = tuple(replace(wheel, pacejka=PacejkaWheel()) for wheel in vehicle.wheels)
        vehicle = replace(vehicle, wheels=wheels)
    # The file's own values stand, so the switches go first and nothing automatic is filled in.
    body = tree.get("rigidbody")
    if isinstance(body, dict):
        off: dict[str, Any] = {name: False for name in paths.AUTOMATIC if body.get(name) is False}
        vehicle = replace(vehicle, rigidbody=replace(vehicle.rigidbody, **off))
    return paths.edited(vehicle, tree)


def tree_of(vehicle: Vehicle) -> dict[str, Any]:
    tree = {
        **paths.plain(vehicle),
        "wheels": _wheel_layers(vehicle.wheels) if vehicle.wheels else [],
    }
    if vehicle.scripts:
        tree[own_fields.KEY] = own_fields.declarations_of(with_overrides(vehicle.scripts, {}))
    return tree


def _wheel_layers(wheels: tuple[Wheel, ...]) -> dict[str, Any]:
    """Each value once, under the widest selector whose wheels agree on it."""
    groups = {name: selected(wheels, name) for name in AXLE_SELECTORS}
    groups |= {str(index): [index] for index in range(len(wheels))}
    layers: dict[str, Any] = {name: {} for name in groups}
    rows = [dict(_entries(paths.plain(wheel))) for wheel in wheels]
    for keys in rows[0]:
        left = set(range(len(wheels)))
        for name, members in groups.items():
            places = keys[0] in ("transform", "center") and name in ("front", "rear")
            agreed = all(rows[i][keys] == rows[members[0]][keys] for i in members)
            own = name.isdigit() or not (places or keys[-1] == "position")
            if members and left.issuperset(members) and agreed and own:
                put(layers[name], keys, rows[members[0]][keys])
                left -= set(members)
    return {name: layer for name, layer in layers.items() if layer}


def _entries(tree: Mapping[str, Any], *above: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping) and list(value) != ["x", "y", "z"]:
            yield from _entries(value, *above, key)
        else:
            yield (*above, key), value


def update_wheels(document: Table, wheels: tuple[Wheel, ...], old: tuple[Wheel, ...]) -> None:
    """Changes a value in the layer that holds it where that serves, or else adds a narrower one."""
    if "wheels" not in document:
        document["wheels"] = tomlkit.table(is_super_table=True)
    layers = document["wheels"]
    if not isinstance(layers, Mapping):
        update_table(document, {"wheels": paths.plain(old)}, {"wheels": paths.plain(wheels)})
        return
    groups = {name: selected(wheels, name) for name in SELECTORS}
    groups |= {str(index): [index] for index in range(len(wheels))}
    rows, old_rows = ([dict(_entries(paths.plain(w))) for w in each] for each in (wheels, old))
    for keys in rows[0]:
        now = [row.get(keys) for row in old_rows]
        wanted = [row[keys] for row in rows]
        for position, (name, members) in enumerate(groups.items()):
            narrower = [n for n in list(groups)[position + 1 :] if has(layers, (n, *keys))]
            reached = [i for i in members if not any(i in groups[n] for n in narrower)]
            if name in ("left", "right") and not has(layers, (name, *keys)):
                continue
            if not reached or any(wanted[i] != wanted[reached[0]] for i in reached):
                continue
            if any(now[i] != wanted[i] for i in reached):
                put(document["wheels"], (name, *keys), wanted[reached[0]])
                for i in reached:
                    now[i] = wanted[i]
