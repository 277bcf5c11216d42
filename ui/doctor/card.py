"""One finding, with its buttons."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from ui import theme
from ui.units import Units
from ui.widgets import column, keep_keys_driving, plain_label, row, unbroken
from workbench.cars.labels import label_of
from workbench.doctor import Finding, Severity
from workbench.doctor.complaints import Incident

COLOURS = {Severity.ERROR: "#FF6E5A", Severity.WARNING: theme.WARNING, Severity.ADVICE: "#81B4FF"}
ANSWER = "#7FD6A4"


class Card(QFrame):
    def __init__(self, finding: Finding, units: Units, is_answer: bool = False) -> None:
        """An answer to the user's question has no severity, and no rule to mute."""
        super().__init__()
        self.finding, colour = finding, ANSWER if is_answer else COLOURS[finding.severity]
        self.is_answer = is_answer
        self.setObjectName("card")
        self.setStyleSheet(f"#card {{ background: #323232; border-left: 3px solid {colour} }}")
        severity, symptom = (
            plain_label(finding.severity.label),
            plain_label(finding.symptom, wrap=True),
        )
        severity.setStyleSheet(f"color: {colour}; font-weight: bold")
        symptom.setStyleSheet("font-weight: bold")
        self.fix = _button("Fix", "Apply these values, as one step to undo")
        self.show_me = _button("Show Me", "Watch the fault, with the fixed car as B")
        self.mute = _button("Mute", "Stop reporting this for this preset")
        top = row(spacing=8)
        top.addWidget(severity)
        top.addWidget(symptom, 1)
        buttons = row(spacing=6)  # Beside the symptom, they would leave it a word or two a line.
        for button in (self.fix, self.show_me, self.mute):
            buttons.addWidget(button)
        buttons.addStretch()
        layout = column(self, spacing=3, margin=6)
        layout.addLayout(top)
        layout.addWidget(plain_label(unbroken(units.worded(finding.explanation)), wrap=True))
        self.field = plain_label(role="hint", wrap=True)
        if finding.field:
            label = escape(label_of(finding.field))
            link = f'<a href="field" style="text-decoration:none">{label}</a>'
            fix = f"<br>Fix: {escape(units.worded(finding.fix_words()))}" if finding.fix else ""
            self.field.setTextFormat(Qt.TextFormat.RichText)
            self.field.setText(f"Field: {link}{fix}")
            self.field.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout.addWidget(self.field)
        layout.addLayout(buttons)
        self.field.setVisible(bool(finding.field))
        self.fix.setVisible(bool(finding.fix))
        self.show_me.setVisible(finding.scenario is not None or isinstance(finding, Incident))
        severity.setHidden(is_answer)
        self.mute.setHidden(is_answer)


def _button(text: str, tip: str) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    keep_keys_driving(button)
    return button
