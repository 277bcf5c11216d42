"""A `.tir` tyre file's pure-slip forces without camber: PAC2002, MF 5.2 and MF 6.1.

The equations are those of Pacejka's Tire and Vehicle Dynamics, section 4.3.2.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from math import atan, copysign, exp, sin
from pathlib import Path

from physics.core.params import InputError
from physics.tyres.magic_formula import Curve, magic
from workbench.common.files import MEGABYTE, blaming, read_text
from workbench.common.tables.columns import number
from workbench.common.tables.headings import NEWTONS, unit_called

_VERSIONS = {5: "MF 5.2", 6: "MF 5.2", 21: "MF 5.2", 52: "MF 5.2", 61: "MF 6.1", 62: "MF 6.1"}
_NEEDED = {"X": ("PCX1", "PDX1", "PKX1"), "Y": ("PCY1", "PDY1", "PKY1", "PKY2")}
_WORDS = ("FORCE", "ANGLE", "PROPERTY_FILE_FORMAT")
_USED = re.compile(
    r"P[CDEKHVP][XY]\d|L(FZO|(C|MU|E|K|H|V)[XY])|FNOMIN|FITTYP|INFLPRES|NOMPRES"
    r"|FORCE|ANGLE|PROPERTY_FILE_FORMAT"
)


@dataclass(frozen=True)
class TyreFile:
    """Loads and forces are in newtons, whatever the file's unit, and angles in radians."""

    version: str
    nominal_load: float
    axes: tuple[str, ...]  # X, Y or both: a tyre may have been tested in one direction only.
    values: Mapping[str, float]

    def __getitem__(self, name: str) -> float:
        """A scaling factor that is absent is 1, and any other coefficient 0."""
        return self.values.get(name, 1.0 if name.startswith("L") else 0.0)

    def longitudinal_force(self, load: float, ratio: float) -> float:
        extra = load / self.nominal_load - 1.0
        slope = load * self._series("PKX", extra) * exp(self["PKX3"] * extra)
        slope *= self._by_pressure("PPX1", "PPX2")
        curvature = self._series("PEX", extra) + self["PEX3"] * extra * extra
        return self._force("X", load, ratio, slope, curvature, self["PEX4"])

    def lateral_force(self, load: float, angle: float) -> float:
        best_load = self["PKY2"] * self.nominal_load * (1.0 + self["PPY2"] * self._overpressure)
        bend = self.values.get("PKY4", 2.0) if self.version == "MF 6.1" else 2.0
        slope = self["PKY1"] * self.nominal_load * sin(bend * atan(load / best_load))
        slope *= 1.0 + self["PPY1"] * self._overpressure
        curvature = self._series("PEY", load / self.nominal_load - 1.0)
        return self._force("Y", load, angle, slope, curvature, self["PEY3"])

    def _force(
        self, axis: str, load: float, slip: float, slope: float, curvature: float, skew: float
    ) -> float:
        extra, friction = load / self.nominal_load - 1.0, self[f"LMU{axis}"]
        shift = self._series(f"PH{axis}", extra) * self[f"LH{axis}"]
        shape = self[f"PC{axis}1"] * self[f"LC{axis}"]
        peak = load * self._series(f"PD{axis}", extra) * friction
        peak *= self._by_pressure(f"PP{axis}3", f"PP{axis}4")
        curvature *= (1.0 - skew * copysign(1.0, slip + shift)) * self[f"LE{axis}"]
        stiffness = slope * self[f"LK{axis}"] / (shape * peak)
        if self.version == "MF 6.1":  # Its offset fades more slowly than the friction.
            friction = 10.0 * friction / (1.0 + 9.0 * friction)
        offset = load * self._series(f"PV{axis}", extra) * self[f"LV{axis}"] * friction
        return magic(Curve(stiffness, shape, peak, min(curvature, 1.0), shift), slip) + offset

    def _series(self, stem: str, extra_load: float) -> float:
        return self[f"{stem}1"] + self[f"{stem}2"] * extra_load

    def _by_pressure(self, linear: str, square: str) -> float:
        return 1.0 + self._overpressure * (self[linear] + self[square] * self._overpressure)

    @property
    def _overpressure(self) -> float:
        if self.version != "MF 6.1" or min(self["NOMPRES"], self["INFLPRES"]) <= 0.0:
            return 0.0
        return self["INFLPRES"] / self["NOMPRES"] - 1.0


def read_tir(path: Path) -> TyreFile:
    text = read_text(path, 16 * MEGABYTE)
    with blaming(path):
        values, words = _entries(text)
        axes = tuple(a for a in _NEEDED if values.get(f"PD{a}1") or values.get(f"PK{a}1"))
        needed = ["FNOMIN", *(name for axis in axes or _NEEDED for name in _NEEDED[axis])]
        if missing := [name for name in needed if not values.get(name)]:
            raise InputError(f"{missing[0]} is missing or 0; use a PAC2002, MF 5.2 or MF 6.1 file")
        # Lengths, masses and times play no part in these forces, and pressure only as a ratio.
        unit = words.get("FORCE", "newton")
        if (newtons := NEWTONS.get(unit_called(unit))) is None:
            raise InputError(
                f"FORCE is {unit!r:.40}; use newton, kilonewton, pound_force or kg_force"
            )
        # The file does not say whether the unit covers the coefficients or only the slip ranges.
        if "Y" in axes and unit_called(unit := words.get("ANGLE", "radians")) != "rad":
            raise InputError(
                f"ANGLE is {unit!r:.40}; export the file in radians, or write "
                "ANGLE = 'radians' if its coefficients are per radian already"
            )
        for name in ("FNOMIN", "LFZO", *(stem + axis for stem in ("LC", "LMU") for axis in axes)):
            if values.get(name, 1.0) <= 0.0:
                raise InputError(f"{name} is {values[name]:g}; use a positive number")
        load = values["FNOMIN"] * values.get("LFZO", 1.0) * newtons
        return TyreFile(_version(values, words), load, axes, values)


def _entries(text: str) -> tuple[dict[str, float], dict[str, str]]:
    """The numbers and the words that we use. Tables and vendors' entries are passed over."""
    values: dict[str, float] = {}
    words: dict[str, str] = {}
    for line, content in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        name, _, value = re.split(r"[$!]", content)[0].partition("=")
        name, value = name.strip().upper(), value.strip().strip("'\"‘’“”").strip()
        if not (value and _USED.fullmatch(name)):
            continue
        if name in _WORDS:
            words.setdefault(name, value)
            continue
        found = number(re.sub(r"(?<=[\d.])[dD](?=[-+\d])", "e", value), name, line)  # Fortran's D.
        if values.setdefault(name, found) != found:
            raise InputError(f"line {line}: {name} is given twice, with different values")
    return values, words


def _version(values: Mapping[str, float], words: Mapping[str, str]) -> str:
    """PAC2002 and MF 5.2 share these equations, so only MF 6.1 must be told from the rest."""
    if "FITTYP" not in values:
        named_older = words.get("PROPERTY_FILE_FORMAT", "").upper() == "PAC2002"
        return "MF 6.1" if "NOMPRES" in values and not named_older else "PAC2002"
    if version := _VERSIONS.get(round(values["FITTYP"])):
        return version
    raise InputError(f"FITTYP is {values['FITTYP']:g}; use a PAC2002, MF 5.2 or MF 6.1 file")
