"""A field's path in the words that the inspector uses."""

from physics.car import paths
from physics.core.groups import members
from physics.core.params import Choice, Kind, title_of

GEARS = "drivetrain.gear_ratios"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def value_in_words(value: object) -> str:
    """For any value but a number, which needs its unit."""
    if value is None:
        return "none"
    if isinstance(value, Choice):
        return value.label
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):  # A convex collider's corners run to thousands of characters.
        return value if len(value) <= 60 else f"{value[:59]}…"
    return "present"


def follows_units(path: str) -> bool:
    """The solver's thresholds are no road speeds, and stay as Unity's settings show them."""
    return not path.startswith("simulation.")


def label_of(path: str) -> str:
    """The inspector's labels, such as "Front wheels › Suspension Spring › Spring".

    It needs no car: as in Unity, the label of a script's field follows from its name.
    """
    labels, parent = list[str](), paths.ROOT
    for name in path.split("."):
        if parent.name == "wheels" and parent.kind is Kind.LIST:
            labels[-1] = f"Wheel {name}" if name.isdigit() else f"{name.capitalize()} wheels"
            parent = parent.row
        elif path.startswith(GEARS) and name.isdigit():
            labels.append(ordinal(int(name) + 1))
            parent = parent.row
        elif parent.kind is not Kind.GROUP:
            labels[-1] += f" {name.capitalize()}"
            parent = parent.row
        elif name in members(parent):
            parent = members(parent)[name]
            labels.append(parent.label)
        elif name.isdigit() or name in ("all", "x", "y", "z"):
            labels[-1] += f" {name.capitalize()}"
        else:
            labels.append(title_of(name))
    return " › ".join(labels)


def own_label_of(path: str) -> str:
    """Without the groups that it lies in."""
    return label_of(path).rpartition(" › ")[2]
