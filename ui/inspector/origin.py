"""The line under a field that says which script sets it, with a link to the field it comes from."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from physics.car import paths
from physics.core.params import InputError
from ui import theme
from ui.inspector.binding import FieldBinding
from ui.widgets import tooltip
from workbench.scripting.build import Overwrite
from workbench.scripting.overwritten import origin_of, source_label

LOCKED = "This is the value in force. Changing the stored one would do nothing in the game."
PARTLY = "Some of these are replaced, and show the value in force. The others can be changed."
AT_TIMES = "Your value holds until the script replaces it."


def _shared(sources: list[str]) -> str:
    """The path of a field in all uses of its class, or of the vector that has these axes."""
    names = []
    for options in zip(*(path.split(".") for path in sources), strict=False):
        if len(set(options)) > 1 and not all(map(str.isdigit, options)):
            break
        names.append(options[0] if len(set(options)) == 1 else "all")
    return ".".join(names) if names[2:] else sources[0]


class Origin(QLabel):
    def __init__(self, binding: FieldBinding, parent: QWidget) -> None:
        super().__init__(parent)
        self._binding, self._sources = binding, list[str]()
        self.setObjectName(f"origin {binding.pattern}")
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setStyleSheet(f"QLabel {{ color: {theme.DIM}; font-size: 11px }}")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.linkActivated.connect(self._go_to_source)

    def show_overwrites(self, overwrites: list[Overwrite], is_locked: bool) -> None:
        self.setVisible(bool(overwrites))
        if not overwrites:
            return
        first = max(overwrites, key=lambda each: each.is_always)
        found = (path for each in overwrites if each.where == first.where for path in each.sources)
        by_name: dict[str, list[str]] = {}
        for path in filter(self._is_shown, dict.fromkeys(found)):
            by_name.setdefault(source_label(path), []).append(path)
        self._sources = list(map(_shared, by_name.values()))
        links = [f'<a href="{index}">{escape(name)}</a>' for index, name in enumerate(by_name)]
        text = origin_of(Overwrite(first.where, (), first.is_always))
        if first.is_always and not is_locked:
            text = text.replace("Set", "Set in part", 1)
        self.setText(escape(text) + (f" from {', '.join(links)}" if links else ""))
        meaning = LOCKED if is_locked else PARTLY if first.is_always else AT_TIMES
        self.setToolTip(tooltip("\n".join([*dict.fromkeys(map(origin_of, overwrites)), meaning])))

    def _is_shown(self, path: str) -> bool:
        try:
            fields = paths.fields_along(self._binding.editing.document.vehicle, path)
        except InputError:
            return False
        return not any(field.spec.hidden for field in fields)

    def _go_to_source(self, index: str) -> None:
        self._binding.editing.field_asked.emit(self._sources[int(index)])
