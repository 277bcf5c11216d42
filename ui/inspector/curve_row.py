"""A script's AnimationCurve: a thumbnail, and under it the editor that a click opens."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from physics.car.vehicle import Vehicle
from physics.core.groups import child, members
from physics.core.params import InputError, checked
from ui.inspector.binding import FieldBinding
from ui.inspector.curve_canvas import CurveCanvas, CurveThumbnail
from ui.inspector.curve_keys import keys_of
from ui.inspector.editors import DropDown, NumberField
from ui.inspector.rows import INDENT, MARGIN, FieldRow, Line
from ui.key_names import native
from ui.widgets import column, keep_keys_driving, plain_label, tooltip

HINT = "Drag a key or a tangent. Double-click adds a key, and right-click gives more."
TIP = native(
    "Shift keeps a key's time. Alt turns one tangent alone. Delete removes the selected key."
)
NUMBERS = {"time": "Time", "value": "Value", "in_tangent": "In", "out_tangent": "Out"}
WRAPS = {"pre_wrap": "Before", "post_wrap": "After"}


class _KeyBinding(FieldBinding):
    """One number of the selected key."""

    def __init__(self, keys: FieldBinding, canvas: CurveCanvas, name: str) -> None:
        field = members(keys.field.row)[name]
        field = replace(field, spec=replace(field.spec, label=f"Key {field.label}"))
        super().__init__(keys.editing, f"{keys.pattern}.{name}", field)
        self._canvas = canvas

    def values(self, vehicle: Vehicle | None = None) -> list[Any]:
        index = self._canvas.selected
        return [] if index is None else [getattr(self._canvas.keys[index], self.field.name)]

    def set_each(self, values: list[Any], *, final: bool = True) -> bool:
        if (index := self._canvas.selected) is None:
            return False
        try:
            change = {self.field.name: checked(self.field, values[0], "it")}
        except InputError as error:
            return self.refuse(error)
        is_taken = self._canvas.put(self._canvas.keys[index]._replace(**change), index)
        return is_taken or self.refuse(InputError("another key has that time"))


class AnimationCurveEditor(QWidget):
    def __init__(self, binding: FieldBinding, label: str) -> None:
        super().__init__()
        keys = binding.child("keys")
        self.canvas = CurveCanvas(keys, label)
        self.canvas.selection_changed.connect(self._show_key)
        self._numbers = [NumberField(_KeyBinding(keys, self.canvas, name)) for name in NUMBERS]
        self._wraps = {name: DropDown(binding.child(name)) for name in WRAPS}
        grid = QGridLayout()
        grid.setSpacing(3)
        editors: list[QWidget] = [*self._numbers, *self._wraps.values()]
        for index, text in enumerate((*NUMBERS.values(), *WRAPS.values())):
            line, place = index % 2, index // 2 * 2
            grid.addWidget(plain_label(text), line, place)
            grid.addWidget(editors[index], line, place + 1)
            grid.setColumnStretch(place + 1, 1)
        for name, wrap in self._wraps.items():
            wrap.setToolTip(tooltip(members(binding.field)[name].spec.tip))
        hint = plain_label(HINT, "hint", wrap=True)
        hint.setToolTip(tooltip(TIP))
        self.setToolTip("")
        layout = column(self, spacing=3)
        layout.addWidget(self.canvas)
        layout.addLayout(grid)
        layout.addWidget(hint)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        self.canvas.show_keys(keys_of(values[0]), keys_of((saved or values)[0]))
        for name, wrap in self._wraps.items():
            wrap.show_values([child(curve, name) for curve in values])
        self._show_key()

    def _show_key(self) -> None:
        for field in self._numbers:
            field.setEnabled(self.canvas.selected is not None)
            field.show_values(field.binding.values())
            field.setToolTip("")


class CurveRow(Line):
    """The editor opens in place, where the keys still drive the car."""

    def __init__(self, binding: FieldBinding, depth: int, label: str = "") -> None:
        super().__init__(binding)
        self._indent, self._label = MARGIN + INDENT * depth, label or binding.field.label
        self.thumbnail = CurveThumbnail()
        self.thumbnail.setObjectName(binding.pattern)
        self.thumbnail.setAccessibleName(f"Edit {self._label}")
        self.thumbnail.setMinimumHeight(20)
        self.thumbnail.toggled.connect(self._open)
        keep_keys_driving(self.thumbnail)
        self.header = FieldRow(binding, depth, label, self.thumbnail)
        self.editor: AnimationCurveEditor | None = None
        self._latest: tuple[list[Any], list[Any]] = [], []
        self._layout = column(self)
        self._layout.addWidget(self.header)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        self._latest = values, saved
        self.header.show_values(values, saved)
        if self.header.is_locked:
            self.thumbnail.setChecked(False)
        if self.editor and self.thumbnail.isChecked():
            self.editor.show_values(values, saved)

    def reveal(self, names: list[str]) -> Line:
        self.thumbnail.setChecked(not self.header.is_locked)
        return self

    def _open(self, is_open: bool) -> None:
        if not self.editor:
            self.editor = AnimationCurveEditor(self.binding, self._label)
            self.editor.setContentsMargins(self._indent - 8, 2, 6, 6)
            self._layout.addWidget(self.editor)
        self.editor.setVisible(is_open)
        if is_open:
            self.editor.show_values(*self._latest)
            QTimer.singleShot(50, self, self._scroll_into_view)  # Once the layouts have grown.

    def _scroll_into_view(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea):
            area.ensureWidgetVisible(self, 0, 0)
