"""Gets the compiled engine ready while the window stays alive."""

import os
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QThread, QTimer, Signal
from PySide6.QtWidgets import QProgressBar

import physics
from physics.sim import engine

BLAS = "scipy.linalg.cython_blas"
BAR_STEPS, BAR_MILLISECONDS = 20, 500


def _import_numba_without_blas() -> None:
    """numba imports half of scipy to learn whether it has a BLAS, which no kernel uses."""
    if "scipy.linalg" not in sys.modules:
        sys.modules[BLAS] = None  # type: ignore[assignment]  # Python's mark for a missing module.
        with suppress(ImportError):
            import_module("numba.np.arraymath")
        del sys.modules[BLAS]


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
    """Compiles in a subprocess: in a thread, the compiler would hold the window's interpreter."""

    compiling = Signal()
    ready = Signal()
    failed = Signal(str)

    _compiler: subprocess.Popen[bytes] | None = None

    def run(self) -> None:
        try:
            if not engine.is_compiled():
                self.compiling.emit()
                self._compile()
            if not self.isInterruptionRequested():
                _import_numba_without_blas()
                engine.warm_up()
                self.ready.emit()
        except Exception as error:  # Nothing else would tell the user why the car stands still.
            self.failed.emit(str(error))

    def _compile(self) -> None:
        root = Path(physics.__file__).parents[1]
        self._compiler = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {engine.__name__} import warm_up; warm_up()"],
            env={**os.environ, "PYTHONPATH": str(root)},
            stdin=subprocess.DEVNULL,
            # Ctrl+C is for the window to answer, which then stops this. Each system reads one.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        if self.isInterruptionRequested():
            self._compiler.terminate()
        self._compiler.wait()

    def stop(self) -> None:
        self.requestInterruption()
        if self._compiler:
            self._compiler.terminate()
        self.wait()
