"""Which of a car's changes are to be written."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from physics.car import paths
from physics.car.vehicle import Vehicle


@dataclass(frozen=True)
class Selection:
    """Field paths, each with all that lies below it."""

    named: tuple[tuple[str, ...], ...] = ((),)  # Split at the dots. The empty path is the car.

    def has(self, path: str) -> bool:
        """Also a whole row or component of which a part is named, as that cannot be split."""
        names = path.rstrip(".").split(".")
        return any(
            all(ours in (theirs, "all") for ours, theirs in zip(each, names, strict=False))
            for each in self.named
        )

    def among(self, prefix: str, changed: Collection[str]) -> list[str]:
        """Of one component's changes. An Automatic switch goes with the values that it governs."""
        chosen = {path for path in changed if self.has(f"{prefix}.{path}")}
        for switch, names in paths.AUTOMATIC.items():
            together = {path for path in changed if path.partition(".")[0] in (switch, *names)}
            if switch in together and together & chosen:
                chosen |= together
        return [path for path in changed if path in chosen]


def selection_of(vehicle: Vehicle, only: Iterable[str] | None) -> Selection:
    """None is everything. A path that the car does not know is an InputError."""
    if only is None:
        return Selection()
    named: list[str] = []
    for path in only:
        paths.values_at(vehicle, path)
        named += paths.expanded(vehicle, path)
    return Selection(tuple(tuple(path.split(".")) for path in named))
