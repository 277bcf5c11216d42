"""How near a converted car has come to its original, as one figure and in words."""

from workbench.analysis.comparison import shown
from workbench.analysis.manoeuvres import METRICS
from workbench.tuning.conversion.checks import HEADLINE, allowance
from workbench.tuning.conversion.convert import Conversion


def error_of(fit: Conversion) -> tuple[float | None, str]:
    shares, lines = [], []
    for name in HEADLINE:
        before, after = fit.metrics[name].before, fit.metrics[name].after
        if before is None:
            continue
        if after is None:
            lines.append(f"{fit.label(name)} can no longer be measured.")
            continue
        if name != "understeer_deg_per_g" and before:  # That one may be near zero.
            shares.append(abs(after / before - 1.0))
        if abs(after - before) > allowance(name, before):
            unit = METRICS[name].unit
            lines.append(f"{fit.label(name)} goes from {shown(before)} to {shown(after)} {unit}.")
    if not shares:
        return None, " ".join(["The two cars could not be compared.", *lines])
    near = (
        f"Its measured acceleration, speed, braking and grip are within {100 * max(shares):.1f} %."
    )
    return max(shares), " ".join([near, *lines])
