"""One finding, with its buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from ui import theme
from ui.widgets import column, keep_keys_driving, plain_label, row
from workbench.doctor import Finding, Severity
from workbench.labels import label_of

COLOURS = {Severity.ERROR: "#FF6E5A", Severity.WARNING: theme.WARNING, Severity.ADVICE: "#81B4FF"}


class Card(QFrame):
    def __init__(self, finding: Finding) -> None:
        super().__init__()
        self.finding, colour = finding, COLOURS[finding.severity]
        self.setObjectName("card")
        self.setStyleSheet(f"#card {{ background: #323232; border-left: 3px solid {colour} }}")
        severity, symptom = plain_label(finding.severity.label), plain_label(finding.symptom)
        severity.setStyleSheet(f"color: {colour}; font-weight: bold")
        symptom.setStyleSheet("font-weight: bold")
        self.fix = _button("Fix", "Apply these values, as one step to undo")
        self.show_me = _button("Show Me", "Watch the fault, with the fixed car as B")
        self.mute = _button("Mute", "Stop reporting this for this preset")
        top = row(spacing=8)
        for widget in (severity, symptom):
            top.addWidget(widget)
        top.addStretch()
        for button in (self.fix, self.show_me, self.mute):
            top.addWidget(button)
        layout = column(self, spacing=3, margin=6)
        layout.addLayout(top)
        layout.addWidget(plain_label(finding.explanation, wrap=True))
        self.field = plain_label(role="hint", wrap=True)
        if finding.field:
            link = f'<a href="field" style="text-decoration:none">{label_of(finding.field)}</a>'
            fix = f" &nbsp;·&nbsp; Fix: {finding.fix_words()}" if finding.fix else ""
            self.field.setTextFormat(Qt.TextFormat.RichText)  # Our own labels and numbers alone.
            self.field.setText(f"Field: {link}{fix}")
            self.field.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            layout.addWidget(self.field)
        self.fix.setVisible(bool(finding.fix))
        self.show_me.setVisible(finding.scene is not None)


def _button(text: str, tip: str) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    keep_keys_driving(button)
    return button
