"""The Compare menu, which the toolbar drops down too."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from physics.params import Model
from ui import theme
from ui.widgets import keep_keys_driving, literal
from ui.window.dialogs import reporting
from workbench.library import bundled_presets, user_presets

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow

AddAction = Callable[..., QAction]


class CompareMenu:
    def __init__(self, window: "MainWindow", add: AddAction) -> None:
        self._window, comparison, pair = window, window.comparison, window.side_by_side
        menu = window.menuBar().addMenu("&Compare")
        add(menu, "Pin as B", partial(self._replace_b, comparison.pin), "Ctrl+B")
        self.presets = menu.addMenu("Preset as B")
        self.presets.aboutToShow.connect(self._list_presets)
        models = menu.addMenu("Other Model as B")
        for model in Model:
            use = partial(self._replace_b, partial(comparison.use_model, model))
            add(models, f"A on the {model.label} Model", use)
        add(menu, "File as B…", window.filing_b.choose_and_open)
        menu.addSeparator()
        split = add(menu, "Split View", lambda: None, "V")
        split.setCheckable(True)
        split.toggled.connect(window.viewport.set_split)
        path = add(menu, "Same Path", lambda: None, "L")
        path.setCheckable(True)
        path.toggled.connect(pair.set_same_path)
        self._need_b = [
            path,
            split,
            add(menu, "Put B on A", pair.rejoin, "B"),
            add(menu, "Swap A and B", self._swap, "N"),
            add(menu, "Clear B", partial(self._replace_b, comparison.clear)),
        ]
        self.button = QToolButton()
        self.button.setText("Compare")
        self.button.setIcon(theme.icon("open"))
        self.button.setToolTip("Choose a second car, B, to drive beside this one")
        self.button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setMenu(menu)
        keep_keys_driving(self.button)
        comparison.b_changed.connect(self._refresh)
        self._refresh()

    def _replace_b(self, replace: Callable[[], None]) -> None:
        if self._window.filing_b.may_discard():
            with reporting(self._window, "Cannot compare"):
                replace()

    def _swap(self) -> None:
        if not self._window.filing.is_writing():
            self._window.comparison.swap()

    def _list_presets(self) -> None:
        self.presets.clear()
        for preset in bundled_presets() + user_presets():
            choose = partial(self._window.filing_b.open, preset.path)
            self.presets.addAction(literal(preset.name), choose)

    def _refresh(self) -> None:
        for action in self._need_b:
            action.setEnabled(self._window.comparison.b is not None)
