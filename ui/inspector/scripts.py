"""A component for each of the car's scripts that has fields which reach physics."""

import json
from typing import Any

from PySide6.QtWidgets import QApplication, QComboBox, QSizePolicy, QWidget

from physics.car import paths
from physics.car.overrides import NAMES
from physics.core.groups import child, members
from physics.core.params import Field, Kind
from ui.edit_context import EditContext
from ui.inspector.binding import INSTANCES, FieldBinding
from ui.inspector.component import Titled
from ui.inspector.rows import MARGIN, Line
from ui.inspector.searching import is_found, is_listed
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip
from workbench.scripting.code import Scripts
from workbench.scripting.world import Component


def _uses(editing: EditContext, path: str) -> dict[str, tuple[Component, str]]:
    """Each use of a class by its path, with the name of the object that has it."""
    if not isinstance(code := editing.document.vehicle.code, Scripts):
        return {}
    names = {key: each.name for key, each in code.world.objects.items()}
    found = (each for each in code.world.components.values() if each.path)
    ours = (each for each in found if f"{each.path}.".startswith(f"{path}."))
    return {e.path: (e, names.get(e.owner) or str(e.data.get("m_Name", ""))) for e in ours}


class InstancePicker(QWidget):
    """All uses of a class together, or one."""

    def __init__(self, editing: EditContext, path: str, count: int) -> None:
        super().__init__()
        self._editing, self._path, self._count = editing, path, count
        self.box = QComboBox()
        self.box.setObjectName(f"{path} picker")
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.box.activated.connect(self._choose)
        keep_keys_driving(self.box)
        layout = row(self, spacing=8)
        layout.setContentsMargins(MARGIN, 1, 6, 4)
        layout.addWidget(plain_label("Edit"))
        layout.addWidget(self.box, 1)

    def _choose(self, index: int) -> None:
        self._editing.select_instance(self._path, str(index - 1) if index else "all")

    def refresh(self) -> None:
        names = {path: name for path, (_, name) in _uses(self._editing, self._path).items()}
        single = (f"{i}: {names.get(f'{self._path}.{i}', '')}" for i in range(self._count))
        labels = [f"All {self._count} together", *(text.removesuffix(": ") for text in single)]
        if labels != [self.box.itemText(index) for index in range(self.box.count())]:
            self.box.clear()
            self.box.addItems(labels)
        chosen = self._editing.instances.get(self._path, "all")
        self.box.setCurrentIndex(int(chosen) + 1 if chosen.isdigit() else 0)


class ScriptComponent(Titled):
    def __init__(self, editing: EditContext, field: Field) -> None:
        self.field, self.path = field, f"scripts.{field.name}"
        is_several = field.kind is Kind.LIST
        used = [each for each, _ in _uses(editing, self.path).values()]
        title = f"{field.label} ({'Asset' if used and not used[0].owner else 'Script'})"
        binding = FieldBinding(editing, self.path + INSTANCES * is_several)
        super().__init__(binding, title, self.path, True)
        self.header.setToolTip(tooltip(used[0].script) if used else "")
        self.picker: InstancePicker | None = None
        self.menu.addAction("Revert", self._revert)
        self.menu.addAction("Reset", self._reset)
        self.menu.addSeparator()
        self.menu.addAction("Copy Component", self._copy)
        self.menu.addAction("Paste Component Values", self._paste)

    def make_content(self) -> Line:
        content = super().make_content()
        if self.field.kind is Kind.LIST:
            count = len(self.field.default)
            self.picker = InstancePicker(self.binding.editing, self.path, count)
            content.layout().insertWidget(0, self.picker)  # type: ignore[union-attr]
        return content

    def show_content(self, content: Line, values: list[Any], saved: list[Any]) -> None:
        super().show_content(content, values, saved)
        if self.picker:
            self.picker.refresh()

    def _shown_fields(self) -> list[FieldBinding]:
        """The menu leaves the others alone, since nobody would see them change."""
        found = map(self.binding.child, members(self.binding.field))
        return [each for each in found if is_listed(each)]

    def _edit(self, verb: str, changes: dict[str, Any]) -> None:
        self.binding.editing.edit(changes, f"{verb} {self.field.label}")

    def _revert(self) -> None:
        vehicle, changes = self.binding.editing.document.vehicle, dict[str, Any]()
        for each in self._shown_fields():
            changes |= zip(paths.expanded(vehicle, each.path), each.saved_values(), strict=False)
        self._edit("Revert", changes)

    def _reset(self) -> None:
        self._edit("Reset", {each.path: each.field.default for each in self._shown_fields()})

    def _copy(self) -> None:
        first = self.binding.values()[0]
        values = {
            e.field.name: paths.plain(child(first, e.field.name)) for e in self._shown_fields()
        }
        text = json.dumps({"component": self.path, "values": values}, indent=2)
        QApplication.clipboard().setText(text)

    def _paste(self) -> None:
        try:
            tree = json.loads(QApplication.clipboard().text())
            values = dict(tree["values"]) if tree["component"] == self.path else None
        except (ValueError, RecursionError, KeyError, TypeError):
            values = None
        if values is None:
            why = f"the clipboard holds no {self.field.label}; use Copy Component first"
            self.binding.editing.problem.emit(f"Nothing was pasted: {why}")
        else:
            ours = (each for each in self._shown_fields() if each.field.name in values)
            self._edit("Paste", {each.path: values[each.field.name] for each in ours})


class ScriptComponents(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing, self._layout = editing, column(self)
        self.components: dict[str, ScriptComponent] = {}

    def refresh(self) -> None:
        editing, scripts = self._editing, self._editing.document.vehicle.scripts
        own = [each for each in (scripts.fields if scripts else ()) if each.name not in NAMES]
        fields = {f.name: f for f in own if editing.in_force.is_listed(f, f"scripts.{f.name}")}
        for name, component in list(self.components.items()):
            if fields.get(name) != component.field:
                del self.components[name]
                self._layout.removeWidget(component)
                component.hide()
                component.deleteLater()
        for place, (name, field) in enumerate(fields.items()):
            if name not in self.components:
                self.components[name] = ScriptComponent(editing, field)
                self._layout.insertWidget(place, self.components[name])
            component = self.components[name]
            values = component.binding.values_in_force()
            component.setVisible(is_shown := is_found(component.binding, values))
            if is_shown:
                component.show_values(values, component.binding.saved_values())
        self.setVisible(not all(each.isHidden() for each in self.components.values()))

    def reveal(self, names: list[str]) -> Line | None:
        """`names` follow "scripts" in a path."""
        if not (
            component := self.components.get(names[0] if names else next(iter(self.components), ""))
        ):
            return None
        rest = names[1:]
        if component.field.kind is Kind.LIST:
            has_selector = rest and (rest[0] == "all" or rest[0].isdigit())
            self._editing.select_instance(component.path, rest.pop(0) if has_selector else "all")
        return component.reveal(rest)
