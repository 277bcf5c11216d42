"""Named choices of plots, which are kept in the settings."""

import json
from dataclasses import asdict, dataclass

from ui.analysis.overlay import GAIN
from ui.settings import settings
from workbench.common.trees import parse_json

_SAVED, _CURRENT = "analysis/layouts", "analysis/current"


@dataclass(frozen=True)
class Layout:
    plots: tuple[str, ...] = ("speed", GAIN, "inputs", "acceleration")
    axis: str = "t"
    diagram: str = "g-g diagram"
    colour: str = "speed"  # What colours the track map.


BUILT_IN = {
    "Driving": Layout(),
    "Cornering": Layout((GAIN, "steer", "yaw_rate", "lat_slip"), "distance", "Track map"),
    "Ride": Layout(("jounce", "load", "vert_accel"), diagram="Damper speed"),
}


def saved_layouts() -> dict[str, Layout]:
    return _read(_SAVED)


def save_layout(name: str, layout: Layout) -> None:
    _write(_SAVED, saved_layouts() | {name: layout})


def delete_layout(name: str) -> None:
    _write(_SAVED, {other: each for other, each in saved_layouts().items() if other != name})


def last_layout() -> Layout:
    return _read(_CURRENT).get("", Layout())


def remember_layout(layout: Layout) -> None:
    _write(_CURRENT, {"": layout})


def _read(key: str) -> dict[str, Layout]:
    try:
        return {
            name: Layout(
                tuple(map(str, each["plots"])),
                *(str(each[field]) for field in ("axis", "diagram", "colour")),
            )
            for name, each in parse_json(str(settings().value(key))).items()
        }
    except (ValueError, TypeError, KeyError, AttributeError):  # Absent, or spoilt by hand.
        return {}


def _write(key: str, layouts: dict[str, Layout]) -> None:
    settings().setValue(key, json.dumps({name: asdict(each) for name, each in layouts.items()}))
