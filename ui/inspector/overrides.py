"""What the user has said of the game: a row for each override, and a button that adds one."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from physics.car.overrides import overrides_in
from physics.core.groups import own_field
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding
from ui.inspector.editors import TextField
from ui.inspector.foldouts import component_header, remove_button
from ui.inspector.rows import MARGIN, FieldRow
from ui.scripts.override_dialog import ask_override
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip
from workbench.scripting.code import Scripts
from workbench.session.override_choices import KINDS, spelled, split, title_of_override

TITLE = "Script Overrides"
TIP = (
    "What your game would do and the workbench cannot know, such as starting the race. They are "
    "remembered for this car, and never exported."
)


class _OverrideBinding(FieldBinding):
    """Anything but a switch is typed, since a drag would compile the scripts at each move."""

    def __init__(self, editing: EditContext, path: str, is_switch: bool) -> None:
        kind = KINDS.get(split(path)[0])
        tip = kind.tip if kind else "Forces the scripts to drive, or not to."
        field = own_field("", False if is_switch else "", tip=tip, label=title_of_override(path))
        super().__init__(editing, path, field)

    trail = property(lambda self: f"{TITLE} {self.field.label}".lower())


class _ValueField(TextField):
    def spelled(self, value: Any) -> str:
        return spelled(value)


class Overrides(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self.rows: dict[str, FieldRow] = {}
        self._kinds: dict[str, bool] = {}
        self.header = component_header(TITLE, "script_overrides", True)
        self.header.setToolTip(tooltip(TIP))
        self.header.toggled.connect(self.refresh)
        self.add = QPushButton("Add Override…")
        self.add.setToolTip(tooltip(TIP))
        self.add.clicked.connect(lambda: ask_override(self, editing))
        keep_keys_driving(self.add)
        self._empty = plain_label("None are set", "hint")
        self._content, self._list, foot = QWidget(), column(), row()
        foot.setContentsMargins(MARGIN, 2, 6, 2)
        foot.addWidget(self._empty)
        foot.addWidget(self.add, 1, Qt.AlignmentFlag.AlignRight)
        inside = column(self._content)
        inside.setContentsMargins(0, 3, 0, 6)
        inside.addLayout(self._list)
        inside.addLayout(foot)
        layout = column(self)
        layout.addWidget(self.header)
        layout.addWidget(self._content)

    def refresh(self) -> None:
        editing, vehicle = self._editing, self._editing.document.vehicle
        values = {f"scripts.{n}": value for n, value in overrides_in(vehicle.scripts).items()}
        if (kinds := {path: isinstance(v, bool) for path, v in values.items()}) != self._kinds:
            self._build(kinds)
        for path, line in self.rows.items():
            line.show_values([values[path]], line.binding.saved_values())
        words = " ".join((TITLE, *(line.binding.field.label for line in self.rows.values())))
        is_found = all(word in words.lower() for word in editing.search)
        can_have = isinstance(vehicle.code, Scripts) and not vehicle.code.is_known
        self.setVisible(is_found and (can_have or bool(values)))
        self._empty.setVisible(not values)
        is_open = self.header.is_open or bool(editing.search)
        if is_open == self._content.isHidden():
            self._content.setVisible(is_open)
            self.header.draw_arrow(is_open)

    def _build(self, kinds: dict[str, bool]) -> None:
        for line in self.rows.values():
            line.hide()
            line.deleteLater()
        self._kinds, self.rows = kinds, {}
        for path, is_switch in kinds.items():
            binding = _OverrideBinding(self._editing, path, is_switch)
            editor = None if is_switch else _ValueField(binding)
            line = self.rows[path] = FieldRow(binding, 0, editor=editor)
            label = binding.field.label
            remove_button(line, label, partial(self._remove, path, label))
            self._list.addWidget(line)

    def _remove(self, path: str, label: str) -> None:
        self._editing.edit({path: None}, f"Remove {label}")
