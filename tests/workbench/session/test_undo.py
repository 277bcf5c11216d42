"""Undo and redo. `Editing` checks them against a list of states and a place in it."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from tests.readers.damage import seeded
from workbench import InputError, load
from workbench.session.document import Document

SEDAN = load("sedan")
edits = st.sampled_from(
    [
        {"rigidbody.mass": 900},
        {"rigidbody.mass": SEDAN.value("rigidbody.mass")},
        {"wheels.rear.radius": 0.4},
        {"aerodynamics.frontal_cd": 0.5},
        {"aerodynamics": None},
        {"model": "pacejka"},
    ]
)


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.document = Document(SEDAN)
        self.states, self.place, self.shown, self.saved = [SEDAN], 0, SEDAN, SEDAN
        self.heard = SEDAN
        self.document.subscribe(lambda: setattr(self, "heard", self.document.car))

    def end_drag(self):
        if self.shown != self.states[self.place]:
            self.place += 1
            self.states[self.place :] = [self.shown]

    def move(self, by):
        self.end_drag()
        self.place = min(max(self.place + by, 0), len(self.states) - 1)
        self.shown = self.states[self.place]

    @rule(changes=edits, final=st.booleans())
    def edit(self, changes, final):
        self.document.edit(changes, "Edit", final=final)
        self.shown = self.shown.with_values(changes)
        if final:
            self.end_drag()

    @rule(changes=edits)
    def refused_edit(self, changes):
        with pytest.raises(InputError):
            self.document.edit(changes | {"rigidbody.drag": -1}, "Edit")

    @rule()
    def finish(self):
        self.document.finish()
        self.end_drag()

    @rule()
    def cancel(self):
        self.document.cancel()
        self.shown = self.states[self.place]

    @rule()
    def undo(self):
        self.document.undo()
        self.move(-1)

    @rule()
    def redo(self):
        self.document.redo()
        self.move(1)

    @rule()
    def save(self):
        self.document.mark_saved(None, SEDAN.name)
        self.saved = self.shown

    @invariant()
    def agrees(self):
        document = self.document
        assert document.car == self.heard == self.shown
        assert document.modified == (self.shown != self.saved)
        assert len(document.undo_steps) == self.place
        assert len(document.redo_steps) == len(self.states) - 1 - self.place


TestEditing = Editing.TestCase
TestEditing.settings = settings(seeded, stateful_step_count=25)


def test_a_drag_is_one_undo_step_and_a_refused_edit_is_none():
    document = Document(load("sedan"))
    for mass in (1000, 1100, 1200):
        document.edit({"rigidbody.mass": mass}, "Mass", final=False)
    document.finish()
    with pytest.raises(InputError):
        document.edit({"rigidbody.drag": 1, "rigidbody.mass": -1}, "Both")
    assert document.car == load("sedan").with_values({"rigidbody.mass": 1200})
    document.undo()
    assert not document.modified
    document.redo()
    assert document.vehicle.rigidbody.mass == 1200


def test_a_name_and_a_description_are_undone_and_saved(tmp_path):
    document = Document(car := load("sedan"))
    document.rename("  My   car ")
    document.describe('Soft "on purpose"\nand slow')
    assert document.modified and document.car.name == "My car"
    with pytest.raises(InputError, match="letter or digit"):
        document.rename(" ")
    document.undo()
    document.undo()
    assert document.car == car
    document.redo()
    document.redo()
    document.edit({"rigidbody.mass": 900}, "Mass")
    document.save(tmp_path / "car.toml", "Saved name")
    assert load(tmp_path / "car.toml").description == 'Soft "on purpose"\nand slow'
    document.undo()
    assert document.car.name == "Saved name"
