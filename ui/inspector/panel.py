"""The inspector dock: the car's name and description over one component after another."""

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QPushButton, QScrollArea, QWidget

from physics.car.vehicle import Vehicle
from physics.core.params import Kind, declared
from ui import theme
from ui.car_switch import CarSwitch
from ui.edit_context import EditContext
from ui.inspector.adding import AddComponent, Offers
from ui.inspector.air import AirReadings
from ui.inspector.binding import FieldBinding
from ui.inspector.component import Component, Titled
from ui.inspector.derived_fields import DerivedRow
from ui.inspector.driver import DriverNote
from ui.inspector.editors import DropDown, Switch, TextField
from ui.inspector.naming import Naming
from ui.inspector.overrides import Overrides
from ui.inspector.rows import FieldRow, Line
from ui.inspector.scripts import ScriptComponents
from ui.inspector.searching import SearchBox, is_named
from ui.lazy import WhenSeen
from ui.widgets import column, keep_keys_driving, plain_label
from workbench.cars.calculated import calculated_fields
from workbench.cars.labels import label_of
from workbench.driving.drive import Drive
from workbench.session.report import (
    has_a_model,
    idle_components,
    ignored_notes,
    import_guesses,
    script_guesses,
)

STRIPE = 3  # Down the left edge while B is edited, in pixels.
NESTING = 8  # No layout lies deeper than this in the scroll area.


class Inspector(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self.naming = Naming(editing)
        self.report_button = QPushButton()
        keep_keys_driving(self.report_button)
        top = column(spacing=3, margin=5)
        self.driver = DriverNote(editing)
        for widget in (self.naming, self.driver, self.report_button):
            top.addWidget(widget)

        page = self._page = QWidget()
        stack = column(page)
        stack.addLayout(top)
        self.model = FieldRow(FieldBinding(editing, "model"), 0, "Handling Model")
        stack.addWidget(self.model)
        stack.addSpacing(6)
        self.components = {
            name: Component(editing, field)
            for name, field in declared(Vehicle).items()
            if field.kind in (Kind.GROUP, Kind.LIST) and name != "scripts"
        }
        self.scripts, self.overrides = ScriptComponents(editing), Overrides(editing)
        for part in (self.scripts, self.overrides, *self.components.values()):
            stack.addWidget(part)
        self.nothing_found = plain_label(
            "This car has no field with those words.", "hint", wrap=True
        )
        self.nothing_found.setMargin(8)
        stack.addWidget(self.nothing_found)
        self.air = self.components["aerodynamics"].footer = AirReadings()
        self.air.setParent(self)  # Until the component is built and takes it.
        self.air.hide()
        self.add_button = AddComponent(editing)
        self.add_button.added.connect(self._show_component)
        self.offers = Offers(editing)
        self.offers.chosen.connect(self.add_component)
        stack.addWidget(self.offers)
        stack.addSpacing(10)
        stack.addStretch()
        self.scroll_area = QScrollArea()
        self.scroll_area.setWidget(page)
        self.scroll_area.setWidgetResizable(True)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.driver.grown.connect(self._hold_still)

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
        foot = column(margin=4)
        foot.addWidget(self.add_button, 0, Qt.AlignmentFlag.AlignHCenter)
        layout.addLayout(foot)
        self.setMinimumWidth(360)
        editing.problem.connect(self._show_problem)
        editing.changed.connect(WhenSeen(self, self._refresh).request)
        editing.scripts_changed.connect(WhenSeen(self, self._show_car).request)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(400, 600)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(
                0, 0, self.contentsMargins().left(), self.height(), QColor(theme.CAR_B)
            )

    def show_drive(self, drive: Drive) -> None:
        self.air.show_drive(drive)

    def add_component(self, name: str) -> None:
        """By a key from `component_entries`."""
        self.add_button.add(name)

    def show_field(self, path: str) -> None:
        """Selects its wheels, unfolds it, scrolls to it and gives it the keyboard.

        It takes a field path, or a key from `field_entries`. For a component that the car lacks,
        it offers to add that.
        """
        name, *names = path.split(".")
        self.search.clear()
        if name == "wheels" and names:
            self._editing.select_wheels(names.pop(0))
        self._refresh()  # Which is put off while the inspector is out of sight.
        if line := self._unfolded(name, names):
            QTimer.singleShot(0, line, lambda: self._go_to(line, path))
        else:
            self.search.setText(label_of(name))

    def _unfolded(self, name: str, names: list[str]) -> Line | None:
        if name == "model":
            return self.model
        if name == "scripts":
            if override := self.overrides.rows.get(".".join((name, *names))):
                self.overrides.header.set_open(True)
            return override or self.scripts.reveal(names)
        if component := self.components.get(name):
            return None if component.isHidden() else component.reveal(names)
        for host, rows in calculated_fields(self._editing.document.vehicle).items():
            if any(row.field.name == name for row in rows):
                self.components[host].reveal([])
                found = self.components[host].findChildren(DerivedRow)
                return next(row for row in found if row.binding.field.name == name)
        return None

    def _go_to(self, line: Line, path: str) -> None:
        self._settle_layout()
        top = line.mapTo(self._page, QPoint()).y()
        # A row gets some of what is above it, to show where it belongs.
        above = 0 if isinstance(line, Titled) else self.scroll_area.height() // 3
        self.scroll_area.verticalScrollBar().setValue(top - above)
        if not isinstance(line, FieldRow):
            return
        editors = [
            each
            for each in (line.editor, *line.editor.findChildren(QWidget))
            if isinstance(each, TextField | Switch | DropDown) and each.isVisibleTo(line)
        ]
        axis = [
            each for each in editors if each.objectName()[-2:] == path[-2:] and "." in path[-2:]
        ]
        if line.binding.is_editable and not line.is_locked:
            (axis or editors)[0].setFocus(Qt.FocusReason.ShortcutFocusReason)  # Selects its text.

    def _hold_still(self, pixels: int) -> None:
        """What is in view stays where it is, when the note above it changes its height."""
        if (bar := self.scroll_area.verticalScrollBar()).value() > self.driver.y():
            bar.setValue(bar.value() + pixels)

    def _search(self, text: str) -> None:
        self._editing.search = tuple(text.lower().replace(".", " ").split())
        self._refresh()
        self.scroll_area.verticalScrollBar().setValue(0)

    def _show_component(self, name: str) -> None:
        self.show_field(name)
        self._editing.typing_done.emit()  # A search that offered it may still have the keys.

    def _settle_layout(self) -> None:
        for _ in range(NESTING):  # A layout tells its parent of a new size by another event.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def _refresh(self) -> None:
        self._show_problem("")
        self._show_car()

    def _show_car(self) -> None:
        car, edits_b = self._editing.document.car, self._editing.edits_b
        self.setContentsMargins(STRIPE if edits_b else 0, 0, 0, 0)
        self.naming.refresh()
        self.offers.refresh()
        for part in (self.driver, self.scripts, self.overrides):
            part.refresh()
        guessed = len(script_guesses(self._editing.slot)) + len(import_guesses(self._editing.slot))
        counts = f"{guessed} guessed, {len(ignored_notes(car))} ignored"
        self.report_button.setText(f"Import Report: {counts}")
        self.report_button.setVisible(bool(car.report.read or car.notes))
        self.model.show_values(self.model.binding.values(), self.model.binding.saved_values())
        self.model.setVisible(has_a_model(car.vehicle) and is_named(self.model.binding))
        idle = idle_components(self._editing.slot)
        for name, component in self.components.items():
            values = component.binding.values_in_force()
            in_use = bool(values) and component.field.in_use(car.vehicle, car.vehicle)
            is_hidden = name in idle and name == "car_controller"  # The others can be removed.
            is_shown = in_use and not is_hidden and component.is_found(values)
            component.setVisible(is_shown)
            if is_shown:
                component.show_values(values, component.binding.saved_values())
                component.set_greyed(name in idle)
        lines = self.model, self.scripts, self.overrides, *self.components.values()
        self.nothing_found.setVisible(all(line.isHidden() for line in lines))
