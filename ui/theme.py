"""Unity's dark theme, and the colours that mean the same in every panel."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from physics.parts.axles import Corner

WINDOW = "#383838"
FIELD = "#2A2A2A"
TEXT = "#D2D2D2"
LABEL = "#C4C4C4"
DIM = "#9A9A9A"
SELECTION = "#2C5D87"
OVERRIDE = "#0199EB"
WARNING = "#F4BC02"

# Okabe and Ito's colours, which stay apart for colour-blind eyes.
SERIES = ("#56B4E9", "#E69F00", "#2FBF8F", "#CC79A7", "#F0E442", "#D55E00", "#3D8FD1", "#DDDDDD")
FRONT, REAR, BOTH_AXLES = "#F0E442", "#F07A3C", "#E8E8E8"
PLAIN_SERIES = ("#E8E8E8", "#F07A3C", "#F0E442", "#8C9BFF", "#9BE8D8")  # For what is not a wheel.
CAR_A, CAR_B = "#3D8FF0", "#E69F00"  # Two cars that are compared.
CAR_COLOURS = {"A": CAR_A, "B": CAR_B}
GHOST, RERUN = "#B8B8B8", WARNING  # A stretch as it was driven, and with the car as it is now.
_CORNERS = {"fl": 0, "fr": 1, "rl": 2, "rr": 3, "fc": 0, "rc": 2}
ASSETS = Path(__file__).with_name("assets")


def wheel_colours(corners: Sequence[Corner]) -> list[str]:
    """The four corners keep their colours whatever other wheels a car has."""
    spare = iter(range(len(corners)))
    return [
        SERIES[_CORNERS[corner.tag] if corner.tag in _CORNERS else 4 + next(spare) % 4]
        for corner in corners
    ]


def icon(name: str) -> QIcon:
    return QIcon(str(ASSETS / f"{name}.svg"))


def apply_theme(app: QApplication) -> None:
    app.setStyle("Fusion")
    font = app.font()
    font.setPixelSize(12)
    app.setFont(font)
    role = QPalette.ColorRole
    palette = QPalette(QColor("#585858"), QColor(WINDOW))
    for colour, roles in {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        FIELD: (role.Base, role.ToolTipBase),
        WINDOW: (role.AlternateBase,),
        SELECTION: (role.Highlight,),
        "#FFFFFF": (role.HighlightedText,),
        DIM: (role.PlaceholderText,),
        "#81B4FF": (role.Link,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#7E7E7E"))
    app.setPalette(palette)
    sheet = (ASSETS / "theme.qss").read_text(encoding="utf-8")
    app.setStyleSheet(sheet.replace("ASSETS", ASSETS.as_posix()))
