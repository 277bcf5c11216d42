"""Drives B beside the live drive, and shows it in the viewport."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from physics.models.adapting import as_simulated
from ui import theme
from ui.compare.comparison import Comparison
from ui.viewport import Viewport
from ui.widgets import legend
from ui.window.live import LiveDrive
from workbench.drive import Moment
from workbench.keyboard import Key
from workbench.pad import PadState
from workbench.rival import Rival

WIDEST_NAME = 150  # In pixels.


class SideBySide(QObject):
    rival_changed = Signal(object)

    def __init__(self, comparison: Comparison, live: LiveDrive, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._comparison, self._live, self._viewport = comparison, live, viewport
        self.rival: Rival | None = None
        self._opened, self._takes_path = 0, False
        comparison.b_changed.connect(self._follow_b)
        live.caught_up.connect(self._keep_up)
        live.keys_held.connect(self._hold)
        live.gamepad.moved.connect(self._follow_pad)
        live.shown.connect(self._show)
        live.rewound.connect(self._rewind)

    def rejoin(self) -> None:
        self._rewind()
        self._live.redraw()

    def set_same_path(self, takes_path: bool) -> None:
        self._takes_path = takes_path
        if self.rival:
            self.rival.takes_path = takes_path
        self.rejoin()

    def _rewind(self) -> None:
        if self.rival:
            self.rival.rejoin()

    def _follow_b(self) -> None:
        b = self._comparison.b
        self._viewport.set_rival(as_simulated(b.vehicle) if b else None)
        if self._opened != self._comparison.other.opened:
            self._opened, self.rival = self._comparison.other.opened, None
            self.rival_changed.emit(None)
        elif b and self.rival and b.vehicle != self.rival.engine.vehicle:
            self.rival.change(b.vehicle)
        self._keep_up()
        QTimer.singleShot(0, self, self._live.redraw)  # Once every panel has seen the change.

    def _keep_up(self) -> None:
        b, drive = self._comparison.b, self._live.drive
        if b and drive and not (self.rival and self.rival.leader is drive):
            self.rival = Rival(b.vehicle, drive)
            self.rival.takes_path = self._takes_path
            self.rival.pad.move(self._live.gamepad.state)
            self.rival_changed.emit(self.rival)
        if self.rival:
            self.rival.follow()

    def _hold(self, keys: set[Key]) -> None:
        if self.rival:
            self.rival.keyboard.held = keys

    def _follow_pad(self, state: PadState) -> None:
        if self.rival:
            self.rival.pad.move(state)

    def _show(self, moment: Moment | None, seconds: float) -> None:
        beside = self.rival.moment_beside(moment) if self.rival and moment else None
        self._viewport.show_rival(beside, seconds)
        self._viewport.set_comparison_text(self._caption())

    def _caption(self) -> str:
        a, b = self._comparison.a, self._comparison.b
        if not (b and self.rival):
            return ""
        metrics = self._viewport.fontMetrics()
        first, second = (
            metrics.elidedText(
                " ".join(car.name.split()), Qt.TextElideMode.ElideMiddle, WIDEST_NAME
            )
            for car in (a, b)
        )
        cars = legend([(f"A {first}", theme.CAR_A), (f"B {second}", theme.CAR_B)])
        lines = [cars, f"Same {'path' if self._takes_path else 'inputs'} · Rejoin (B) · Swap (N)"]
        if self.rival.failure and not self.rival.leader.failure:
            lines.append("B's simulation diverged")
        elif self._takes_path and not self.rival.leader.is_rewound:
            gained = self.rival.gained
            lines.append(f"B has {'lost' if gained < 0.0 else 'gained'} {abs(gained):.2f} s")
        return "<br>".join(lines)
