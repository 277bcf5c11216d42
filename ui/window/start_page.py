"""What a first start shows: open a Unity project, take a preset, or make a car."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QMainWindow,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from physics.core.params import Model
from ui import theme
from ui.units import Unit
from ui.widgets import column, plain_label, row, tooltip
from workbench.storage.library import Preset, bundled_presets, bundled_title
from workbench.storage.preset_figures import preset_figures

PICTURE = QSize(176, 99)
GAP, MARGIN = 8, 24
FIRST = ("sedan", "drift", "rally", "supercar", "tutorial-coupe")  # Unlike each other.


class _Card(QPushButton):
    def __init__(self, name: str, *lines: QLabel, margin: int = 0) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._layout = column(self, spacing=3, margin=margin)
        for line in lines:
            self._layout.addWidget(line)
        self._layout.addStretch()

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._layout.minimumSize()


class StartPage(QScrollArea):
    """It lies over the window, whose engine starts meanwhile."""

    preset_chosen = Signal(Path)

    def __init__(
        self, window: QMainWindow, unit: Unit, offers: dict[tuple[str, str], Callable[[], None]]
    ) -> None:
        """`offers` are the other ways to start, each by its title and a sentence."""
        super().__init__(window, widgetResizable=True)
        self.setObjectName("startPage")
        self._window, self.cards = window, dict[str, _Card]()
        page, ways, self._grid = QWidget(), row(spacing=GAP), QGridLayout()
        page.setObjectName("page")
        for (title, text), start in offers.items():
            lines = plain_label(title, "heading"), plain_label(text, "hint", wrap=True)
            card = self.cards[title] = _Card(title, *lines, margin=14)
            card.clicked.connect(lambda _=False, start=start: start())
            ways.addWidget(card, 1)
        presets = sorted(bundled_presets(), key=lambda p: (*FIRST, p.name).index(p.name))
        self._presets = [self._preset_card(preset, unit) for preset in presets]
        self._grid.setSpacing(GAP)
        self._content = QWidget()
        content = column(self._content, spacing=GAP)
        content.addWidget(plain_label("Handling Workbench", "title"))
        content.addWidget(
            plain_label("Drive a car, tune it as it moves, and send the tune to Unity.", "hint")
        )
        content.addSpacing(GAP)
        content.addLayout(ways)
        content.addSpacing(GAP)
        content.addWidget(plain_label("Or start from a preset", "heading"))
        content.addLayout(self._grid)
        column(page, margin=MARGIN).addWidget(self._content, 0, Qt.AlignmentFlag.AlignCenter)
        self.setWidget(page)
        for each in (window, window.statusBar()):
            each.installEventFilter(self)
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._fit()
        return super().eventFilter(watched, event)

    def _fit(self) -> None:
        top = bar.sizeHint().height() if (bar := self._window.menuWidget()) else 0
        # The status bar stays in sight: it shows the progress of what the page is opening.
        bottom = self._window.statusBar().height()
        self.setGeometry(self._window.rect().adjusted(0, top, 0, -bottom))
        self.raise_()
        each = self._presets[0].width() + GAP
        columns = min(max((self.width() - 2 * MARGIN) // each, 1), 7)
        for index, card in enumerate(self._presets):
            self._grid.addWidget(card, *divmod(index, columns))
        self._content.setFixedWidth(columns * each - GAP)

    def _preset_card(self, preset: Preset, unit: Unit) -> _Card:
        name, description = bundled_title(preset)
        picture = QLabel(scaledContents=True)
        picture.setPixmap(QPixmap(theme.ASSETS / "presets" / f"{preset.name}.jpg"))
        picture.setFixedHeight(PICTURE.height())
        lines = plain_label(name, "name"), plain_label(_figures(preset, unit), "hint")
        for line in lines:
            line.setIndent(6)
        lines[-1].setContentsMargins(0, 0, 0, 6)
        card = self.cards[preset.name] = _Card(name, picture, *lines, margin=1)
        card.setFixedWidth(PICTURE.width() + 2)
        card.setToolTip(tooltip(description))
        card.clicked.connect(partial(self.preset_chosen.emit, preset.path))
        return card


def _figures(preset: Preset, unit: Unit) -> str:
    figures = preset_figures()[preset.name]
    kind = [Model[figures.model.upper()].label, figures.drive, f"{figures.mass:,.0f} kg"]
    top = unit.after(f"{figures.top_speed_mps * unit.factor:.0f}")
    sprint = f"0–{100 / 3.6 * unit.factor:.0f} in {figures.zero_to_100_s:.1f} s"
    lines = kind[:2], [sprint, top], [kind[2], f"{figures.peak_lateral_g:.2f} g"]
    return "\n".join(" · ".join(filter(None, line)) for line in lines)
