"""Draws an AnimationCurve, as a thumbnail or with keys and tangents to drag."""

from functools import partial
from math import floor, hypot, isinf, log10
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from ui import theme
from ui.axes import AXIS_COLOUR, round_ticks, tick_font
from ui.dragging import DragWatch
from ui.inspector.binding import FieldBinding
from ui.inspector.curve_keys import (
    IN,
    OUT,
    Key,
    Keys,
    key_on,
    keys_of,
    shapes_of,
    values_at,
    with_key,
)

CURVE_COLOUR, GRID_COLOUR = "#4CD964", "#383838"
HEIGHT, REACH, TANGENT_LENGTH, DEAD_PIXELS = 190, 9, 38, 3  # In pixels.
SAMPLES, MOST_TICKS = 120, 7


def bounds_of(keys: Keys, margin: float) -> QRectF:
    """In time and value, never empty, and with this share of its size around it."""
    times, values = _trace(keys) if keys else ([0.0, 1.0], [0.0, 1.0])
    spans = []
    for low, high in ((min(times), max(times)), (min(values), max(values))):
        size = high - low
        room = margin * size if size > 1e-6 * max(abs(low), 1e-6) else max(abs(low), 1.0) / 2
        spans.append((low - room, size + 2 * room))
    (x, width), (y, height) = spans
    return QRectF(x, y, width, height)


def _trace(keys: Keys) -> tuple[list[float], list[float]]:
    own = [key.time for key in keys[:SAMPLES]]
    times = sorted({*np.linspace(keys[0].time, keys[-1].time, SAMPLES).tolist(), *own})
    return times, np.nan_to_num(values_at(keys, times), posinf=0.0, neginf=0.0).tolist()


def _to_pixels(view: QRectF, area: QRectF, time: float, value: float) -> QPointF:
    across, up = (time - view.x()) / view.width(), (value - view.y()) / view.height()
    return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())


def _draw_curve(painter: QPainter, keys: Keys, view: QRectF, area: QRectF, pen: QPen) -> None:
    if keys:
        times, values = _trace(keys)
        if len(keys) == 1:
            times, values = [view.left(), view.right()], values * 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.drawPolyline(list(map(partial(_to_pixels, view, area), times, values)))


class CurveThumbnail(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)
        self.keys: Keys = ()

    def show_values(self, values: list[Any]) -> None:
        self.keys = keys_of(values[0])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect()).adjusted(0, 1, -1, -2)
        with QPainter(self) as painter:
            painter.setPen(QColor("#3A79BB" if self.isChecked() or self.hasFocus() else "#212121"))
            painter.setBrush(QColor(theme.FIELD))
            painter.drawRect(area)
            view, inside = bounds_of(self.keys, 0.0), area.adjusted(3, 3, -2, -2)
            _draw_curve(painter, self.keys, view, inside, QPen(QColor(CURVE_COLOUR)))


class CurveCanvas(QWidget):
    """`binding` is that of the curve's list of keys."""

    selection_changed = Signal()

    def __init__(self, binding: FieldBinding, label: str) -> None:
        super().__init__()
        self._binding, self._label = binding, label
        self.keys: Keys = ()
        self._saved: Keys = ()
        self.selected: int | None = None
        self._view = bounds_of((), 0.1)
        self._held: int | None = None  # 0 for the selected key itself, or else its side.
        self._pressed: QPointF | None = None  # Until the pointer has really moved.
        self._grip = QPointF()
        self.setObjectName(f"{binding.pattern} editor")
        self.setFixedHeight(HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)

    def show_keys(self, keys: Keys, saved: Keys) -> None:
        self.keys, self._saved = keys, saved
        if self.selected is not None and self.selected >= len(keys):
            self._select(None)
        if self._held is None:  # Axes that moved would take the key from under the pointer.
            self._view = bounds_of(keys, 0.12)
        self.update()

    def put(self, key: Key, replacing: int | None, *, final: bool = True) -> bool:
        if not (found := with_key(self.keys, key, replacing)):
            return False
        if is_taken := self._set(found[0], final=final):
            self._select(found[1])
        return is_taken

    def _set(self, keys: Keys, *, final: bool = True) -> bool:
        rows = [key._asdict() for key in keys]
        return self._binding.editing.edit({self._binding.path: rows}, self._label, final=final)

    def _select(self, index: int | None) -> None:
        self.selected = index
        self.selection_changed.emit()
        self.update()

    def _delete(self) -> None:
        if (index := self.selected) is not None:
            self._select(None)
            self._set(self.keys[:index] + self.keys[index + 1 :])

    def _add_at(self, at: QPointF) -> None:
        """On the curve if the pointer is near it, so that its shape stays."""
        time, value = self._rounded(at)
        key = key_on(self.keys, time)
        is_near = self.keys and abs(self.place_of(key).y() - at.y()) <= REACH
        self.put(key if is_near else key._replace(value=value), None)

    @property
    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(40, 2, -1, -16)

    def place_of(self, key: Key) -> QPointF:
        return _to_pixels(self._view, self._area, key.time, key.value)

    def _per_pixel(self) -> tuple[float, float]:
        view, area = self._view, self._area
        return view.width() / max(area.width(), 1.0), view.height() / area.height()

    def _rounded(self, at: QPointF) -> tuple[float, float]:
        """The time and the value, with no more digits than a pixel can tell."""
        view, area, (across, up) = self._view, self._area, self._per_pixel()
        time = view.x() + (at.x() - area.left()) * across
        value = view.y() + (area.bottom() - at.y()) * up
        return round(time, -floor(log10(across))), round(value, -floor(log10(up)))

    def _gap(self, index: int, side: int) -> float:
        return abs(self.keys[index + (-1 if side == IN else 1)].time - self.keys[index].time)

    def tangent_handles(self) -> dict[int, QPointF]:
        """Of the selected key, on each side that has a neighbour and does not step."""
        if (index := self.selected) is None:
            return {}
        key, (across, up), found = self.keys[index], self._per_pixel(), {}
        for side, way, end in ((IN, -1, 0), (OUT, 1, len(self.keys) - 1)):
            if index != end and not isinf(key.tangent(side)):
                rise = key.tangent(side) * across / up
                run = TANGENT_LENGTH / hypot(1.0, rise)
                if key.weighted_mode & side:
                    run = key.weight(side) * self._gap(index, side) / across
                found[side] = self.place_of(key) + QPointF(way * run, -way * run * rise)
        return found

    def _handle_at(self, at: QPointF) -> tuple[int, int, QPointF] | None:
        """The key's index, 0 or the side of its tangent, and where that is."""
        handles = [(index, 0, self.place_of(key)) for index, key in enumerate(self.keys)]
        handles += [(self.selected or 0, *each) for each in self.tangent_handles().items()]
        near = [each for each in handles if QLineF(each[2], at).length() <= REACH]
        return min(near, key=lambda each: QLineF(each[2], at).length(), default=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, area = self._view, self._area
        with QPainter(self) as painter:
            painter.fillRect(area, QColor(theme.FIELD))
            self._draw_grid(painter)
            painter.setClipRect(area)
            if self._saved != self.keys:
                dashed = QPen(QColor(theme.DIM), 1.0, Qt.PenStyle.DashLine)
                _draw_curve(painter, self._saved, view, area, dashed)
            _draw_curve(painter, self.keys, view, area, QPen(QColor(CURVE_COLOUR), 1.5))
            painter.setPen(QColor(theme.TEXT))
            painter.setBrush(QColor(theme.TEXT))
            for handle in self.tangent_handles().values():
                painter.drawLine(self.place_of(self.keys[self.selected or 0]), handle)
                painter.drawEllipse(handle, 2.5, 2.5)
            painter.setPen(QColor(theme.FIELD))
            for index, key in enumerate(self.keys):
                painter.setBrush(QColor("white" if index == self.selected else CURVE_COLOUR))
                painter.drawEllipse(self.place_of(key), 4.5, 4.5)

    def _draw_grid(self, painter: QPainter) -> None:
        view, area, align = self._view, self._area, Qt.AlignmentFlag
        painter.setFont(tick_font())

        def draw(tick: float, line: QLineF, label: QRectF, side: Qt.AlignmentFlag) -> None:
            painter.setPen(QColor(GRID_COLOUR if tick else AXIS_COLOUR))
            painter.drawLine(line)
            painter.setPen(QColor(theme.DIM))
            painter.drawText(label, side | align.AlignVCenter, f"{tick:z.5g}")

        for time in round_ticks(view.left(), view.right(), view.width() / MOST_TICKS):
            x = _to_pixels(view, area, time, 0.0).x()
            label = QRectF(x - 30, area.bottom(), 60, 16)
            draw(time, QLineF(x, area.top(), x, area.bottom()), label, align.AlignHCenter)
        for value in round_ticks(view.top(), view.bottom(), view.height() / MOST_TICKS):
            y = _to_pixels(view, area, 0.0, value).y()
            label = QRectF(0, y - 8, area.left() - 4, 16)
            draw(value, QLineF(area.left(), y, area.right(), y), label, align.AlignRight)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            return
        found = self._handle_at(event.position())
        self._select(found[0] if found else None)
        if found and event.button() == Qt.MouseButton.LeftButton:
            self._held, self._pressed = found[1], event.position()
            self._grip = found[2] - event.position()
            DragWatch(self, self._binding.editing)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._handle_at(event.position()):
            self._add_at(event.position())
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, shapes = event.position(), Qt.CursorShape
        if self._held is None or (index := self.selected) is None:
            self.setCursor(shapes.SizeAllCursor if self._handle_at(at) else shapes.ArrowCursor)
            return
        if self._pressed is not None and QLineF(self._pressed, at).length() < DEAD_PIXELS:
            return
        self._pressed, key, at = None, self.keys[index], at + self._grip
        if self._held:
            is_alone = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
            moved = self._turned(index, self._held, at - self.place_of(key), is_alone)
        else:
            time, value = self._rounded(at)
            keeps_time = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            moved = key._replace(time=key.time if keeps_time else time, value=value)
        self.put(moved, index, final=False)

    def _turned(self, index: int, side: int, arm: QPointF, is_alone: bool) -> Key:
        """Tangents that are in line stay so, as in Unity."""
        key, (across, up), way = self.keys[index], self._per_pixel(), -1 if side == IN else 1
        run = max(way * arm.x(), 1.0) * across
        slope = float(f"{-way * arm.y() * up / run:z.3g}")
        name = "in" if side == IN else "out"
        changes = {f"{name}_tangent": slope}
        if key.in_tangent == key.out_tangent and not is_alone:
            changes = {"in_tangent": slope, "out_tangent": slope}
        if key.weighted_mode & side and (gap := self._gap(index, side)):
            changes[f"{name}_weight"] = round(min(run / gap, 1.0), 3)
        return key._replace(**changes)  # type: ignore[arg-type]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._end_drag(keeps=True)

    def _end_drag(self, *, keeps: bool) -> None:
        if self._held is not None:
            self._held = None
            (self._binding.finish if keeps else self._binding.cancel)()
            self.show_keys(self.keys, self._saved)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._held is not None:
            self._end_drag(keeps=False)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._held is None:
            self._delete()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (index := self.selected) is None:
            menu.addAction("Add Key", partial(self._add_at, QPointF(event.pos())))
        else:
            menu.addAction("Delete Key", self._delete)
            menu.addSeparator()
            for name, key in shapes_of(self.keys, index).items():
                menu.addAction(name, partial(self.put, key, index))
        menu.popup(event.globalPos())
