"""The menu from which a plot's quantity is chosen."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtWidgets import QMenu

from ui.telemetry.quantities import GROUPS, Quantity


def list_quantities(
    menu: QMenu,
    quantities: Mapping[str, Quantity],
    ticked: Collection[str],
    choose: Callable[[str], None],
) -> None:
    groups = {group: menu.addMenu(group) for group in GROUPS}
    for key, each in quantities.items():
        action = groups[each.group].addAction(f"{each.title}\t{each.unit}", partial(choose, key))
        action.setCheckable(True)
        action.setChecked(key in ticked)
    for submenu in groups.values():
        submenu.setEnabled(not submenu.isEmpty())
