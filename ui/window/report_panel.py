"""The import report: what was read from the Unity file, what was guessed and what was ignored."""

from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTextBrowser, QWidget

from ui import theme
from ui.editing import Editing
from ui.widgets import column, plain_label, row
from workbench.car import ImportReport

SECTIONS = {"read": theme.TEXT, "guessed": theme.WARNING, "ignored": theme.DIM}


class ReportPanel(QWidget):
    emptied = Signal()  # The open car has no report.

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._document = editing.document
        self._shown: ImportReport | None = None
        self.titles = {name: plain_label() for name in SECTIONS}
        self.texts = {name: QTextBrowser() for name in SECTIONS}
        layout = row(self, spacing=6, margin=6)
        for name, colour in SECTIONS.items():
            self.titles[name].setStyleSheet(f"color: {colour}; font-weight: bold")
            self.texts[name].setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keys keep driving.
            section = column(spacing=4)
            section.addWidget(self.titles[name])
            section.addWidget(self.texts[name])
            layout.addLayout(section, 1)
        editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if (report := self._document.car.report) == self._shown:
            return
        self._shown = report
        for name in SECTIONS:
            lines = getattr(report, name)
            self.titles[name].setText(f"{name.title()} ({len(lines)})")
            paragraphs = (f'<p style="margin:0 2px 7px">{escape(line)}</p>' for line in lines)
            self.texts[name].setHtml("".join(paragraphs))
        if report == ImportReport():
            self.emptied.emit()
