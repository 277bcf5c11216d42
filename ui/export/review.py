"""The changes to a Unity file, each with a tick box, before any is written."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from physics.car.paths import AUTOMATIC
from ui.export import rows
from ui.export.draft import Chosen, Draft, chosen_from
from ui.export.overwritten import messages_of, taken_back
from ui.export.parts import OPEN_IN_UNITY, DiffView, heading, warning_label
from ui.jobs import UNSEEN_SECONDS
from ui.tasks import Tasks
from ui.units import Units
from ui.widgets import column, literal, plain_label, row, sentence, tooltip
from workbench import Car
from workbench.common.outputs import backup_folder
from workbench.scripting.overwritten import source_label
from workbench.unity.notes import counted
from workbench.unity.overrides import Override, overridden

INDENT = 20
_AXES = (".x", ".y", ".z")


class ReviewDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, draft: Draft, units: Units) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(760, 520)
        self._draft, self._units = draft, units
        self._tasks, self._search = Tasks(self), Tasks(self)
        self._chosen = Chosen(None)
        self.ticks: dict[rows.Row, QCheckBox] = {}
        self.scene_ticks: list[tuple[QCheckBox, rows.Row, list[Override]]] = []
        self.instead: dict[str, Any] = {}  # An edit to make before another review.
        self.instead_buttons: list[QPushButton] = []
        self._under: dict[rows.Row, QWidget] = {}
        self.all_tick = QCheckBox()
        self.all_tick.clicked.connect(self._tick_all)
        self.diff_button = QPushButton("Show Diff", autoDefault=False)
        self.diff_button.setCheckable(True)
        self.diff = DiffView("No value in the file changes.")
        self.extras_tick = QCheckBox("Then save the extras script, which can set some of these")
        self.status = plain_label(role="hint", wrap=True)
        self.problem = warning_label()
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.write_button = buttons.button(kinds.Ok)
        self.write_button.setText("Write")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)
        self._plan()
        self.write_button.setDefault(True)
        self.write_button.setFocus()
        if draft.export.apply_plan and self.ticks and draft.path.suffix.lower() == ".prefab":
            self._look_for_overrides()

    def ask(self) -> Chosen | None:
        accepted = self.exec()
        for tasks in (self._tasks, self._search):
            tasks.stop(waits=False)
        self.deleteLater()
        return self._chosen if accepted else None

    def car_for_extras(self) -> Car | None:
        """If the script is wanted. It must not set a centre of mass that was left unticked."""
        if not self.extras_tick.isChecked():
            return None
        car, stored = self._draft.car, self._draft.plan.fresh.vehicle.rigidbody
        off = [p for each, tick in self.ticks.items() if not tick.isChecked() for p in each.paths]
        kept = {
            name: getattr(stored, name)
            for switch, names in AUTOMATIC.items()
            if rows.is_under(off, [f"rigidbody.{name}" for name in (switch, *names)])
            for name in (switch, *names)
        }
        body = replace(car.vehicle.rigidbody, **kept)
        return replace(car, vehicle=replace(car.vehicle, rigidbody=body))

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        area = QScrollArea(widgetResizable=True)
        area.setWidget(self._page())
        pages = QStackedWidget()
        pages.addWidget(area)
        pages.addWidget(self.diff)
        self.diff_button.toggled.connect(lambda is_on: pages.setCurrentIndex(int(is_on)))
        top = row(spacing=8)
        top.addWidget(self.all_tick)
        top.addStretch()
        top.addWidget(self.diff_button)
        layout = column(self, spacing=8, margin=12)
        layout.addLayout(top)
        layout.addWidget(pages, 1)
        for label in (self.status, self.problem):
            layout.addWidget(label)
            label.hide()
        self.all_tick.setVisible(bool(self.ticks))
        if self._draft.export.apply_plan:
            text = f"{OPEN_IN_UNITY} A backup is kept: File ▸ Restore Backup brings it back."
            hint = plain_label(text, role="hint", wrap=True)
            hint.setToolTip(tooltip(f"Backups go to {backup_folder(self._draft.plan.patch.file)}"))
            layout.addWidget(hint)
        layout.addWidget(buttons)

    def _page(self) -> QWidget:
        draft, page = self._draft, QWidget()
        page.setObjectName("changes")
        layout = column(page, spacing=6, margin=10)
        for each in rows.written_rows(draft.plan, self._units):
            doubt = rows.doubt_about(each, draft.plan.fresh, draft.donor)
            tick = self.ticks[each] = QCheckBox(literal(each.text))
            overwritten = [draft.overwritten[p] for p in each.paths if p in draft.overwritten]
            is_useless = sum(o.is_useless for o in overwritten) == len(each.paths)
            tick.setChecked(not (doubt or is_useless))
            tick.clicked.connect(self._plan)
            under = self._under[each] = QWidget()
            notes = column(under, spacing=3)
            notes.setContentsMargins(INDENT, 0, 0, 0)
            for text in filter(None, (doubt, each.reason, *messages_of(overwritten))):
                notes.addWidget(warning_label(text))
            self._offer_instead(notes, each.paths)
            layout.addWidget(tick)
            layout.addWidget(under)
            under.setVisible(bool(notes.count()))
        if not self.ticks:
            name = draft.plan.patch.file.name
            layout.addWidget(plain_label(f"No value in {name} would change.", wrap=True))
        others = [note for note in draft.export.notes if note not in draft.plan.patch.notes]
        left_out = rows.left_out_lines(draft.plan, self._units)
        for title, lines in (("The file cannot hold", left_out), ("Notes", others)):
            if lines:
                layout.addSpacing(8)
                layout.addWidget(heading(title))
            for line in lines:
                layout.addWidget(plain_label(self._units.worded(line), wrap=True))
            if lines is left_out:
                unwritten = [
                    c.path for c in draft.plan.patch.left_out if c.path in draft.overwritten
                ]
                for text in messages_of(draft.overwritten[path] for path in unwritten):
                    layout.addWidget(warning_label(text))
                self._offer_instead(layout, unwritten)
                layout.addWidget(self.extras_tick)
        self.extras_tick.setVisible(rows.needs_extras(draft.plan))
        self.extras_tick.clicked.connect(self._plan)
        layout.addStretch()
        return page

    def _offer_instead(self, layout: QBoxLayout, changed: Sequence[str]) -> None:
        draft = self._draft
        found = {path: draft.overwritten[path] for path in changed if path in draft.overwritten}
        values = {p: v for each in found.values() for p, v in each.instead.items()}
        if not values or draft.donor:
            return
        shown = (rows.shown(v, draft.car.vehicle, p, self._units) for p, v in values.items())
        names = (source_label(p) + f" {p[-1].upper()}" * (p[-2:] in _AXES) for p in values)
        parts = [f"{name} to {v}" for name, v in zip(names, shown, strict=True)]
        text = next(iter(parts)) if len(set(parts)) == 1 else "the Script's Fields"
        button = QPushButton(literal(f"Set {text} Instead"), autoDefault=False)
        button.setToolTip(tooltip("\n".join(map(rows.title_of, values))))
        # An axis that is already as wanted has nothing in its place, and goes back with the rest.
        useless = [path for path, each in found.items() if each.is_useless]
        edit = taken_back(draft.plan.fresh.vehicle, useless) | values
        button.clicked.connect(partial(self._choose_instead, edit))
        self.instead_buttons.append(button)
        layout.addWidget(button, 0, Qt.AlignmentFlag.AlignLeft)

    def _choose_instead(self, edit: dict[str, Any]) -> None:
        self.instead = edit
        self.reject()

    def _tick_all(self) -> None:
        is_on = not all(tick.isChecked() for tick in self.ticks.values())
        for tick in self.ticks.values():
            tick.setChecked(is_on)
        self._plan()

    def _plan(self) -> None:
        """Write waits for the plan, so that what is written is what the diff shows."""
        ticked = [each for each, tick in self.ticks.items() if tick.isChecked()]
        some = Qt.CheckState.PartiallyChecked if ticked else Qt.CheckState.Unchecked
        is_all = len(ticked) == len(self.ticks)
        self.all_tick.setCheckState(Qt.CheckState.Checked if is_all else some)
        self.all_tick.setText(f"{len(ticked)} of {counted(len(self.ticks), 'change')} ticked")
        overrides: list[Override] = []
        for tick, each, found in self.scene_ticks:
            tick.setEnabled(each in ticked)
            overrides += found if tick.isChecked() and each in ticked else []
        only = None if is_all else [p for r in ticked for p in r.paths]
        self.write_button.setEnabled(False)
        work = partial(chosen_from, self._draft, only, overrides)
        self._tasks.submit(None, work, self._show, self._refuse)
        self._tasks.wait_for(None, UNSEEN_SECONDS)

    def _show(self, chosen: Chosen) -> None:
        self._chosen = chosen
        self.problem.hide()
        self.diff.setPlainText(chosen.diff)
        is_copy = bool(chosen.export and not chosen.export.apply_plan)
        has_work = bool(chosen.diff) or is_copy or self.extras_tick.isChecked()
        self.write_button.setEnabled(has_work and not self._search.pending)

    def _refuse(self, error: Exception) -> None:
        self.problem.setText(sentence(str(error)))
        self.problem.show()

    def _look_for_overrides(self) -> None:
        self.status.setText("Looking for scenes that override these values…")
        self.status.show()
        names = [path for each in self.ticks for path in each.paths]
        self._search.submit(
            None,
            partial(overridden, self._draft.car, names),
            self._warn_of,
            self._give_up_search,
        )
        self.write_button.setEnabled(False)  # Until the user can have seen the warnings.
        self._search.wait_for(None, UNSEEN_SECONDS)

    def _give_up_search(self, error: Exception) -> None:
        self.status.setText(f"The scenes could not be searched: {error}")
        self._plan()

    def _warn_of(self, overrides: Sequence[Override]) -> None:
        self.status.hide()
        for each, under in self._under.items():
            ours = [o for o in overrides if rows.is_under([o.path], each.paths)]
            for scene in dict.fromkeys(o.scene for o in ours):
                found = [o for o in ours if o.scene == scene]
                vehicle = self._draft.car.vehicle
                values = {rows.shown(o.value, vehicle, o.path, self._units): 0 for o in found}
                text = (
                    f"An instance in {scene.name} overrides this with {' and '.join(values)}, "
                    "so it will not get the new value."
                )
                tick = QCheckBox(literal(f"Write it in {scene.name} too"))
                tick.setToolTip(tooltip(str(scene)))
                tick.setEnabled(self.ticks[each].isChecked())
                tick.clicked.connect(self._plan)
                self.scene_ticks.append((tick, each, found))
                if notes := under.layout():
                    notes.addWidget(warning_label(text))
                    notes.addWidget(tick)
                under.show()
        self._plan()
