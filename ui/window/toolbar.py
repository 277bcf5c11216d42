"""The two bars at the top: menus, workspaces and Export; then the cars and the drive's commands."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from ui import theme
from ui.actions import Actions
from ui.driving.live import LiveDrive
from ui.widgets import keep_keys_driving, literal, row
from ui.window.workspaces import CUSTOM, WORKSPACES

BESIDE = Qt.ToolButtonStyle.ToolButtonTextBesideIcon


def menu_button(text: str, menu: QMenu, tip: str) -> QToolButton:
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(text)
    button.setIcon(theme.icon("open"))
    button.setToolButtonStyle(BESIDE)
    button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # Puts the arrow after the text.
    button.setToolTip(tip)
    button.setMenu(menu)
    menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # Or it takes the button's.
    keep_keys_driving(button)
    return button


class TopBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("topBar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.menus = QMenuBar(self)
        self.menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons: dict[str, QToolButton] = {}  # By the action's id.

    def fill(self, actions: Actions, badge: QWidget) -> None:
        layout = row(self, spacing=3)
        layout.setContentsMargins(0, 2, 6, 0)
        # Sides of one width keep the workspaces still while the doctor's badge changes.
        left, right = row(), row(spacing=3)
        left.addWidget(self.menus)
        left.addStretch()
        layout.addLayout(left, 1)
        for name in (*WORKSPACES, CUSTOM):
            if (key := f"workspace_{name.lower()}") in actions.rows:
                layout.addWidget(self._button(actions, key, "workspace"))
        right.addStretch()
        right.addWidget(self._button(actions, "search", "search"))
        right.addWidget(badge)
        right.addWidget(self._button(actions, "export", "primary"))
        layout.addLayout(right, 1)

    def _button(self, actions: Actions, key: str, role: str) -> QToolButton:
        button = self.buttons[key] = QToolButton()
        button.setDefaultAction(actions[key])
        button.setObjectName(role)
        keep_keys_driving(button)
        return button


def toolbar_of(actions: Actions, cars: QWidget, live: LiveDrive) -> QToolBar:
    toolbar = QToolBar("Drive", movable=False, iconSize=QSize(14, 14), toolButtonStyle=BESIDE)
    toolbar.setObjectName("drive")
    toolbar.toggleViewAction().setVisible(False)
    toolbar.addWidget(cars)
    for key in ("auto_drive", "pause", "step", "slow_motion", "reset", "mute"):
        toolbar.addAction(actions[key])
    for key in ("step", "slow_motion", "mute"):
        button = toolbar.widgetForAction(actions[key])
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
    place = menu_button("", actions.menus["Go To"], "Where the car starts, and returns to with R")
    place.setText(live.driving.place.name)
    live.plots_due.connect(lambda: place.setText(literal(live.driving.place.name)))
    toolbar.addWidget(place)
    return toolbar
