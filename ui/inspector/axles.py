"""The list of axles, under the wheels' fields."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from physics.axles import corners
from physics.chassis import REACH
from physics.params import Spec, declared
from physics.vehicle import Vehicle
from ui.editing import Editing
from ui.inspector.foldouts import remove_button
from ui.inspector.meanings import Meaning, MeaningRow
from ui.widgets import column, keep_keys_driving, row, tooltip
from workbench.axle_edits import (
    axle_positions,
    axles_of,
    with_axle_added,
    with_axle_at,
    without_axle,
)

TIP = "How far the axle is ahead of the body's origin. A longer wheelbase is calmer."


def _position(axle: int, label: str) -> Meaning:
    return Meaning(
        Spec(TIP, "m", REACH, label=label),
        3,
        lambda vehicle: [axle_positions(vehicle.wheels)[axle]],
        lambda vehicle, wanted: {"wheels": with_axle_at(vehicle.wheels, axle, wanted[0])},
    )


class Axles(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self._labels: list[str] = []
        self.rows: list[MeaningRow] = []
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
        fewest, most = declared(Vehicle)["wheels"].spec.limits
        self.add.setEnabled(len(with_axle_added(wheels)) <= most)
        for line, remover, axle in zip(self.rows, self.removers, axles, strict=True):
            line.refresh()
            remover.setEnabled(len(wheels) - len(axle) >= fewest)

    def _build(self, labels: list[str]) -> None:
        for line in self.rows:
            line.hide()
            line.deleteLater()
        self._labels = labels
        self.rows = [MeaningRow(self._editing, _position(*each)) for each in enumerate(labels)]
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
