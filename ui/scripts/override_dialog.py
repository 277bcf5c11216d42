"""Asks for an override: its kind, what it is about, and its value."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from physics.core.params import InputError
from ui import theme
from ui.edit_context import EditContext
from ui.widgets import column, plain_label
from workbench.session.override_choices import KINDS, choices_for, split, title_of_override


def _chooser(name: str) -> QComboBox:
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setAccessibleName(name)
    box.setMaxVisibleItems(20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    if completer := box.completer():
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
    return box


class OverrideDialog(QDialog):
    def __init__(self, parent: QWidget, editing: EditContext, path: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Script Override")
        self.setMinimumWidth(440)
        self._editing, self._choices = editing, dict[str, list[str]]()
        self.kind, self.name, self.value = QComboBox(), _chooser("Name"), _chooser("Value")
        for key, kind in KINDS.items():
            self.kind.addItem(kind.title, key)
        self.tip, self.problem = plain_label(role="hint", wrap=True), plain_label(wrap=True)
        self.problem.setStyleSheet(f"color: {theme.WARNING}")
        self._name_label = plain_label()
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow("Kind", self.kind)
        self._form.addRow(self._name_label, self.name)
        self._form.addRow("Value", self.value)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)
        layout = column(self, spacing=8, margin=12)
        layout.addLayout(self._form)
        for widget in (self.tip, self.problem):
            layout.addWidget(widget)
        layout.addStretch()
        layout.addWidget(buttons)
        key, name = split(path)
        self.kind.setCurrentIndex(max(self.kind.findData(key), 0))
        self._follow_kind()
        if name:
            self.name.setEditText(name)
            self.value.setFocus()
        self._follow_name()
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self.name.currentTextChanged.connect(self._follow_name)

    @property
    def path(self) -> str:
        key = self.kind.currentData()
        name = f".{self.name.currentText().strip()}" if KINDS[key].subject else ""
        return f"scripts.{key}{name}"

    def _follow_kind(self) -> None:
        key, editing = self.kind.currentData(), self._editing
        self._choices = choices_for(key, editing.in_force, editing.slot.scripts.verdict)
        self.tip.setText(KINDS[key].tip)
        self._name_label.setText(KINDS[key].subject)
        self._form.setRowVisible(self.name, bool(KINDS[key].subject))
        self.name.clear()
        self.name.addItems(list(self._choices))
        self._follow_name()

    def _follow_name(self) -> None:
        self.problem.setText("")
        self.value.clear()
        self.value.addItems(self._choices.get(self.name.currentText().strip(), []))
        if field := self.value.lineEdit():
            field.selectAll()

    def _try(self) -> None:
        try:
            if not self.value.currentText().strip():
                raise InputError("enter a value")
            if KINDS[self.kind.currentData()].subject and not self.name.currentText().strip():
                raise InputError(f"choose a {self._name_label.text().lower()}")
            changes = {self.path: self.value.currentText()}
            self._editing.document.car.with_values(changes)
        except InputError as error:
            self.problem.setText(f"Not set: {error}")
        else:
            self.accept()


def ask_override(parent: QWidget, editing: EditContext, path: str = "") -> None:
    """`path` is the override to start from."""
    dialog, opened = OverrideDialog(parent, editing, path), editing.document.opened
    if dialog.exec() and editing.document.opened == opened:
        editing.edit({dialog.path: dialog.value.currentText()}, title_of_override(dialog.path))
    dialog.deleteLater()
