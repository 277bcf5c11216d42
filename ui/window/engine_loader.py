"""Gets the compiled engine ready while the window stays alive."""

import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QThread, Signal

import physics
from physics import engine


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
                engine.warm_up()
                self.ready.emit()
        except Exception as error:  # Nothing else would tell the user why the car stands still.
            self.failed.emit(str(error))

    def _compile(self) -> None:
        root = Path(physics.__file__).parents[1]
        self._compiler = subprocess.Popen(
            [sys.executable, "-P", "-c", "from physics.engine import warm_up; warm_up()"],
            env={**os.environ, "PYTHONPATH": str(root)},
            stdin=subprocess.DEVNULL,
        )
        if self.isInterruptionRequested():
            self._compiler.terminate()
        self._compiler.wait()

    def stop(self) -> None:
        self.requestInterruption()
        if self._compiler:
            self._compiler.terminate()
        self.wait()
