"""Says why a car with a trailer gets no figures, and offers to measure it without."""

from PySide6.QtWidgets import QPushButton, QWidget

from ui import theme
from ui.edit_context import EditContext
from ui.widgets import keep_keys_driving, plain_label, row
from workbench.session.document import Document


class CoupledNotice(QWidget):
    def __init__(self, editing: EditContext, parent: QWidget, *, for_b_too: bool = False) -> None:
        super().__init__(parent)
        self._session, self._for_b_too = editing.session, for_b_too
        self.text, self.button = plain_label(wrap=True), QPushButton("Uncoupled")
        self.text.setStyleSheet(f"color: {theme.WARNING}")
        self.button.setToolTip("Measure the car without the bodies that joints tie to it")
        self.button.clicked.connect(self._uncouple)
        keep_keys_driving(self.button)
        layout = row(self, spacing=6)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.button)
        editing.cars_changed.connect(self._refresh)
        self._refresh()

    def _coupled(self) -> list[Document]:
        slots = self._session.slots if self._for_b_too else [self._session.a]
        return [slot.document for slot in slots if slot.document.car.why_not_measured]

    def _uncouple(self) -> None:
        for document in self._coupled():
            document.uncouple()

    def _refresh(self) -> None:
        if coupled := self._coupled():
            why = coupled[0].car.why_not_measured
            self.text.setText(f"No figures. {why}. Choose Uncoupled to measure it alone.")
        self.setVisible(bool(coupled))
