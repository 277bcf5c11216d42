"""What the Compare dock shows while there is no B: the ways to get one, a click each."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from physics.core.params import Model
from ui.compare.comparer import Comparer
from ui.widgets import column, keep_keys_driving, literal, plain_label
from workbench.session.model_match import model_name
from workbench.storage.library import bundled_presets, bundled_title, user_presets

TWO_COLUMNS = 440  # The least width for them.
MODEL_HINTS = {
    Model.WHEEL_COLLIDER: "Unity's own wheels and friction curves",
    Model.ARCADE: "Pushes and turns the body directly",
    Model.PACEJKA: "Simulation tyres: the Magic Formula",
}


class Offer(QPushButton):
    """A large button with a line of explanation."""

    def __init__(self, title: str, hint: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        heading, layout = plain_label(title), column(self, spacing=1, margin=8)
        heading.setStyleSheet("font-weight: bold; color: white")
        layout.addWidget(heading)
        layout.addWidget(plain_label(hint))
        self._inner = layout
        keep_keys_driving(self)

    def sizeHint(self) -> QSize:
        return self._inner.sizeHint()


class Offers(QWidget):
    def __init__(self, comparer: Comparer) -> None:
        super().__init__()
        self._comparer = comparer
        self.models = {
            model: Offer(f"This Car on {model_name(model)}", MODEL_HINTS[model]) for model in Model
        }
        for model, button in self.models.items():
            button.clicked.connect(partial(comparer.compare_with, model))
        self.pin = Offer("Pin a Copy", "Then edit A, and see what changes")
        self.pin.clicked.connect(comparer.pin)
        self.preset, self.presets = Offer("A Preset ▾", "Any other car"), QMenu(self)
        self.preset.clicked.connect(self._list_presets)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._placed: object = None
        layout = column(self, spacing=6)
        layout.addWidget(
            plain_label("Choose a second car, B, to drive beside this one.", wrap=True)
        )
        layout.addLayout(self._grid)
        layout.addStretch()
        comparer.changed.connect(self._arrange)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        others = [b for model, b in self.models.items() if self._comparer.can_compare_with(model)]
        columns = 2 if self.width() >= TWO_COLUMNS else 1
        if self._placed == (others, columns):
            return
        self._placed = others, columns
        for button in (*self.models.values(), self.pin, self.preset):
            self._grid.removeWidget(button)
            button.setParent(self)
            button.hide()
        for index, button in enumerate((*others, self.pin, self.preset)):
            self._grid.addWidget(button, *divmod(index, columns))
            button.show()

    def _list_presets(self) -> None:
        self.presets.clear()
        for preset in bundled_presets() + user_presets():
            title = bundled_title(preset)[0] if preset.is_bundled else preset.name
            self.presets.addAction(literal(title), partial(self._comparer.open_b, preset.path))
        self.presets.popup(self.preset.mapToGlobal(self.preset.rect().bottomLeft()))
