"""The row in which the user tells the doctor what is wrong."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from ui.widgets import keep_keys_driving, plain_label, row, tooltip
from workbench.doctor.complaints import COMPLAINTS, Recording


class AskingRow(QWidget):
    chosen = Signal(object)  # A complaint's name, or None.

    def __init__(self) -> None:
        super().__init__()
        self.complaint = QComboBox(placeholderText="Your last drive")
        self.complaint.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.complaint.setMinimumContentsLength(8)
        self.complaint.setMaxVisibleItems(len(COMPLAINTS) + 1)
        self.complaint.addItem("Check everything", None)
        for name, complaint in COMPLAINTS.items():
            self.complaint.addItem(complaint.label, name)
        self.complaint.setToolTip(tooltip("The doctor makes the drive that shows it, and says why"))
        self.complaint.activated.connect(lambda: self.chosen.emit(self.complaint.currentData()))
        keep_keys_driving(self.complaint)
        layout = row(self, spacing=6)
        layout.addWidget(plain_label("What is wrong?"))
        layout.addWidget(self.complaint, 1)

    def show_asked(self, asked: str | Recording | None) -> None:
        index = -1 if isinstance(asked, Recording) else self.complaint.findData(asked)
        self.complaint.setCurrentIndex(index if asked else 0)
