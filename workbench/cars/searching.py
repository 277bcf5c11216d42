"""What a search can find on a car: its fields, and the components that it could have."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from physics.car.paths import ROOT
from physics.car.vehicle import Vehicle
from physics.core.groups import children
from physics.core.params import Field, Kind
from workbench.cars.calculated import calculated_fields
from workbench.cars.components import additions
from workbench.cars.labels import label_of


class Entry(NamedTuple):
    key: str  # For `Inspector.show_field`, or for `Inspector.add_component`.
    label: str
    tip: str
    words: tuple[str, ...]  # What else users call it.

    def has_words(self, words: Sequence[str]) -> bool:
        """They are in lower case, and may be parts of words."""
        text = " ".join((self.label, *self.words)).lower()
        return all(word in text for word in words)


def other_words(field: Field) -> tuple[str, ...]:
    return (*field.spec.words, *field.spec.unity)


def field_entries(vehicle: Vehicle) -> list[Entry]:
    """Each field and group that the inspector lists. Those of wheels are under `wheels.all`."""
    found = {each.key: each for each in _entries(ROOT, vehicle, "", vehicle)}
    for component, rows in calculated_fields(vehicle).items():
        for field in (row.field for row in rows):
            label = f"{label_of(component)} › {field.label}"
            found[field.name] = Entry(field.name, label, field.spec.tip, field.spec.words)
    return list(found.values())


def component_entries(vehicle: Vehicle) -> list[Entry]:
    """What Add Component offers. Each also goes by the names of the fields that it would bring."""
    found = []
    for each in additions(vehicle):
        inside = _entries(each.field, each.value, f"{each.field.name}.", vehicle, only_in_use=True)
        words = [w for entry in inside for w in (entry.label.split(" › ")[-1], *entry.words)]
        found.append(Entry(each.name, each.label, each.tip, (*each.field.spec.words, *words)))
    return found


def _entries(
    parent: Field, group: Any, prefix: str, vehicle: Vehicle, only_in_use: bool = False
) -> Iterator[Entry]:
    for name, (field, value) in children(parent, group).items():
        is_row = parent.kind is Kind.LIST
        path = prefix + ("all" if prefix == "wheels." else name)
        if not is_row:
            if not (field.in_use if only_in_use else field.applies)(group, vehicle):
                continue
            if value is None or (path == "wheels" and not value):
                continue
            yield Entry(path, label_of(path), field.spec.tip, other_words(field))
        if field.kind is not Kind.VECTOR:
            yield from _entries(field, value, f"{path}.", vehicle, only_in_use)
