"""The backups of a file, with what restoring each would change."""

import difflib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QListWidget,
    QPushButton,
    QWidget,
)

from ui.export.parts import OPEN_IN_UNITY, DiffView
from ui.export.places import last_folder
from ui.jobs import UNSEEN_SECONDS
from ui.tasks import Tasks
from ui.widgets import column, plain_label, row
from workbench.common.files import MEGABYTE, read_bytes
from workbench.common.outputs import Backup, backups_of

LARGEST_COMPARED = 2 * MEGABYTE
LIST_WIDTH = 190


class BackupsDialog(QDialog):
    def __init__(self, parent: QWidget, files: Sequence[Path]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Restore Backup")
        self.resize(820, 480)
        self._backups: list[Backup] = []
        self._tasks = Tasks(self)
        self.files = QComboBox(placeholderText="No file is chosen")
        self.files.setAccessibleName("File")
        self.files.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        other = QPushButton("Other File…", autoDefault=False)
        other.clicked.connect(self._choose_file)
        self.list = QListWidget()
        self.list.setAccessibleName("Backups")
        self.list.setFixedWidth(LIST_WIDTH)
        self.diff = DiffView("Choose a file that the workbench has written to.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.restore_button = buttons.addButton("Restore", QDialogButtonBox.ButtonRole.AcceptRole)
        self.restore_button.setEnabled(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        top, middle = row(spacing=8), row(spacing=8)
        top.addWidget(self.files, 1)
        top.addWidget(other)
        middle.addWidget(self.list)
        middle.addWidget(self.diff, 1)
        layout = column(self, spacing=8, margin=12)
        layout.addLayout(top)
        layout.addLayout(middle, 1)
        hint = f"The file as it is now is backed up first. {OPEN_IN_UNITY}"
        layout.addWidget(plain_label(hint, role="hint", wrap=True))
        layout.addWidget(buttons)
        self.files.currentTextChanged.connect(self._list_backups)
        self.list.currentRowChanged.connect(self._compare)
        self.files.addItems([str(file) for file in files])
        self.files.setCurrentIndex(0 if files else -1)

    def ask(self) -> tuple[Backup, Path] | None:
        """The backup, and the file that it is to replace."""
        accepted = self.exec()
        self._tasks.stop(waits=False)
        self.deleteLater()
        if not accepted:
            return None
        return self._backups[self.list.currentRow()], Path(self.files.currentText())

    def _choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "File to Restore", str(last_folder()))
        if name:
            self.files.addItem(name)
            self.files.setCurrentIndex(self.files.count() - 1)

    def _list_backups(self, name: str) -> None:
        self.list.clear()
        self._backups = backups_of(Path(name))
        self.list.addItems([f"Before {each.time:%Y-%m-%d %H:%M:%S}" for each in self._backups])
        self.diff.setPlaceholderText(f"{Path(name).name} has no backups.")
        self.list.setCurrentRow(0)

    def _compare(self, index: int) -> None:
        self.restore_button.setEnabled(index >= 0)
        self._tasks.cancel(None)
        self.diff.clear()
        if index >= 0:
            self.diff.setPlaceholderText("Comparing…")
            work = partial(_diff, Path(self.files.currentText()), self._backups[index].path)
            show = self.diff.setPlainText
            self._tasks.submit(None, lambda _: work(), show, lambda error: show(str(error)))
            self._tasks.wait_for(None, UNSEEN_SECONDS)


def _diff(file: Path, backup: Path) -> str:
    now, then = read_bytes(file) if file.is_file() else b"", read_bytes(backup)
    if now == then:
        return "The file is the same as this backup."
    if max(len(now), len(then)) > LARGEST_COMPARED or b"\0" in then:
        return f"The file has {len(now):,} bytes, and this backup {len(then):,}."
    old, new = (data.decode(errors="replace").splitlines(keepends=True) for data in (now, then))
    return "".join(difflib.unified_diff(old, new, "now", "after restoring"))
