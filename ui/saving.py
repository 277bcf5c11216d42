"""Asks where a file should go, and checks the answer as the command line does."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ui.dialogs import choose, reporting
from workbench import InputError
from workbench.common.outputs import NotOursError, check_output
from workbench.export.plan import Written
from workbench.storage.library import Preset


def ask_output(parent: QWidget, title: str, label: str, start: Path) -> Path | None:
    """`start` is the proposed file, whose extension the chosen one must have."""
    dialog = QFileDialog(parent, title, filter=f"{label} (*{start.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(start.suffix)
    dialog.selectFile(str(start))
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    with reporting(parent, title):
        if Preset(path).is_bundled:
            raise InputError(f"{path}: that folder belongs to the app; choose another")
        return path if may_write(parent, path, start.suffix) else None
    return None


def may_write(parent: QWidget, path: Path, suffix: str) -> bool:
    try:
        check_output(path, suffix)
    except NotOursError:
        text = f"The workbench did not write {path.name}. Replace it? A backup is kept."
        return choose(parent, "Replace your file?", text, "Replace", "Cancel") == "Replace"
    return True


def backup_text(written: Written) -> str:
    return f". A backup is kept in {written.backups[0]}" if written.backups else ""
