"""The inspector dock: the car's name and origin over one component after another."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QPushButton, QScrollArea, QWidget

from physics.params import Kind, declared
from physics.vehicle import Vehicle
from ui import theme
from ui.compare.car_switch import CarSwitch
from ui.editing import Editing
from ui.inspector.adding import AddComponent
from ui.inspector.air import AirReadings
from ui.inspector.component import Component
from ui.inspector.link import Link
from ui.inspector.rows import FieldRow
from ui.inspector.searching import SearchBox, is_named
from ui.lazy import WhenSeen
from ui.widgets import column, keep_keys_driving, plain_label
from workbench.drive import Drive
from workbench.rival import Rival

STRIPE = 3  # Down the left edge while B is edited, in pixels.
NESTING = 8  # No layout lies deeper than this in the scroll area.


class Inspector(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.title = plain_label(wrap=True)
        font = self.title.font()
        font.setBold(True)
        font.setPixelSize(14)
        self.title.setFont(font)
        self._description = plain_label(role="hint", wrap=True)
        self.report_button = QPushButton()
        keep_keys_driving(self.report_button)
        top = column(spacing=3, margin=8)
        for widget in (self.title, self._description, self.report_button):
            top.addWidget(widget)

        page = QWidget()
        stack = column(page)
        stack.addLayout(top)
        self.model = FieldRow(Link(editing, "model"), 0, "Handling Model")
        stack.addWidget(self.model)
        stack.addSpacing(6)
        self.components = {
            name: Component(editing, field)
            for name, field in declared(Vehicle).items()
            if field.kind in (Kind.GROUP, Kind.LIST)
        }
        for component in self.components.values():
            stack.addWidget(component)
        self.nothing_found = plain_label("No field in use has those words.", "hint", wrap=True)
        self.nothing_found.setMargin(8)
        stack.addWidget(self.nothing_found)
        self.air = self.components["aerodynamics"].footer = AirReadings()
        self.add_component = AddComponent(editing)
        self.add_component.added.connect(self._reveal)
        stack.addSpacing(10)
        stack.addWidget(self.add_component, 0, Qt.AlignmentFlag.AlignHCenter)
        stack.addSpacing(10)
        stack.addStretch()
        self.scroll_area = QScrollArea()
        self.scroll_area.setWidget(page)
        self.scroll_area.setWidgetResizable(True)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        self.problem = plain_label(role="problem", wrap=True)
        self.search = SearchBox(editing)
        self.search.textChanged.connect(self._search)
        self.switch = CarSwitch(editing, self)
        bar = column(spacing=4, margin=4)
        bar.addWidget(self.switch)
        bar.addWidget(self.search)
        layout = column(self)
        layout.addLayout(bar)
        layout.addWidget(self.scroll_area, 1)
        layout.addWidget(self.problem)
        self.setMinimumWidth(360)
        editing.problem.connect(self._show_problem)
        editing.changed.connect(WhenSeen(self, self._refresh).request)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(400, 600)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(
                0, 0, self.contentsMargins().left(), self.height(), QColor(theme.CAR_B)
            )

    def show_drive(self, drive: Drive | Rival) -> None:
        self.air.show_drive(drive)

    def _search(self, text: str) -> None:
        self._editing.search = tuple(text.lower().replace(".", " ").split())
        self._refresh()
        self.scroll_area.verticalScrollBar().setValue(0)

    def _reveal(self, name: str) -> None:
        self.search.clear()
        component = self.components[name]
        component.header.set_open(True)
        QTimer.singleShot(0, self, lambda: self._scroll_to(component))

    def _scroll_to(self, component: Component) -> None:
        for _ in range(NESTING):  # A layout tells its parent of a new size by another event.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.scroll_area.verticalScrollBar().setValue(component.y())

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def _refresh(self) -> None:
        self._show_problem("")
        car, edits_b = self._editing.document.car, self._editing.edits_b
        self.setContentsMargins(STRIPE if edits_b else 0, 0, 0, 0)
        self.title.setText(car.name)
        origin = f"From {car.source.file.name}" if car.source else ""
        self._description.setText(car.description or origin)
        counts = f"{len(car.report.guessed)} guessed, {len(car.report.ignored)} ignored"
        self.report_button.setText(f"Import Report: {counts}")
        self.report_button.setVisible(bool(car.report.read or car.notes))
        self.report_button.setEnabled(not edits_b)  # The dock is A's.
        self.model.show_values(self.model.link.values(), self.model.link.saved_values())
        self.model.setVisible(is_named(self.model.link, self.model.label.text()))
        for component in self.components.values():
            values = component.link.values()
            in_use = bool(values) and component.field.in_use(car.vehicle, car.vehicle)
            is_shown = in_use and component.is_found(values)
            component.setVisible(is_shown)
            if is_shown:
                component.show_values(values, component.link.saved_values())
        lines = self.model, *self.components.values()
        self.nothing_found.setVisible(all(line.isHidden() for line in lines))
