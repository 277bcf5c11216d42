"""Lists the keys, the mouse and the gamepad, and lets the user rebind the driving keys."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QPushButton, QWidget

from ui import theme
from ui.actions import Actions
from ui.driving.bindings import KeyBindings
from ui.driving.gamepad import ACTIONS, PAD_HELP
from ui.driving.key_positions import position_of
from ui.edit_context import EditContext
from ui.key_names import native
from ui.viewport.mouse import MOUSE_HELP
from ui.widgets import column, literal, plain_label, row
from workbench.driving.keyboard import Key

MEANINGS = {Key.BRAKE: "Brake, then reverse", Key.LEFT: "Steer left", Key.RIGHT: "Steer right"}
_NOT_FOR_DRIVING = Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta  # They make shortcuts.
_CLEARING = Qt.Key.Key_Delete, Qt.Key.Key_Backspace  # A Mac's Delete key is the second.
FIELD_HELP = {
    native("Ctrl+F"): "Search the fields",
    "Drag a label": "Change its number",
    native("Shift, Alt"): "Faster, finer",
    "*=1.1": "Fields take arithmetic",
    "Enter, Esc": "Back to driving",
}
STYLE = f"""
#heading {{ font-weight: bold; color: #FFFFFF; padding-top: 10px; }}
_KeyButton {{ min-width: 44px; padding: 1px 4px; }}
#keys {{ background: {theme.FIELD}; border-radius: 3px; padding: 1px 6px; }}
"""


def _written(keys: Iterable[QKeySequence]) -> str:
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


def _columns(actions: Actions) -> list[dict[str, dict[str, str]]]:
    rows = actions.rows
    single, chords = dict[str, str](), dict[str, str]()
    for key, each in rows.items():
        if shortcuts := actions[key].shortcuts():
            is_chord = shortcuts[0][0].keyboardModifiers() != Qt.KeyboardModifier.NoModifier  # type: ignore[index]
            (chords if is_chord else single)[_written(shortcuts)] = each.text
    pad = PAD_HELP | {button.title(): rows[action].text for button, action in ACTIONS.items()}
    return [
        {"Gamepad": pad},
        {"View and time": single},
        {"Files and edits": chords},
        {"Mouse in the scene": MOUSE_HELP, "Inspector": FIELD_HELP},
    ]


class _KeyButton(QPushButton):
    """Once clicked, it takes the next key."""

    def __init__(self, bindings: KeyBindings, control: Key, index: int) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        self._bindings, self._control, self._index = bindings, control, index
        self.setToolTip("Click, then press a key. Delete clears it, and Esc cancels.")
        for news in (bindings.changed, self.toggled):
            news.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        name = self._bindings.name_of(self._bindings.positions[self._control][self._index])
        self.setText("Press…" if self.isChecked() else literal(name) or "—")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.isChecked():
            super().keyPressEvent(event)
        elif event.key() not in _NOT_FOR_DRIVING:
            position = "" if event.key() in _CLEARING else position_of(event)
            self.setChecked(False)
            if event.key() != Qt.Key.Key_Escape:
                self._bindings.bind(self._control, self._index, position)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setChecked(False)
        super().focusOutEvent(event)


class KeySheet(QDialog):
    def __init__(self, window: QWidget, actions: Actions, bindings: KeyBindings) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setStyleSheet(STYLE)
        layout, columns = column(self, spacing=8, margin=14), row(spacing=24)
        layout.addLayout(columns)
        self.buttons = {(key, i): _KeyButton(bindings, key, i) for key in Key for i in range(2)}
        for place, sections in enumerate(_columns(actions)):
            grid = QGridLayout()
            grid.setSpacing(4)
            if not place:
                self._add_driving_keys(grid)
            for heading, entries in sections.items():
                grid.addWidget(plain_label(heading, "heading"), grid.rowCount(), 0, 1, 2)
                for keys, meaning in entries.items():
                    line = grid.rowCount()
                    grid.addWidget(plain_label(keys, "keys"), line, 0, Qt.AlignmentFlag.AlignLeft)
                    grid.addWidget(plain_label(meaning), line, 1)
            grid.setRowStretch(grid.rowCount(), 1)
            columns.addLayout(grid)
        self.scripts = plain_label(wrap=True)
        layout.addWidget(self.scripts)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        reset = buttons.addButton("Reset Driving Keys", QDialogButtonBox.ButtonRole.ResetRole)
        reset.clicked.connect(bindings.reset)
        layout.addWidget(buttons)

    def _add_driving_keys(self, grid: QGridLayout) -> None:
        grid.addWidget(plain_label("Driving (click a key to change it)", "heading"), 1, 0, 1, 2)
        for line, key in enumerate(Key, 2):
            pair = row(spacing=2)
            for index in range(2):
                pair.addWidget(self.buttons[key, index])
            grid.addLayout(pair, line, 0)
            meaning = MEANINGS.get(key, key.name.replace("_", " ").capitalize())
            grid.addWidget(plain_label(meaning), line, 1)


def show_key_sheet(
    window: QWidget, actions: Actions, bindings: KeyBindings, editing: EditContext
) -> None:
    sheet = window.findChild(KeySheet) or KeySheet(window, actions, bindings)
    state = editing.slot.scripts
    bound = state.verdict.bindings if state.verdict and state.drives else {}
    sources = "   ·   ".join(f"{control} → {source}" for control, source in bound.items())
    sheet.scripts.setText(f"In your scripts:   {sources}")
    sheet.scripts.setVisible(bool(bound))
    bindings.read_layout()
    sheet.show()
    sheet.raise_()
    sheet.activateWindow()
