"""Gets the compiled engine ready while the window stays alive."""

from concurrent.futures import CancelledError

from PySide6.QtCore import QThread, QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from physics.sim import engine

BAR_STEPS, BAR_MILLISECONDS = 20, 500


class CompilingBar(QProgressBar):
    """Qt's own busy bar redraws the window so often that it slows the compiler."""

    def __init__(self) -> None:
        super().__init__(maximum=BAR_STEPS, textVisible=False)
        self.setFixedWidth(160)
        self._timer = QTimer(self, interval=BAR_MILLISECONDS)
        self._timer.timeout.connect(lambda: self.setValue(self.value() % BAR_STEPS + 1))

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.setValue(1)
        if visible:
            self._timer.start()
        else:
            self._timer.stop()


class EngineLoader(QThread):
    compiling = Signal()
    ready = Signal()
    failed = Signal(str)

    def run(self) -> None:
        try:
            if not engine.is_compiled():
                self.compiling.emit()
            engine.warm_up(self.isInterruptionRequested)
            if not self.isInterruptionRequested():
                self.ready.emit()
        except CancelledError:
            pass
        except Exception as error:  # Nothing else would tell the user why the car stands still.
            self.failed.emit(str(error))

    def stop(self) -> None:
        self.requestInterruption()
        self.wait()
