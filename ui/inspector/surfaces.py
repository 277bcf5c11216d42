"""What a material comes to on each surface of the ground."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy

from physics.components.surface_grip import grip_on
from physics.world.ground import ASPHALT
from physics.world.materials import Combine, PhysicsMaterial, bounce_between, friction_between
from ui.inspector.binding import FieldBinding
from ui.inspector.rows import MARGIN, Line
from ui.widgets import column, plain_label, tooltip

WIDEST_NAME = 80  # In pixels.
DOUBT_MARK = "*"
DOUBT = (
    f"{DOUBT_MARK} Minimum meets Multiply here. Unity's manual gives Multiply the priority, and so "
    "does this table, but one user reports that Minimum wins. Check it in your project."
)
_WINNER = "The {} Combine mode that wins: the car's or the surface's."


def winner(ours: Combine, theirs: Combine) -> str:
    is_doubtful = {ours, theirs} == {Combine.MINIMUM, Combine.MULTIPLY}
    return max(ours, theirs).label + (DOUBT_MARK if is_doubtful else "")


class SurfaceTable(Line):
    """A row for each surface, under headings that each have a tooltip."""

    def __init__(
        self, binding: FieldBinding, headings: Sequence[tuple[str, str]], remark: str
    ) -> None:
        super().__init__(binding)
        grid = self._grid = QGridLayout()
        grid.setHorizontalSpacing(4)
        grid.setVerticalSpacing(3)
        for place, (heading, tip) in enumerate([("Surface", "What the car touches."), *headings]):
            label = plain_label(heading, role="hint")
            label.setToolTip(tooltip(tip))
            grid.addWidget(label, 0, place)
        self._columns = len(headings)
        self.cells: dict[str, list[QLabel]] = {}
        self._labels: list[QLabel] = []
        binding.editing.surfaces_changed.connect(self._follow_surfaces)
        self.doubt = plain_label(DOUBT, role="hint", wrap=True)
        self.remark = plain_label(remark, role="note", wrap=True)
        layout = column(self, spacing=6)
        layout.setContentsMargins(MARGIN, 8, 6, 0)
        layout.addLayout(grid)
        layout.addWidget(self.doubt, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.remark)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)  # A huge value widens no other row.
        self.setSizePolicy(policy)

    def results(self, ours: Any, ground: PhysicsMaterial) -> list[str]:
        raise NotImplementedError

    def _follow_surfaces(self) -> None:
        if values := self.binding.values():
            self.show_values(values, [])

    def _make_rows(self, names: list[str]) -> None:
        while self._labels:
            gone = self._labels.pop()
            gone.hide()
            gone.deleteLater()
        self.cells = {name: [plain_label() for _ in range(self._columns)] for name in names}
        for line, (name, cells) in enumerate(self.cells.items(), 1):
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, WIDEST_NAME)
            for place, label in enumerate([plain_label(short), *cells]):
                self._grid.addWidget(label, line, place)
                self._labels.append(label)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        has_doubt, materials = False, self.binding.editing.session.driving.surfaces.now.materials
        if list(materials) != list(self.cells):
            self._make_rows(list(materials))
        for name, material in materials.items():
            texts = self.results(values[0], material)
            for cell, text in zip(self.cells[name], texts, strict=True):
                cell.setText(text)
                has_doubt |= text.endswith(DOUBT_MARK)
        self.doubt.setVisible(has_doubt)


class MaterialTable(SurfaceTable):
    def __init__(self, binding: FieldBinding) -> None:
        headings = [
            ("Combine", _WINNER.format("Friction")),
            ("Static", "The static friction that results."),
            ("Dynamic", "The dynamic friction that results."),
            ("Combine", _WINNER.format("Bounce")),
            ("Bounce", "The bounciness that results."),
        ]
        super().__init__(
            binding, headings, "These act on the body. For the tyres, add Surface Grip."
        )

    def results(self, ours: Any, ground: PhysicsMaterial) -> list[str]:
        return [
            winner(ours.friction_combine, ground.friction_combine),
            f"{friction_between(ours, ground, False):.3g}",
            f"{friction_between(ours, ground, True):.3g}",
            winner(ours.bounce_combine, ground.bounce_combine),
            f"{bounce_between(ours, ground):.3g}",
        ]


class GripTable(SurfaceTable):
    def __init__(self, binding: FieldBinding) -> None:
        headings = [
            ("Combine", _WINNER.format("Friction")),
            ("Grip factor", "Multiplies the tyres' grip. On Unity's default material it is 1."),
        ]
        remark = "Unity needs a script for this: its WheelColliders ignore physics materials."
        super().__init__(binding, headings, remark)

    def results(self, ours: Any, ground: PhysicsMaterial) -> list[str]:
        return [
            winner(ours.friction_combine, ground.friction_combine),
            f"{grip_on(ours, ground, ASPHALT.material):.3g}",
        ]
