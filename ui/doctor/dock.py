"""Joins the doctor to the window: its panel, its badge on the toolbar, and Show Me."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QToolButton

from ui.actions import Action
from ui.doctor.card import COLOURS
from ui.doctor.panel import RECALL_KEY, RECALL_TIP, DoctorPanel, RateRows
from ui.doctor.task import AnswerTask, DoctorTask
from ui.driving.live import LiveDrive
from ui.driving.playback import PlaybackController
from ui.edit_context import EditContext
from ui.lazy import Lazy
from ui.widgets import keep_keys_driving
from workbench import Car, InputError
from workbench.common.progress import Progress
from workbench.doctor import RULES, Finding, Severity, examine
from workbench.doctor.complaints import Incident, Recording
from workbench.doctor.timesteps import check_timesteps, timestep_rows


def _findings(car: Car, progress: Progress) -> list[Finding]:
    return examine(car, lambda: progress(0.0))


def _rates(car: Car, progress: Progress) -> RateRows:
    return timestep_rows(car.vehicle, check_timesteps(car.vehicle, progress))


class DoctorDock(Lazy):
    show_asked = Signal()
    field_asked = Signal(str)

    def __init__(self, editing: EditContext, live: LiveDrive, playback: PlaybackController) -> None:
        super().__init__(self._new_panel)
        self._editing, self._live, self._playback = editing, live, playback
        self._fixed: Car | None = None  # The last car that Show Me made B.
        self.findings = DoctorTask(self, editing.session.a, "findings", _findings)
        self.rates = DoctorTask(self, editing.session.a, "timesteps", _rates)
        self.answer = AnswerTask(self, editing.session.concern)
        self.badge = QToolButton()
        self.badge.setToolTip("Show the doctor's findings for car A")
        self.badge.clicked.connect(self._show_findings)
        keep_keys_driving(self.badge)
        for news in (self.findings.changed, editing.changed):
            news.connect(self._show_badge)
        for news in (live.started, editing.changed):
            news.connect(self._follow_car)
        self._show_badge()

    def commands(self) -> list[Action]:
        return [
            Action(
                "just_happened",
                "It Just Happened",
                self._recall,
                (RECALL_KEY,),
                lambda: self._live.drive,
                tip=RECALL_TIP,
                words="doctor why crash spin roll wrong",
            )
        ]

    def _recall(self) -> None:
        if drive := self._editing.session.a.drive:
            try:
                self.ask(Recording.of(drive))
            except InputError as error:
                self._live.noted.emit(f"Nothing to examine: {error}.")

    def ask(self, about: str | Recording | None) -> None:
        self._editing.session.concern.ask(about)
        self._follow_car()
        self._show_findings()

    def _new_panel(self) -> DoctorPanel:
        panel = DoctorPanel(self._editing, self.findings, self.rates, self.answer)
        panel.asking.chosen.connect(self.ask)
        panel.recall.clicked.connect(self._recall)
        panel.timesteps.toggled.connect(self._follow_car)
        panel.show_asked.connect(self._show_fault)
        panel.field_asked.connect(self.field_asked)
        return panel

    def _follow_car(self) -> None:
        if self._live.drive:  # The engine is ready.
            self.findings.follow_car()
            self.answer.follow_car()
            if isinstance(self.panel, DoctorPanel) and self.panel.timesteps.isChecked():
                self.rates.follow_car()

    def _show_findings(self) -> None:
        if isinstance(self.panel, DoctorPanel):
            self.panel.timesteps.setChecked(False)
        self.show_asked.emit()

    def _show_badge(self) -> None:
        findings = self.findings.result
        faults = [each for each in findings or () if each.severity is not Severity.ADVICE]
        text, style = "Doctor: no faults" if findings is not None else "Doctor", ""
        if self._editing.document.car.why_not_measured:
            text, style = "⚠ Jointed bodies", f"color: {COLOURS[Severity.WARNING]}"
        elif faults:
            more = f" (+{len(faults) - 1})" if faults[1:] else ""
            text, style = f"⚠ {faults[0].symptom}{more}", f"color: {COLOURS[faults[0].severity]}"
        self.badge.setText(text)
        if style != self.badge.property("colour"):  # Restyling is dear, and edits are many.
            self.badge.setProperty("colour", style)
            self.badge.setStyleSheet(f"QToolButton {{ {style} }}")

    def _show_fault(self, finding: Finding) -> None:
        session, car = self._editing.session, self._editing.document.car
        beside = None
        if finding.fix:
            fixed = replace(car.with_values(finding.fix), name=f"{car.name} (fixed)")
            if session.b.car in (None, self._fixed):  # A B of the user's own is left alone.
                self._fixed = fixed
                session.b.document.open(fixed, None, session.a.document)
            beside = fixed.vehicle, finding.shown_on(fixed.vehicle)
        outcome = finding.shown_on(car.vehicle)
        if len(outcome.samples.body):
            caption = finding.symptom + (" · fixed on the right" if beside else "")
            x_ray = finding.rule in RULES and RULES[finding.rule].needs_x_ray
            track = finding.track if isinstance(finding, Incident) else None
            self._playback.watch(
                caption, car.vehicle, outcome, beside, x_ray=x_ray, looks=car.looks, track=track
            )
        else:
            self._live.noted.emit("Nothing to watch: it diverges in its first step.")
