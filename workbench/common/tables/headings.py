"""A column's name and unit, as a header spells them: `t (s)`, `Throttle %`, `alpha_rad`."""

import re

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0}
NEWTONS = {"n": 1.0, "dan": 10.0, "kn": 1e3, "lbf": 4.4482216152605, "kgf": 9.80665}

_SPELLINGS = {
    "": r"[-–—]*|1|none|unitless|dimensionless|n/n|g",
    "ratio": r"ratio|fraction|norm(ali[sz]ed)?",
    "%": r"%|pct|perc|per ?cent(age)?",
    "deg": r"[°º]|deg(ree)?s?\.?",
    "rad": r"rad(ian)?s?",
    "s": r"s|sec(ond)?s?\.?",
    "ms": r"ms|msecs?|millis(econds?)?",
    "us": r"[uµμ]s|micros(econds?)?",
    "min": r"min(ute)?s?",
    "m/s": r"m/s(ec)?|mps",
    "n": r"n|newtons?",
    "dan": r"dan",
    "kn": r"kn|k(ilo)?_?newtons?",
    "lbf": r"lb[fs]?|pounds?([ _]force)?",
    "kgf": r"kgf?|(kg|kilograms?)[ _]force",
}
_OTHER_UNITS = re.compile(
    r"[ck]?m|mm|in|ft|[km]ph|kmh|rpm|hz|bar|psi|[km]?pa|(deg|°) ?[cf]|[cfk]|bool(ean)?"
    r"|(n|lbf?|ft)[-·.* ]?(m|ft|lbf?)|\w{1,4}/[\w^²]{1,4}"
)
_BRACKETED = re.compile(r"(.*?)[(\[{]([^()\[\]{}]*)[)\]}]")
_LAST_WORD = re.compile(r"(.+?)(?: in)? ([^ ]+)")
_LONGEST = 200


def words_of(name: str) -> str:
    """In lower case with single spaces, however they were joined."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?=[%°])", " ", name[:_LONGEST])
    return " ".join(re.split(r"[\s_,:#-]+", parted.lower())).strip()


def unit_called(text: str) -> str:
    """One spelling for each unit that we convert; any other stays as it is. A pure number is ''."""
    text = text.strip("()[]{} ").lower()
    return next((unit for unit, form in _SPELLINGS.items() if re.fullmatch(form, text)), text)


def is_unit(cell: str) -> bool:
    unit = unit_called(cell)
    return unit in _SPELLINGS or cell[0] in "([{" or bool(_OTHER_UNITS.fullmatch(unit))


def name_and_unit(heading: str) -> tuple[str, str]:
    if found := _BRACKETED.fullmatch(heading[:_LONGEST]):
        return words_of(found[1]), unit_called(found[2])
    if found := re.fullmatch(
        r"(.+?)[ _]([-+±−]?\d+ ?(-|–|\.\.|to) ?\+?\d+ ?%?)", heading[:_LONGEST]
    ):
        return words_of(found[1]), unit_called(found[2])
    words = words_of(heading)
    found = _LAST_WORD.fullmatch(words if "m/s" in words else words_of(words.replace("/", " ")))
    if found and (unit := unit_called(found[2])) and unit in _SPELLINGS:
        return found[1], unit
    return words, ""
