"""The list of axles, under the wheels' fields."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from physics.core.params import Spec
from physics.parts.axles import corners
from physics.parts.chassis import REACH
from physics.parts.wheel import FEWEST_WHEELS, MOST_WHEELS
from ui.edit_context import EditContext
from ui.inspector.derived_fields import DerivedRow
from ui.inspector.foldouts import remove_button
from ui.widgets import column, keep_keys_driving, row, tooltip
from workbench.cars.axle_edits import (
    axle_positions,
    axles_of,
    with_axle_added,
    with_axle_at,
    without_axle,
)
from workbench.cars.calculated import DerivedField

TIP = "How far the axle is ahead of the body's origin. A longer wheelbase is calmer."


def _position(axle: int, label: str) -> DerivedField:
    return DerivedField(
        Spec(TIP, "m", REACH, label=label),
        3,
        lambda vehicle: [axle_positions(vehicle.wheels)[axle]],
        lambda vehicle, wanted: {"wheels": with_axle_at(vehicle.wheels, axle, wanted[0])},
    )


class Axles(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self._labels: list[str] = []
        self.rows: list[DerivedRow] = []
        self.removers: list[QPushButton] = []
        self.add = QPushButton("Add Axle")
        self.add.setToolTip(tooltip("Copies an axle into the longest gap, up to 16 wheels."))
        self.add.clicked.connect(self._add)
        keep_keys_driving(self.add)
        self._list, foot, layout = column(), row(), column(self)
        foot.setContentsMargins(0, 2, 6, 2)
        foot.addStretch()
        foot.addWidget(self.add)
        layout.addLayout(self._list)
        layout.addLayout(foot)

    def refresh(self) -> None:
        wheels = self._editing.document.vehicle.wheels
        axles, found = axles_of(wheels), corners(wheels)
        names = (found[axle[0]].label.split(" left")[0].split(" right")[0] for axle in axles)
        if (labels := [f"{name} Axle" for name in names]) != self._labels:
            self._build(labels)
        self.add.setEnabled(len(with_axle_added(wheels)) <= MOST_WHEELS)
        for line, remover, axle in zip(self.rows, self.removers, axles, strict=True):
            line.refresh()
            remover.setEnabled(len(wheels) - len(axle) >= FEWEST_WHEELS)

    def _build(self, labels: list[str]) -> None:
        for line in self.rows:
            line.hide()
            line.deleteLater()
        self._labels = labels
        self.rows = [DerivedRow(self._editing, _position(*each)) for each in enumerate(labels)]
        self.removers = [
            remove_button(line, label, partial(self._remove, axle))
            for axle, (line, label) in enumerate(zip(self.rows, labels, strict=True))
        ]
        for line in self.rows:
            self._list.addWidget(line)

    def _add(self) -> None:
        wheels = with_axle_added(self._editing.document.vehicle.wheels)
        self._editing.edit({"wheels": wheels}, "Add Axle")

    def _remove(self, axle: int) -> None:
        wheels = without_axle(self._editing.document.vehicle.wheels, axle)
        self._editing.edit({"wheels": wheels}, "Remove Axle")
