"""The menu that gives the selected wheels another type of curve."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from physics.car import paths
from physics.tyres.curves import CurveType
from ui.curves.kinds import Direction
from ui.curves.locks import edit_unless_locked
from ui.edit_context import EditContext
from ui.widgets import tooltip
from workbench.cars.models import formulas_of
from workbench.tyres.curve_shapes import curve_of_type

_TIPS = {
    CurveType.WHEEL_COLLIDER: "The curve of Unity 5 and later.",
    CurveType.LEGACY: "What Unity 3 and 4 did.",
    CurveType.CORRECTED: "What the manual of Unity 3 and 4 promised.",
    CurveType.FOUR_PIECE: "The corrected curve in straight lines.",
}


class TypeMenu(QMenu):
    def __init__(self, editing: EditContext, direction: Direction, parent: QWidget) -> None:
        super().__init__(f"{direction.name.title()} Curve Type", parent)
        self._editing, self._field = editing, direction.value
        self.setToolTipsVisible(True)
        for kind in CurveType:
            action = self.addAction(kind.label, partial(self._choose, kind))
            action.setCheckable(True)
            action.setToolTip(tooltip(f"{_TIPS[kind]} Your last curve of this type comes back."))
        editing.changed.connect(self._refresh)
        self.aboutToShow.connect(self._tick)
        self._refresh()

    def _refresh(self) -> None:
        vehicle = self._editing.document.vehicle
        self.menuAction().setVisible(
            bool(vehicle.wheels and formulas_of(vehicle).roles.sideways_curve)
        )

    def _tick(self) -> None:
        path = f"wheels.{self._editing.wheels}.{self._field}.curve"
        kinds = set(paths.values_at(self._editing.document.vehicle, path))
        for kind, action in zip(CurveType, self.actions(), strict=True):
            action.setChecked(kind in kinds)

    def _choose(self, kind: CurveType) -> None:
        versions = self._editing.document.versions
        changes = {
            f"wheels.{wheel}.{self._field}": curve_of_type(kind, wheel, self._field, versions)
            for wheel in self._editing.wheel_indices
        }
        edit_unless_locked(self._editing, changes, "Curve Type")
