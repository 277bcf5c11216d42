"""The import report: who drives, what was guessed and what would help, then the import's notes."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtWidgets import QTextBrowser, QWidget

from physics.car.paths import SCRIPTS_ENABLED
from ui import theme
from ui.edit_context import EditContext
from ui.lazy import WhenSeen
from ui.scripts.override_dialog import ask_override
from ui.scripts.status import BROKEN, GOOD, broken_text, sentence, status_of
from ui.widgets import column
from workbench.scripting.checks import Checks
from workbench.scripting.code import Scripts
from workbench.scripting.remarks import Remark
from workbench.scripting.verdict import DrivenBy
from workbench.session import report
from workbench.session.override_choices import handing_to_scripts, spelled, split
from workbench.session.scripts import own_scripts
from workbench.storage.remembered import told

ENTRIES = {"input": "Bind the {}…", "frame_rate": "Set the frame rate…", "run": "Switch it…"}


def _section(title: str, colour: str, lines: Iterable[str]) -> str:
    """The lines are rich text already."""
    body = "".join(f'<p style="margin:0 0 4px 10px">{line}</p>' for line in lines)
    return body and f'<p style="margin:6px 0 4px 0; color:{colour}"><b>{title}</b></p>{body}'


def _marks(checks: Checks) -> str:
    marks = {True: (GOOD, "✓"), False: (BROKEN, "✗")}
    return " &nbsp; ".join(
        f'<span style="color:{marks[passes][0]}">{marks[passes][1]}</span>&nbsp;{name}'
        for name, passes in checks._asdict().items()
    )


class ReportPanel(QWidget):
    emptied = Signal()  # The open car has no report.

    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self._html, self._had_notes = "", True
        self.links: dict[str, Callable[[], object]] = {}  # By their address.
        self.text = QTextBrowser(openLinks=False)
        self.text.setPlaceholderText("This car did not come from a Unity file.")
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keys keep driving.
        self.text.anchorClicked.connect(self._follow_link, Qt.ConnectionType.QueuedConnection)
        column(self, margin=4).addWidget(self.text)
        self._when_seen = WhenSeen(self, self._refresh)
        self._opened = 0
        for news in (editing.changed, editing.scripts_changed):
            news.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        had_notes, self._had_notes = self._had_notes, bool(self._editing.document.car.report.notes)
        if had_notes and not self._had_notes:
            self.emptied.emit()
        self._when_seen.request()

    def _follow_link(self, address: QUrl) -> None:
        if act := self.links.get(address.toString()):
            act()

    def _link(self, text: str, act: Callable[[], object]) -> str:
        self.links[address := f"do:{len(self.links)}"] = act
        return f'<a href="{address}">{text.replace(" ", "&nbsp;")}</a>'

    def _edit_link(self, text: str, changes: dict[str, object], label: str = "") -> str:
        return self._link(text, partial(self._editing.edit, changes, label or text))

    def _refresh(self) -> None:
        slot, self.links = self._editing.slot, {}
        car, verdict = slot.document.car, slot.scripts.verdict_on(slot.document.vehicle)
        headline = verdict.headline if verdict else ""
        guesses = [e for e in report.script_guesses(slot) if e.pin or e.why not in headline]
        guessed = [*map(self._remark, guesses), *map(escape, report.import_guesses(slot))]
        warnings = verdict.warnings if verdict else ()
        html = "".join(
            (
                self._verdict(),
                _section("Guessed", theme.WARNING, guessed),
                _section("Suggestions", GOOD, self._suggestions()),
                _section("In the scripts", theme.TEXT, map(self._remark, warnings)),
                _section("Entered by you", theme.TEXT, self._remembered()),
                _section("Ignored", theme.TEXT, map(escape, report.ignored_notes(car))),
                _section("Read", theme.TEXT, map(escape, car.report.read)),
            )
        )
        if html != self._html:
            bar, is_same_car = self.text.verticalScrollBar(), self._opened == slot.document.opened
            place, self._html, self._opened = bar.value(), html, slot.document.opened
            self.text.setHtml(html)
            bar.setValue(place if is_same_car else 0)

    def _verdict(self) -> str:
        slot, vehicle = self._editing.slot, self._editing.document.vehicle
        status, verdict = status_of(slot), slot.scripts.verdict_on(vehicle)
        if not (status and status.headline):
            return ""
        html = f'<p style="margin:2px 0; font-size:13px; color:{status.colour}">'
        html += f"<b>{escape(status.headline)}</b></p>"
        if slot.scripts.broken:
            html += f'<p style="margin:2px 0; color:{BROKEN}">{escape(broken_text(slot))}</p>'
        # A stand-in that passes the checks says nothing of the scripts.
        parts = [_marks(verdict.checks)] if verdict and slot.scripts.drives else []
        if report.offers_scripts(slot.document.car):
            parts.append(self._link("Use my scripts", self._editing.scripts_asked.emit))
        elif isinstance(code := vehicle.code, Scripts) and code.why_built_in(vehicle):
            text = "Use my scripts" if own_scripts(vehicle) else "Run them from their source"
            parts.append(self._edit_link(text, handing_to_scripts(vehicle), "Use My Scripts"))
        elif verdict and verdict.driven_by is DrivenBy.GUESS and self._can_run():
            parts.append(self._edit_link("Run the scripts anyway", {SCRIPTS_ENABLED: True}))
        return f'{html}<p style="margin:2px 0">{" &nbsp; &nbsp; ".join(parts)}</p>'

    def _can_run(self) -> bool:
        return bool(
            self._editing.in_force.findings.drivers and self._editing.in_force.stored.wheels
        )

    def _remark(self, remark: Remark) -> str:
        text = escape(sentence(str(remark)))
        if not remark.pin:
            return text
        enter = partial(ask_override, self, self._editing, remark.pin)
        kind, name = split(remark.pin)
        entry = ENTRIES.get(kind, "Enter {}…").format(escape(name))
        return f"{text} {self._link(entry, enter)}"

    def _suggestions(self) -> list[str]:
        state, vehicle = self._editing.slot.scripts, self._editing.document.vehicle
        code, verdict = own_scripts(vehicle), state.verdict_on(vehicle)
        if not (code and verdict) or code.why_built_in(vehicle):
            return []
        if found := state.suggestions_on(vehicle):
            return [
                f"{self._edit_link('Apply', dict(each.values), 'Suggestion')} &nbsp;"
                f"{escape(sentence(each.label))} &nbsp;{_marks(each.checks)}"
                for each in found
            ]
        if verdict.driven_by is DrivenBy.SCRIPTS and all(verdict.checks):
            return []
        if found is None:
            return ["Looking for what would make the scripts drive…"]
        add = self._link("Add an override…", partial(ask_override, self, self._editing))
        return [f"None was found. {add}"]

    def _remembered(self) -> list[str]:
        car = self._editing.document.car
        if not (car.source and (values := told(report.as_told(car)))):
            return []
        listed = ", ".join(f"{path} = {spelled(value)}" for path, value in values.items())
        return [f"{escape(listed)}. {self._edit_link('Forget', report.forgetting(car))}"]
