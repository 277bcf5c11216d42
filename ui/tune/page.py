"""What the pages share: running work on A, and offering a result as B."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from physics.car.vehicle import Vehicle
from ui import theme
from ui.edit_context import EditContext
from ui.jobs import Job
from ui.tune.numbers import with_metric_labels
from ui.widgets import column, keep_keys_driving, plain_label, row, sentence
from workbench import Car, InputError
from workbench.cars.differences import grouped_differences, taken_from
from workbench.common.progress import Progress
from workbench.session.document import Document
from workbench.session.proposal import Proposal

CALM_MILLISECONDS = 100  # A value that is being dragged starts no work.
Work = Callable[[Progress], Any]


class CarSnapshot:
    """Car A as it was at some moment."""

    def __init__(self, document: Document) -> None:
        self._document, self.car = document, document.car
        self._opened, self._path = document.opened, document.path

    @property
    def is_a(self) -> bool:
        """It still is after an edit or Save As, and again after two swaps."""
        now = self._document
        return now.opened == self._opened or (now.path, now.car.name) == (self._path, self.car.name)

    @property
    def was_edited(self) -> bool:
        return self._document.vehicle != self.car.vehicle


class Page(QWidget):
    """`bar` holds its buttons, and goes beside the page switch."""

    title = busy_text = hint = ""

    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self.editing = editing
        self.subject: CarSnapshot | None = None  # Of the result on show.
        self.job: Job | None = None
        self.is_ready = False  # The physics engine.
        self._running_on, self._complaint, self._is_stale = CarSnapshot(editing.document), "", True
        self.run_button = action_button("Run", self.run)
        self.bar = QWidget()
        # Or a progress bar would widen the dock.
        self.bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.buttons = row(self.bar)
        self.buttons.addStretch()
        self.buttons.addWidget(self.run_button)
        self.message = plain_label(wrap=True)
        self.body = row(spacing=6)
        layout = column(self, spacing=4)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.message)
        self._calm = QTimer(self, singleShot=True, interval=CALM_MILLISECONDS)
        self._calm.timeout.connect(self._catch_up)
        editing.changed.connect(self._follow_a)

    @property
    def vehicle(self) -> Vehicle:
        return self.editing.document.vehicle

    @property
    def can_measure(self) -> bool:
        return self.is_ready and not self.editing.document.car.why_not_measured

    def prepare(self) -> Work:
        """The work for another thread, or an InputError."""
        raise NotImplementedError

    def finish(self, result: Any) -> None:
        """Takes what the work gave."""

    def refresh(self) -> None:
        """Shows A as it is now."""

    def news(self) -> tuple[str, bool]:
        """What to say of the result, and whether that is a warning."""
        return self.hint, False

    def begin(self) -> None:
        self.is_ready = True
        self._catch_up()

    def run(self) -> None:
        self.editing.typing_done.emit()
        self.cancel()
        if not self.can_measure:
            return
        self._catch_up()
        try:
            work = self.prepare()
        except InputError as error:
            self.complain(error)
            return
        self._running_on, self._complaint = CarSnapshot(self.editing.document), ""
        job = self.job = Job(self.bar, self.busy_text)
        job.bar.setFixedSize(140, 8)
        job.ended.connect(self._end)
        job.failed.connect(self.complain)
        job.succeeded.connect(self._succeed)
        self.buttons.insertWidget(self.buttons.indexOf(self.run_button), job)
        job.start(work, shows_at_once=True)
        self.show_state()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def complain(self, problem: object = "") -> None:
        """With no problem, takes the last one back."""
        self._complaint = sentence(with_metric_labels(self.editing, str(problem)))
        self.show_state()

    def show_state(self) -> None:
        self.run_button.setHidden(self.job is not None)
        self.run_button.setEnabled(self.can_measure)
        text, warns = (self._complaint, True) if self._complaint else self.news()
        self.message.setText(text if self.is_ready else "Waiting for the physics engine…")
        style = f"color: {theme.WARNING if warns else theme.DIM}"
        if style != self.message.styleSheet():
            self.message.setStyleSheet(style)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A page that is out of sight is never painted, and so costs an edit nothing."""
        if self._is_stale and not self._calm.isActive():
            self._calm.start()

    def _follow_a(self) -> None:
        if self.job and not self._running_on.is_a:
            self.cancel()
            self.complain("Stopped, because A is now another car.")
        self._is_stale = True
        self._calm.stop()
        self.update()

    def _catch_up(self) -> None:
        self._is_stale = False
        self.refresh()
        self.show_state()

    def _end(self) -> None:
        if self.job:
            self.job.deleteLater()
        self.job = None
        self.show_state()

    def _succeed(self, result: object) -> None:
        self.subject = self._running_on
        self.finish(result)
        self._catch_up()


class ProposingPage(Page):
    """Its result is B until it is accepted or discarded."""

    undo_label = ""

    def __init__(self, editing: EditContext, proposal: Proposal) -> None:
        super().__init__(editing)
        self._proposal = proposal
        self.offered: Car | None = None
        self._changes: Mapping[str, object] = {}
        self.accept_button = action_button("Accept", self._accept)
        self.accept_button.setToolTip("Apply these values to A, as one undo step")
        self.discard_button = action_button("Discard", proposal.withdraw)
        self.discard_button.setToolTip("Leave A as it is, and bring back the previous B")
        for button in (self.accept_button, self.discard_button):  # Never where Cancel just was.
            self.buttons.insertWidget(self.buttons.indexOf(self.run_button), button)
        proposal.subscribe(self._follow_proposal)

    def forget(self) -> None:
        """The result is no longer on offer."""

    def offer(self, vehicle: Vehicle, changes: Mapping[str, object], word: str) -> None:
        assert self.subject
        if changes:
            car, self._changes = self.subject.car, changes
            self.offered = replace(car, name=f"{car.name} ({word})", vehicle=vehicle)
            self._proposal.offer(self.offered)
        elif self.offered:
            self.offered = None
            self._proposal.withdraw()

    def caveat(self) -> str:
        """What has happened to either car since the run."""
        if not self.subject:
            return ""
        if not self.subject.is_a:
            return f"This result is for {self.subject.car.name}, which is no longer A."
        if self._edited_b():
            return "B has been edited since this run. Accept takes B as it is now."
        if self.subject.was_edited:
            on_top = " Accept puts the changes on top of those edits." if self.offered else ""
            return f"A has been edited since this run.{on_top}"
        return ""

    def show_state(self) -> None:
        super().show_state()
        for button in (self.accept_button, self.discard_button):
            button.setHidden(self.offered is None or self.job is not None)
        self.accept_button.setEnabled(bool(self.subject and self.subject.is_a))

    def _edited_b(self) -> Vehicle | None:
        b = self.editing.session.b.document
        return b.vehicle if self.offered and self._proposal.is_b and b.car != b.saved else None

    def _accept(self) -> None:
        self.editing.typing_done.emit()
        if not (self.subject and self.subject.is_a):
            return
        changes = self._changes
        if b := self._edited_b():
            changes = taken_from(b, grouped_differences(self.subject.car.vehicle, b))
        if self.editing.edit(changes, self.undo_label):
            self._proposal.withdraw(asks=False)

    def _follow_proposal(self) -> None:
        if self.offered and self._proposal.car is not self.offered:
            self.offered = self.subject = None
            self.forget()
            self._catch_up()
        self.show_state()


def action_button(text: str, action: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.setMinimumWidth(72)
    button.clicked.connect(lambda: action())
    keep_keys_driving(button)
    return button
