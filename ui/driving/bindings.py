"""Which keys work which control, as the user has set them."""

import json
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from ui.driving.key_positions import printed_names
from ui.settings import settings
from ui.tasks import Tasks
from workbench.driving.keyboard import Key

SETTING = "keys/driving"
DEFAULTS = {
    Key.ACCELERATE: ("W", "Up"),
    Key.BRAKE: ("S", "Down"),
    Key.LEFT: ("A", "Left"),
    Key.RIGHT: ("D", "Right"),
    Key.HANDBRAKE: ("Space", ""),
    Key.SHIFT_UP: ("E", ""),
    Key.SHIFT_DOWN: ("Q", ""),
}


class KeyBindings(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.positions: dict[Key, tuple[str, ...]] = dict(DEFAULTS)  # Two for each; empty for none.
        self._printed: dict[str, str] = {}
        self._tasks = Tasks(self)
        with suppress(ValueError, KeyError, TypeError):
            stored = json.loads(str(settings().value(SETTING)))
            pairs = {key: stored[key.name] for key in Key}
            self.positions = {key: (str(a), str(b)) for key, (a, b) in pairs.items()}

    def control_at(self, position: str) -> Key | None:
        return next((k for k, own in self.positions.items() if position and position in own), None)

    def name_of(self, position: str) -> str:
        return self._printed.get(position, position)

    @property
    def hint(self) -> str:
        """Such as WASD."""
        order = Key.ACCELERATE, Key.LEFT, Key.BRAKE, Key.RIGHT
        names = [self.name_of(self.positions[key][0] or self.positions[key][1]) for key in order]
        return ("" if all(len(name) == 1 for name in names) else " ").join(names)

    def bind(self, control: Key, index: int, position: str) -> None:
        """The control that had this key loses it."""
        own = {key: [p if p != position else "" for p in ps] for key, ps in self.positions.items()}
        own[control][index] = position
        self._set({key: tuple(positions) for key, positions in own.items()})

    def reset(self) -> None:
        self._set(dict(DEFAULTS))

    def read_layout(self) -> None:
        self._tasks.submit(None, lambda _: printed_names(), self._take_names)

    def _take_names(self, names: dict[str, str]) -> None:
        self._printed = names
        self.changed.emit()

    def _set(self, positions: dict[Key, tuple[str, ...]]) -> None:
        self.positions = positions
        settings().setValue(SETTING, json.dumps({k.name: own for k, own in positions.items()}))
        self.changed.emit()
