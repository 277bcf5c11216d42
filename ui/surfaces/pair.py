"""What the selected surface comes to against the selected car's body and tyres."""

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from physics.components.surface_grip import SurfaceGrip, grip_on
from physics.world.ground import ASPHALT
from physics.world.materials import bounce_between, combined, friction_between
from ui.edit_context import EditContext
from ui.inspector.surfaces import DOUBT, DOUBT_MARK, winner
from ui.surfaces.fields import LABEL_WIDTH
from ui.surfaces.notice import add_surface_grip
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip

ROWS = {
    "Body dynamic": "The friction of the car's Physics Material sliding on this surface.",
    "Body static": "The friction of the car's Physics Material at rest on this surface.",
    "Body bounce": "The share of its speed with which the body comes back from this surface.",
    "Tyre friction": "Surface Grip's friction, combined with this surface's Dynamic Friction.",
    "Tyre grip": "Multiplies the tyres' grip. On Unity's default material it is 1.",
}


class PairTable(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(4)
        grid.setColumnMinimumWidth(0, LABEL_WIDTH)
        grid.setColumnMinimumWidth(1, 56)
        grid.setColumnStretch(2, 1)
        self.cells = {name: (plain_label(), plain_label(role="hint")) for name in ROWS}
        for line, (name, cells) in enumerate(self.cells.items()):
            for place, label in enumerate((plain_label(name), *cells)):
                label.setToolTip(tooltip(ROWS[name]))
                grid.addWidget(label, line, place)
        self.doubt = plain_label(DOUBT, role="hint", wrap=True)
        self.remark, self.add = plain_label(role="hint", wrap=True), QPushButton("Add Surface Grip")
        self.add.clicked.connect(lambda: add_surface_grip(editing.slot))
        keep_keys_driving(self.add)
        offer = row()
        offer.addWidget(self.remark, 1)
        offer.addWidget(self.add)
        layout = column(self, spacing=4)
        layout.addLayout(grid)
        layout.addLayout(offer)
        layout.addWidget(self.doubt)

    def refresh(self) -> None:
        vehicle = self._editing.document.vehicle
        ground = self._editing.session.driving.surfaces.material
        body, tyre = vehicle.physics_material, vehicle.surface_grip
        rubbing = winner(body.friction_combine, ground.friction_combine)
        bouncing = winner(body.bounce_combine, ground.bounce_combine)
        factor = grip_on(tyre or SurfaceGrip(), ground, ASPHALT.material)
        texts = [
            (f"{friction_between(body, ground, True):.3g}", rubbing),
            (f"{friction_between(body, ground, False):.3g}", rubbing),
            (f"{bounce_between(body, ground):.3g}", bouncing),
        ]
        if tyre:
            mode = winner(tyre.friction_combine, ground.friction_combine)
            higher = max(tyre.friction_combine, ground.friction_combine)
            friction = combined(higher, tyre.dynamic_friction, ground.dynamic_friction)
            texts += [(f"{friction:.3g}", mode), (f"× {factor:.3g}", "")]
        else:
            texts += [("—", "Ignored"), ("× 1", f"Surface Grip: × {factor:.3g}")]
        for cells, pair in zip(self.cells.values(), texts, strict=True):
            for cell, text in zip(cells, pair, strict=True):
                cell.setText(text)
        self.doubt.setVisible(any(mode.endswith(DOUBT_MARK) for _, mode in texts))
        self.remark.setText("" if tyre else "In Unity, tyres ignore physics materials.")
        for widget in (self.remark, self.add):
            widget.setVisible(not tyre)
