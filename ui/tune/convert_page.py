"""The same handling on another model, timestep or mass, with each metric before and after."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QPlainTextEdit, QTreeWidgetItem

from physics.car.scripted import as_started
from physics.core.params import Model
from ui import theme
from ui.edit_context import EditContext
from ui.tune.numbers import NumberBox, metric_title, reading
from ui.tune.page import ProposingPage, Work
from ui.tune.table import GOOD, NUMBER_WIDTH, Table, put, put_number
from ui.units import Unit
from ui.widgets import keep_keys_driving
from workbench import InputError
from workbench.common.sentences import Sentence
from workbench.session.proposal import Proposal
from workbench.tuning.conversion.checks import HEADLINE
from workbench.tuning.conversion.convert import Conversion, convert

NAME, BEFORE, AFTER, KEPT = range(4)
FORM_WIDTH = 130
VERDICTS = {True: ("✓ kept", GOOD), False: ("✗ not kept", theme.WARNING), None: ("", theme.DIM)}


class ConvertPage(ProposingPage):
    title, busy_text, undo_label = "Convert", "Matching…", "Convert"
    hint = "Choose another model, timestep or mass. Run makes a B that handles like A."

    def __init__(self, editing: EditContext, proposal: Proposal) -> None:
        super().__init__(editing, proposal)
        self.conversion: Conversion | None = None
        self._followed: tuple[object, ...] = (None, None, None)  # A's, when last looked at.
        self._model_is_example = False  # Only there so that Run does something at once.
        self.model = QComboBox()
        self.model.addItems([model.label for model in Model])
        self.model.activated.connect(self._take_model)
        self.timestep, self.mass = NumberBox(editing, "Fixed Timestep"), NumberBox(editing, "Mass")
        self.timestep.unit, self.mass.unit = "s", "kg"
        form = QFormLayout(verticalSpacing=4)
        for label, widget in (
            ("Model", self.model),
            ("Fixed Timestep", self.timestep),
            ("Mass", self.mass),
        ):
            widget.setFixedWidth(FORM_WIDTH)
            form.addRow(label, widget)
        for box in (self.timestep, self.mass):
            box.refused.connect(self.complain)
            box.entered.connect(self._take_number)
        self.table = Table({"Metric": None, "A": NUMBER_WIDTH, "B": NUMBER_WIDTH, "": 84})
        self.notes = QPlainTextEdit(readOnly=True, placeholderText="What could not be kept")
        self.notes.setMinimumSize(60, 50)
        keep_keys_driving(self.model, self.notes)
        self.body.addLayout(form)
        self.body.addWidget(self.table, 2)
        self.body.addWidget(self.notes, 1)

    def prepare(self) -> Work:
        vehicle, model = self.vehicle, list(Model)[self.model.currentIndex()]
        timestep, mass = self.timestep.value, self.mass.value
        if (model, timestep, mass) == self._followed:
            raise InputError("A already has this model, timestep and mass. Change one of them.")
        return lambda progress: convert(
            vehicle,
            model=model,
            timestep=timestep,
            mass=mass,
            progress=lambda share, _: progress(share),
        )

    def finish(self, result: Conversion) -> None:
        self.conversion = result
        self.offer(result.vehicle, result.changes, "converted")

    def forget(self) -> None:
        self.conversion = None

    def refresh(self) -> None:
        self._follow_values()
        self.table.clear()
        self.notes.clear()
        if not self.conversion:
            return
        notes = map(self.editing.units.worded, self.conversion.notes)
        self.notes.setPlainText("\n\n".join(notes) or "Everything was kept.")
        for name in sorted(self.conversion.metrics, key=lambda name: name not in HEADLINE):
            found, item = self.conversion.metrics[name], QTreeWidgetItem(self.table)
            label = metric_title(self.editing, name, self.conversion.label(name))
            put(item, NAME, label, theme.TEXT if name in HEADLINE else theme.DIM, label)
            put_number(item, BEFORE, reading(self.editing, name, found.before))
            put_number(item, AFTER, reading(self.editing, name, found.after))
            put(item, KEPT, *VERDICTS[found.kept])

    def news(self) -> tuple[str, bool]:
        if not self.conversion:
            return super().news()
        if caveat := self.caveat():
            return caveat, True
        verdicts = [each.kept for each in self.conversion.metrics.values() if each.kept is not None]
        count = f"B keeps {sum(verdicts)} of {len(verdicts)} metrics"
        if missed := self.conversion.missed:
            count += ", but not " + Sentence(" or ").join(map(self.conversion.label, missed))
        if unknown := self.conversion.not_compared:
            count += ". " + Sentence(" and ").join(map(self.conversion.label, unknown))
            count += " could not be compared"
        fault = " It has a new fault." if self.conversion.new_faults else ""
        text = count + f".{fault} Drive it beside A, then Accept or Discard."
        return self.editing.units.worded(text), not self.conversion.succeeded

    def _take_model(self) -> None:
        self._model_is_example = False
        self.complain()

    def _take_number(self) -> None:
        if self._model_is_example:
            self.model.setCurrentIndex(list(Model).index(self.vehicle.model))
        self._take_model()

    def _follow_values(self) -> None:
        """Each choice starts again from A's value when that changes."""
        car = as_started(self.vehicle)
        before, now = self._followed, (car.model, car.simulation.fixed_timestep, car.rigidbody.mass)
        self._followed = now
        if before[0] is not car.model:  # Only a WheelCollider tune can go into Unity as it is.
            other = Model.PACEJKA if car.model is Model.WHEEL_COLLIDER else Model.WHEEL_COLLIDER
            self.model.setCurrentIndex(list(Model).index(other))
            self._model_is_example = other is Model.PACEJKA
        for box, old, new in zip((self.timestep, self.mass), before[1:], now[1:], strict=True):
            if old != new:
                box.show_value(new, Unit())
