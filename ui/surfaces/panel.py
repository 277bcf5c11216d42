"""The Surfaces dock: the ground's materials, one of them to edit, and what it does to the car."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from physics.core.params import declared
from physics.world.materials import PhysicsMaterial
from ui import theme
from ui.actions import Action
from ui.lazy import WhenSeen
from ui.surfaces.controller import SurfacesController
from ui.surfaces.fields import LABEL_WIDTH, SurfaceBinding, SurfaceRow
from ui.surfaces.pair import PairTable
from ui.viewport.terrain_mesh import surface_colour
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip

LIST_HEIGHT = 164
FROM_RUN = "These are the saved run's surfaces. Yours are unchanged, and edits here are not saved."
FOOTNOTE = "Edits are saved as you go. The tests and the doctor always use default asphalt."


class SurfacesPanel(QScrollArea):
    def __init__(self, controller: SurfacesController) -> None:
        super().__init__(widgetResizable=True)
        self._editing, self._document = editing, document = controller.editing, controller.document
        self._commands = {command.id: command for command in controller.commands()}
        self.buttons = {key: self._button(command) for key, command in self._commands.items()}
        self._names: list[str] = []
        self.list = QListWidget()
        self.list.setFixedHeight(LIST_HEIGHT)
        self.list.setAccessibleName("Surfaces")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._select)
        self.list.itemDoubleClicked.connect(lambda: self.buttons["drive_on_surface"].click())
        self.road = QComboBox()
        self.road.setAccessibleName("Circuit Surface")
        self.road.setToolTip("What the circuit's road is made of")
        self.road.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.road.textActivated.connect(document.set_road)
        keep_keys_driving(self.list, self.road)
        self.from_run = plain_label(FROM_RUN, role="note", wrap=True)
        self.problem = plain_label(wrap=True)
        self.problem.setStyleSheet(f"color: {theme.WARNING}")
        self.problem.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title, self.pair_title = _heading(), _heading()
        self.rows = [
            SurfaceRow(SurfaceBinding(editing, field, self._complain))
            for field in declared(PhysicsMaterial).values()
        ]
        self.pair = PairTable(editing)
        content = QWidget()
        self._lay_out(content)
        refresh = WhenSeen(content, self._refresh)
        for news in (editing.surfaces_changed, editing.changed, editing.b_changed):
            news.connect(refresh.request)
        self._refresh()

    def _lay_out(self, content: QWidget) -> None:
        buttons = self.buttons
        layout = column(content, spacing=4, margin=8)
        layout.addWidget(self.from_run)
        layout.addWidget(buttons["use_own_surfaces"])
        keys = "open_material", "export_surface", "duplicate_surface", "remove_surface"
        layout.addLayout(_line(*(buttons[key] for key in keys)))
        layout.addWidget(self.list)
        self._road_label = plain_label("Circuit Surface")
        self._road_label.setFixedWidth(LABEL_WIDTH)
        layout.addLayout(_line(self._road_label, self.road))
        layout.addSpacing(6)
        head = _line(self.title, buttons["drive_on_surface"], buttons["revert_surface"])
        head.setStretch(0, 1)
        layout.addLayout(head)
        for widget in (*self.rows, self.problem):
            layout.addWidget(widget)
        layout.addSpacing(6)
        layout.addWidget(self.pair_title)
        layout.addWidget(self.pair)
        layout.addStretch()
        layout.addWidget(plain_label(FOOTNOTE, role="hint", wrap=True))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)

    def _button(self, command: Action) -> QPushButton:
        button = QPushButton(command.button or command.text)
        button.setToolTip(tooltip(command.tip))
        button.clicked.connect(partial(self._run, command))
        keep_keys_driving(button)
        return button

    def _run(self, command: Action) -> None:
        self._editing.typing_done.emit()
        command.run()

    def _select(self, index: int) -> None:
        if index >= 0 and (name := self._names[index]) != self._document.selected:
            if not self.list.hasFocus():
                self._editing.typing_done.emit()  # What is half typed belongs to the last one.
            self._document.select(name)

    def _complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def _refresh(self) -> None:
        document, editing = self._document, self._editing
        self._show_list()
        self.road.setCurrentIndex(self._names.index(document.now.road_surface))
        self.title.setText(document.selected)
        letter = f"{editing.letter}, " if editing.other_car else ""
        self.pair_title.setText(f"Combined with {letter}{editing.document.car.name}")
        for each in self.rows:
            each.refresh()
        self.pair.refresh()
        for key, button in self.buttons.items():
            button.setEnabled(bool(self._commands[key].enabled()))
        for widget in (self.from_run, self.buttons["use_own_surfaces"]):
            widget.setVisible(document.is_from_run)
        for part in (self._road_label, self.road):
            part.setVisible(bool(document.now.track.lap))
        self._complain(document.problem)

    def _show_list(self) -> None:
        surfaces = self._document.now
        self.list.blockSignals(True)  # Qt reports our own changes of row as it does the user's.
        if self._names != (names := list(surfaces.originals)):
            self._names = names
            self.list.clear()
            self.road.clear()
            for name in names:
                self.list.addItem(QListWidgetItem(_swatch(name), name))
                self.road.addItem(_swatch(name), name)
        edited = dict(surfaces.edits)
        for index, name in enumerate(names):
            self.list.item(index).setText(f"{name} (edited)" if name in edited else name)
        self.list.setCurrentRow(names.index(self._document.selected))
        self.list.blockSignals(False)


def _line(*widgets: QWidget) -> QBoxLayout:
    line = row()
    for widget in widgets:
        line.addWidget(widget)
    return line


def _heading() -> QLabel:
    label = plain_label()
    label.setStyleSheet("font-weight: bold")
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def _swatch(name: str) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(QColor.fromRgbF(*surface_colour(name)))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
