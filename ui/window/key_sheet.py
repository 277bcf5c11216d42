"""Lists the keys, the mouse and the gamepad, from the tables and actions that bind them."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from ui import theme
from ui.viewport.widget import MOUSE_HELP
from ui.widgets import column, plain_label, row
from ui.window.gamepad import PAD_HELP
from ui.window.keys import DRIVING_KEYS
from workbench.keyboard import Key

MEANINGS = {Key.BRAKE: "Brake, then reverse", Key.LEFT: "Steer left", Key.RIGHT: "Steer right"}
FIELD_HELP = {
    "Ctrl+F": "Search the fields",
    "Drag a label": "Change its number",
    "Shift, Alt": "Faster, finer",
    "*=1.1": "Fields take arithmetic",
    "Enter, Esc": "Back to driving",
}
STYLE = f"""
#heading {{ font-weight: bold; color: #FFFFFF; padding-top: 10px; }}
#keys {{ background: {theme.FIELD}; border-radius: 3px; padding: 1px 6px; }}
"""


def _written(keys: Iterable[QKeySequence]) -> str:
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


def _columns(actions: Mapping[str, QAction]) -> list[dict[str, dict[str, str]]]:
    driving = {}
    for key in Key:
        bound = (QKeySequence(code) for code, does in DRIVING_KEYS.items() if does is key)
        driving[_written(bound)] = MEANINGS.get(key, key.name.replace("_", " ").capitalize())
    bound_actions = {
        _written(a.shortcuts()): a.whatsThis() or name
        for name, a in actions.items()
        if a.shortcuts()
    }
    single = {keys: name for keys, name in bound_actions.items() if "+" not in keys}
    chords = {keys: name for keys, name in bound_actions.items() if keys not in single}
    return [
        {"Driving": driving, "View and time": single},
        {"Mouse in the scene": MOUSE_HELP, "Gamepad": PAD_HELP},
        {"Files and edits": chords, "Inspector": FIELD_HELP},
    ]


class KeySheet(QDialog):
    def __init__(self, window: QWidget, actions: Mapping[str, QAction]) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setStyleSheet(STYLE)
        layout, columns = column(self, spacing=8, margin=14), row(spacing=24)
        layout.addLayout(columns)
        for sections in _columns(actions):
            grid = QGridLayout()
            grid.setSpacing(4)
            for heading, entries in sections.items():
                grid.addWidget(plain_label(heading, "heading"), grid.rowCount(), 0, 1, 2)
                for keys, meaning in entries.items():
                    line = grid.rowCount()
                    grid.addWidget(plain_label(keys, "keys"), line, 0, Qt.AlignmentFlag.AlignLeft)
                    grid.addWidget(plain_label(meaning), line, 1)
            grid.setRowStretch(grid.rowCount(), 1)
            columns.addLayout(grid)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout.addWidget(buttons)


def show_key_sheet(window: QWidget, actions: Mapping[str, QAction]) -> None:
    sheet = window.findChild(KeySheet) or KeySheet(window, actions)
    sheet.show()
    sheet.raise_()
    sheet.activateWindow()
