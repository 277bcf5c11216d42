"""Asks where a tune should go, and says what would get there before any file is chosen."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QPushButton,
    QRadioButton,
    QTextBrowser,
    QWidget,
)

from ui import theme
from ui.export.parts import heading, listed, warning_label
from ui.export.routes import BY_KEY, Outlook, Route, best_route, file_formats, outlook_of
from ui.jobs import UNSEEN_SECONDS
from ui.tasks import Tasks
from ui.units import Units
from ui.widgets import column, plain_label, row
from workbench import Car
from workbench.export.formats import Format
from workbench.export.runnable import Nearest, nearest_for_unity, why_not_runnable

ROUTES_WIDTH = 250


class Wish(NamedTuple):
    route: Route
    car: Car
    kind: Format | None
    told: tuple[str, ...]  # The notes that the user has seen.


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, car: Car, units: Units) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(820, 480)
        self._car, self._units = car, units
        self._nearest: Nearest | None = None
        self._outlook = Outlook()
        self._tasks, self._fitting = Tasks(self), Tasks(self)
        self._kinds = file_formats(car)
        self.routes = {route: QRadioButton(route.value[0]) for route in Route}
        if car.source and car.source.file.suffix.lower() == ".unity":
            self.routes[Route.MINE].setText("Into my scene")
        self.formats = QComboBox()
        self.formats.setAccessibleName("Format")
        for kind in self._kinds:
            copy = "Copy of the " if kind.needs_source else ""
            suffix = car.unity_source.file.suffix if kind.needs_source else kind.suffixes[0]
            self.formats.addItem(f"{copy}{kind.label} ({suffix})", kind.key)
        self.summary = QTextBrowser()
        self.summary.document().setDocumentMargin(10)
        self.use_nearest = QCheckBox("Export the nearest car that Unity can run")
        self.nearest_text = warning_label()
        self.extras_button = QPushButton("Export the Extras Script Instead", autoDefault=False)
        self.extras_hint = plain_label(
            "A small script can set what the file cannot, beside your own controller. The review "
            "offers to save it too.",
            wrap=True,
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go_button = buttons.addButton("", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)

        self.routes[best_route(car)].setChecked(True)
        self.routes[best_route(car)].setFocus()
        group = QButtonGroup(self)
        for button in self.routes.values():
            group.addButton(button)
        group.buttonToggled.connect(lambda _, is_on: self._look_ahead() if is_on else None)
        self.formats.activated.connect(lambda: self.routes[Route.FILE].setChecked(True))
        self.formats.currentIndexChanged.connect(self._look_ahead)
        self.use_nearest.toggled.connect(self._look_ahead)
        self.extras_button.clicked.connect(self._choose_extras)
        self._look_ahead()
        if why := why_not_runnable(car):
            self.nearest_text.setText(f"{why}. Fitting the nearest car that it can…")
            self.nearest_text.show()
            self._fitting.submit(
                None,
                partial(nearest_for_unity, car),
                self._offer,
                lambda error: self.nearest_text.setText(f"{why}, and none was fitted: {error}"),
            )

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        choices = QWidget()
        choices.setFixedWidth(ROUTES_WIDTH)
        left = column(choices, spacing=2)
        left.addWidget(heading("Where should the tune go?"))
        for route, button in self.routes.items():
            source = self._car.source if route is Route.MINE else None
            text = f"Write the edits into {source.file.name}." if source else route.value[1]
            hint = plain_label(text, role="hint", wrap=True)
            hint.setIndent(22)
            left.addSpacing(12)
            left.addWidget(button)
            left.addWidget(hint)
        left.addSpacing(4)
        left.addWidget(self.formats)
        left.addStretch()
        right = column(spacing=6)
        right.addWidget(self.summary, 1)
        for widget in (self.extras_hint, self.extras_button, self.nearest_text, self.use_nearest):
            right.addWidget(widget)
            widget.hide()
        both = row(spacing=14)
        both.addWidget(choices)
        both.addLayout(right, 1)
        layout = column(self, spacing=10, margin=14)
        layout.addLayout(both, 1)
        layout.addWidget(buttons)

    def ask(self) -> Wish | None:
        accepted = self.exec()
        for tasks in (self._tasks, self._fitting):
            tasks.stop(waits=False)
        self.deleteLater()
        return self._wish() if accepted else None

    def _wish(self) -> Wish:
        route = next(route for route, button in self.routes.items() if button.isChecked())
        kinds = {
            Route.PACKAGE: BY_KEY["package"],
            Route.FILE: self._kinds[self.formats.currentIndex()],
        }
        car = self._nearest.car if self._nearest and self.use_nearest.isChecked() else self._car
        return Wish(route, car, kinds.get(route), self._outlook.left_out)

    def _look_ahead(self) -> None:
        route, car, kind, _ = self._wish()
        self.go_button.setText(route.value[2])
        work = partial(outlook_of, car, route, kind, self._units)
        self._tasks.submit(None, work, self._show)
        self._tasks.wait_for(None, UNSEEN_SECONDS)
        if self._tasks.pending:
            self._show(Outlook())
            self.summary.setPlainText("Working out what will be carried…")

    def _show(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self.summary.setHtml(
            listed("This cannot work", filter(None, [outlook.problem]), theme.WARNING)
            + listed("Carried", outlook.carried, theme.SERIES[2])
            + listed("Not carried, and other notes", outlook.left_out, theme.WARNING)
        )
        self.go_button.setEnabled(not outlook.problem)
        for widget in (self.extras_hint, self.extras_button):
            widget.setVisible(outlook.offers_extras)

    def _choose_extras(self) -> None:
        self.formats.setCurrentIndex(self.formats.findData("extras"))
        self.routes[Route.FILE].setChecked(True)

    def _offer(self, nearest: Nearest | None) -> None:
        self._nearest = nearest
        if nearest:
            self.nearest_text.setText(self._units.worded(nearest.text))
            self.use_nearest.show()
