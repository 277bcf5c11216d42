"""Writes docs/fields.md from the declarations: .venv/bin/python scripts/field_reference.py"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from physics.car import paths
from physics.core.params import Choice, Field, Kind, Model
from physics.parts.wheel import FEWEST_WHEELS, MOST_WHEELS, Wheel

PAGE = Path(__file__).resolve().parents[1] / "docs" / "fields.md"
INTRODUCTION = """\
# Field reference

<!-- Written by scripts/field_reference.py from the declarations under physics/. -->

Every field of a car, in the inspector's order. Join a heading's [path](interface.md#field-paths)
and a field's name with a dot, for `--set`, presets and Python. A `*` stands for a wheel selector,
or for a row's index or `all`. A vector takes `.x`, `.y` and `.z`.

A value outside the limits is refused. The default is what a preset gets if it leaves the field out,
but a model's own settings start from values that suit the car. The Unity key is where a prefab or a
material holds the value; [Unity files](unity.md#what-is-written) says where the others go.
"""
COLUMNS = "Field", "Default", "Unit", "Limits", "Unity key", "What it does"


def page() -> str:
    sections = [
        (path, list(rows))
        for path, rows in groupby(sorted(_values(), key=_section_order), key=_section_of)
    ]
    lines = [INTRODUCTION]
    for path, rows in sections:
        lines += [*_heading(path), _row(*COLUMNS), "|---" * len(COLUMNS) + "|"]
        lines += [*map(_field_row, rows), ""]
    return "\n".join(lines)


def _values() -> Iterator[str]:
    """The fields that hold a value, and not further fields."""
    for path, field in paths.patterns().items():
        if (field.row if field.kind is Kind.LIST else field).kind is not Kind.GROUP:
            yield path


def _section_of(path: str) -> str:
    """The group that holds a field, with a list of groups standing for its rows."""
    return path.rpartition(".")[0]


def _section_order(path: str) -> int:
    group = _section_of(path).removesuffix(".*")
    return list(paths.patterns()).index(group) if group else -1


def _lineage(path: str) -> list[Field]:
    """Each declaration from the top of the car down to the path."""
    names = path.split(".")
    steps = (".".join(names[: end + 1]) for end in range(len(names)))
    return [paths.patterns()[step] for step in steps if step in paths.patterns()]


def _heading(path: str) -> list[str]:
    if not path:
        return ["## The car", ""]
    lineage = _lineage(path)
    group, title = lineage[-1], " ▸ ".join(field.label for field in lineage)
    notes = [f"`{path}`:", group.spec.tip, *_conditions(group)]
    if group.kind is Kind.LIST:
        rows = f"{FEWEST_WHEELS} to {MOST_WHEELS} rows, or none" if group.type is Wheel else None
        notes.append(f"It has {rows or _limits(group)}.")
    if group.optional and group.name not in {model.key for model in Model}:
        notes.append("A car may lack it.")
    return [f"{'##' if len(lineage) == 1 else '###'} {title}", "", " ".join(notes), ""]


def _field_row(path: str) -> str:
    *groups, field = _lineage(path)
    keys = field.spec.unity
    if keys and groups and groups[-1].spec.unity:
        keys = tuple(f"{groups[-1].spec.unity[0]}.{key}" for key in keys)
    return _row(
        f"`{field.name}`",
        _shown(_default(groups, field)),
        field.spec.unit,
        _limits(field),
        ", ".join(f"`{key}`" for key in keys),
        " ".join([field.spec.tip, *_conditions(field)]),
    )


def _default(groups: list[Field], field: Field) -> Any:
    """A group's own default may differ from its class's, as the sideways curve's does."""
    if groups and groups[-1].kind is Kind.GROUP and groups[-1].default is not None:
        return getattr(groups[-1].default, field.name)
    return field.default


def _conditions(field: Field) -> Iterator[str]:
    if models := field.spec.models:
        yield f"Only for {' and '.join(f'`{model.key}`' for model in models)}."
    if field.spec.when:
        name, values = field.spec.when
        yield f"Only while `{name}` is {' or '.join(map(_shown, values))}."
    if field.spec.switch:
        yield f"Only while `{field.spec.switch}` is `true`."
    if field.spec.replaced_by:
        yield f"Unused on a car with `{field.spec.replaced_by}`."


def _limits(field: Field) -> str:
    if field.kind is Kind.CHOICE:
        return ", ".join(map(_shown, field.type))
    if field.kind in (Kind.SWITCH, Kind.TEXT):
        return ""
    span = " to ".join(map(_shown, field.spec.limits))
    return f"{span} rows" if field.kind is Kind.LIST else span


def _shown(value: Any) -> str:
    if isinstance(value, Choice):
        return f"`{value.key}`"
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value))
    return value if isinstance(value, str) else f"{value:g}"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
