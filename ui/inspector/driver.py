"""Says who drives the car, and hands the driving from its scripts to the built-in one and back."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from physics.car.paths import SCRIPTS_ENABLED
from ui.edit_context import EditContext
from ui.scripts.status import BROKEN, broken_text, sentence, status_of
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip
from workbench.scripting.code import Scripts
from workbench.session.override_choices import handing_to_scripts
from workbench.session.report import offers_scripts
from workbench.session.scripts import own_scripts

TO_BUILT_IN, TO_SCRIPTS = "Use Built-in Controller", "Use My Scripts"


class DriverNote(QWidget):
    grown = Signal(int)  # In pixels.

    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing, self._colour = editing, ""
        self.headline, self.broken = plain_label(wrap=True), plain_label(wrap=True)
        self.broken.setStyleSheet(f"color: {BROKEN}")
        self.advice = plain_label(wrap=True)
        self.cure, self.switch = QPushButton("Apply"), QPushButton()
        self.cure.setToolTip("It was tried, and makes the scripts drive. Undo takes it back.")
        self.cure.clicked.connect(self._take_advice)
        self.switch.clicked.connect(self._hand_over)
        keep_keys_driving(self.cure, self.switch)
        for label in (self.headline, self.broken, self.advice):  # A long name must not widen it.
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        first, second = row(spacing=6), row(spacing=6)
        for line, label, button in (
            (first, self.headline, self.switch),
            (second, self.advice, self.cure),
        ):
            line.addWidget(label, 1)
            line.addWidget(button)
        layout = column(self, spacing=4)
        layout.setContentsMargins(3, 2, 0, 2)
        layout.addWidget(self.broken)
        layout.addLayout(first)
        layout.addLayout(second)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().isValid():
            self.grown.emit(event.size().height() - event.oldSize().height())

    def refresh(self) -> None:
        if self._editing.document.is_being_dragged:  # The rows must not move under the pointer.
            return
        slot, vehicle = self._editing.slot, self._editing.document.vehicle
        status, code = status_of(slot), own_scripts(vehicle)
        self.setVisible(bool(status and status.brief) and not self._editing.search)
        if not status:
            return
        self.headline.setText(status.headline)
        if status.colour != self._colour:
            self._colour = status.colour
            self.headline.setStyleSheet(f"color: {status.colour}")
        self.broken.setText(broken_text(slot))
        self.broken.setVisible(bool(slot.scripts.broken))
        is_barred = bool(code.why_built_in(vehicle) if code else offers_scripts(slot.document.car))
        self.switch.setText(TO_SCRIPTS if is_barred else TO_BUILT_IN)
        tip = "Your scripts" if is_barred else "The workbench's own Car Controller"
        self.switch.setToolTip(tooltip(f"{tip} will set the torques and the steering."))
        self.switch.setVisible(is_barred or bool(slot.scripts.drives and vehicle.wheels))
        found = slot.scripts.suggestions_on(vehicle)
        self.advice.setText(f"Suggestion: {sentence(found[0].label)}" if found else "")
        for widget in (self.advice, self.cure):
            widget.setVisible(bool(found))

    def _hand_over(self) -> None:
        if not isinstance(code := self._editing.document.vehicle.code, Scripts):
            self._editing.scripts_asked.emit()
        elif self.switch.text() == TO_SCRIPTS:
            self._editing.edit(handing_to_scripts(self._editing.document.vehicle), TO_SCRIPTS)
        else:
            self._editing.edit({SCRIPTS_ENABLED: None if code.is_known else False}, TO_BUILT_IN)

    def _take_advice(self) -> None:
        if found := self._editing.slot.scripts.suggestions_on(self._editing.document.vehicle):
            self._editing.edit(found[0].values, "Suggestion")
