"""Every rule, in the order in which they are run."""

from workbench.doctor.rules import (
    acceleration,
    balance,
    braking,
    chatter,
    launch,
    layout,
    old_curves,
    rollover,
    settings,
    stability,
    suspension,
    symmetry,
    timestep,
)

_GROUPS = [layout, old_curves, stability, suspension, chatter, acceleration, launch, rollover]
_GROUPS += [balance, braking, symmetry, settings, timestep]
# Causes come before their effects, and whatever may be an error before the rest.
RULES = {
    rule.name: rule
    for rule in sorted(
        (rule for group in _GROUPS for rule in group.RULES),
        key=lambda rule: not rule.may_be_error,
    )
}
