"""Notices when another program changes, replaces or deletes the open preset."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from ui.dialogs import choose
from ui.tasks import Tasks
from workbench import Car
from workbench.common.files import stamp_of
from workbench.common.progress import Progress
from workbench.session.document import Document
from workbench.session.scripts import compile_scripts

POLL_MILLISECONDS = 500
MERGE, RELOAD, KEEP = "Reload and Keep Edits", "Reload and Drop Edits", "Keep Mine"


class PresetWatch(QObject):
    """It polls: a system's watcher loses a file that is replaced, and is deaf on network drives."""

    noted = Signal(str)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self._tasks = Tasks(self)
        self._theirs: Car | None = None  # It waits until the user can be asked.
        self._seen: object = None
        self._handled: object = None
        self.timer = QTimer(self, interval=POLL_MILLISECONDS)
        self.timer.timeout.connect(self._poll)
        self.timer.start()

    def _poll(self) -> None:
        is_busy = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if is_busy or QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            return
        earlier, self._seen = self._seen, self._stamp()
        # A file that has changed since the last look may be half written.
        if self._seen and self._seen == earlier != self._handled and self._window.isVisible():
            self._handled, self._theirs = self._seen, None
            self._tasks.submit(None, self._read, self._keep, self._refuse)
        elif self._theirs and self._seen == self._handled:
            self._follow(self._theirs)

    def _stamp(self) -> object:
        if not (path := self._document.own_file):
            return None
        return self._document.opened, path, stamp_of(path)

    def _read(self, _: Progress) -> Car | None:
        """In a thread, since a preset may bring its project's scripts."""
        if theirs := self._document.changed_on_disk():
            compile_scripts(theirs.vehicle)
        return theirs

    def _keep(self, theirs: Car | None) -> None:
        if self._stamp() == self._handled:
            self._theirs = theirs
            if not theirs:
                self._document.set_detached(False)

    def _refuse(self, error: Exception) -> None:
        if self._stamp() == self._handled:
            self._document.set_detached(True)
            self.noted.emit(f"{error}. The car stays open here, unsaved.")

    def _follow(self, theirs: Car) -> None:
        document, self._theirs = self._document, None
        name = document.path.name if document.path else ""
        answer = RELOAD
        if document.car != document.saved:
            text = f"Another program has changed {name}, and you have unsaved edits to it."
            answer = choose(self._window, "Changed on disk", text, MERGE, RELOAD, KEEP)
        if answer == KEEP:
            document.set_detached(True)
        else:
            document.take_from_disk(theirs, keep_edits=answer == MERGE)
            self.noted.emit(f"Reloaded {name}, which another program changed.")
