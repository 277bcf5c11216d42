"""Joins the doctor to the window: its panel, its badge on the toolbar, and Show Me."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QToolButton

from ui.doctor.card import COLOURS
from ui.doctor.panel import DoctorPanel
from ui.doctor.visits import Visits
from ui.lazy import Lazy
from ui.widgets import keep_keys_driving
from workbench import Car
from workbench.doctor import RULES, Finding, Severity, examine
from workbench.doctor.timesteps import RateResult, check_timesteps

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow


def _rates(car: Car, go_on: Callable[[], None]) -> list[RateResult]:
    return check_timesteps(car.vehicle, lambda _: go_on())


class DoctorDock(Lazy):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(self._new_panel)
        self._window = window
        self._fixed: Car | None = None  # The last car that Show Me made B.
        self.findings, self.rates = Visits(self, examine), Visits(self, _rates)
        self.badge = QToolButton()
        self.badge.setToolTip("Show the doctor's findings for car A")
        self.badge.clicked.connect(self._show_findings)
        keep_keys_driving(self.badge)
        self.findings.changed.connect(self._show_badge)
        for news in (window.live.started, window.editing.changed):
            news.connect(self._follow_car)
        self._show_badge()

    def stop(self) -> None:
        self.findings.stop()
        self.rates.stop()

    def _new_panel(self) -> DoctorPanel:
        panel = DoctorPanel(self._window.editing, self.findings, self.rates)
        panel.timesteps.toggled.connect(self._follow_car)
        panel.show_asked.connect(self._show_fault)
        panel.field_asked.connect(self._show_field)
        return panel

    def _follow_car(self) -> None:
        if self._window.live.drive:  # The engine is ready.
            self.findings.follow(self._window.document.car)
            if isinstance(self.panel, DoctorPanel) and self.panel.timesteps.isChecked():
                self.rates.follow(self._window.document.car)

    def _show_findings(self) -> None:
        if isinstance(self.panel, DoctorPanel):
            self.panel.timesteps.setChecked(False)
        self._window.show_dock("Doctor")

    def _show_badge(self) -> None:
        findings = self.findings.result
        faults = [each for each in findings or () if each.severity is not Severity.ADVICE]
        text, style = "Doctor: no faults" if findings is not None else "Doctor", ""
        if faults:
            more = f" (+{len(faults) - 1})" if faults[1:] else ""
            text, style = f"⚠ {faults[0].symptom}{more}", f"color: {COLOURS[faults[0].severity]}"
        self.badge.setText(text)
        if style != self.badge.property("colour"):  # Restyling is dear, and edits are many.
            self.badge.setProperty("colour", style)
            self.badge.setStyleSheet(f"QToolButton {{ {style} }}")

    def _show_fault(self, finding: Finding) -> None:
        window, car = self._window, self._window.document.car
        beside = None
        if finding.fix:
            fixed = replace(car.with_values(finding.fix), name=f"{car.name} (fixed)")
            if window.comparison.b in (None, self._fixed):  # A B of the user's own is left alone.
                self._fixed = fixed
                window.comparison.other.open(fixed, None)
            beside = fixed.vehicle, finding.shown_on(fixed.vehicle)
        outcome = finding.shown_on(car.vehicle)
        if len(outcome.samples.body):
            caption = finding.symptom + (" · fixed on the right" if beside else "")
            x_ray = RULES[finding.rule].needs_x_ray
            window.watching.watch(caption, car.vehicle, outcome, beside, x_ray=x_ray)
        else:
            window.statusBar().showMessage("Nothing to watch: it diverges in its first step.", 8000)

    def _show_field(self, path: str) -> None:
        window, names = self._window, path.split(".")
        window.inspected.select_car("A")
        if names[0] == "wheels":
            window.inspected.select_wheels(names.pop(1))
        words = (name for name in names if not name.isdigit() and name not in ("x", "y", "z"))
        window.inspector.search.setText(" ".join(list(words)[-2:]))
        window.show_dock("Inspector")
