"""Each car's name and handling model, for the toolbar. A click on a name selects that car."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ui import theme
from ui.actions import Actions
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding
from ui.inspector.editors import DropDown
from ui.widgets import keep_keys_driving, literal, row, tooltip
from ui.window.toolbar import BESIDE, menu_button
from workbench.session.report import has_a_model

WIDEST_NAME = 170  # In pixels.
ARROW_ONLY = Qt.ToolButtonStyle.ToolButtonIconOnly
STYLE = """
QToolButton {{ color: {colour}; font-weight: bold; }}
QToolButton:checked {{ color: #111111; background: {colour}; }}
"""


class CarBar(QWidget):
    def __init__(self, editing: EditContext, actions: Actions) -> None:
        super().__init__()
        self._editing, self._binding = editing, FieldBinding(editing, "model")
        self.names = {letter: QToolButton() for letter in theme.CAR_COLOURS}
        self.choosers = {
            "A": menu_button("Presets", actions.menus["Preset as A"], "Open a preset as A"),
            "B": menu_button("Compare With", actions.menus["Compare"], "Choose a second car, B"),
        }
        self.choosers["A"].setToolButtonStyle(ARROW_ONLY)
        self.model = DropDown(self._binding)
        self.model.setObjectName("toolbar model")
        self.model.setToolTip(tooltip(f"The selected car's model. {self._binding.field.spec.tip}"))
        for widget in (self, self.model):
            widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        layout = row(self, spacing=0)
        layout.setContentsMargins(0, 0, 14, 0)
        for letter, button in self.names.items():
            button.setCheckable(True)
            button.setStyleSheet(STYLE.format(colour=theme.CAR_COLOURS[letter]))
            button.clicked.connect(lambda _=False, letter=letter: editing.select_car(letter))
            keep_keys_driving(button)
            layout.addWidget(button)
            layout.addWidget(self.choosers[letter])
            layout.addSpacing(6)
        layout.addWidget(self.model)
        for news in (editing.changed, editing.b_changed):
            news.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._editing.session
        self.names["B"].setVisible(bool(session.b.car))
        self.choosers["B"].setToolButtonStyle(ARROW_ONLY if session.b.car else BESIDE)
        for slot in session.slots:
            button, name = self.names[slot.letter], " ".join(slot.document.car.name.split())
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, WIDEST_NAME)
            button.setText(f"{slot.letter}  {literal(short)}{'*' * slot.document.modified}")
            button.setToolTip(tooltip(f"Select {name}. Edits, Undo, Save and Export act on it."))
            button.setChecked(slot is session.selected)
        self.model.show_values(self._binding.values())
        self.model.setVisible(has_a_model(self._editing.document.vehicle))
