"""Random work on a prefab: no edit is lost unasked, and the file holds what was shown."""

import random
import re
import shutil
import threading
import tomllib
from itertools import count
from pathlib import Path

import pytest

from tests.places import KART
from workbench import load
from workbench.preset_file import write_preset
from workbench.session import document as documents
from workbench.session.document import ChangedElsewhereError, Document
from workbench.session.session import Session
from workbench.storage import library
from workbench.storage.applying import plan_apply
from workbench.storage.library import Preset

KEYS = {"mass": "m_Mass", "drag": "m_LinearDamping", "angular_drag": "m_AngularDamping"}
FIRST = {"mass": 900, "drag": 0.02, "angular_drag": 0.1}
OUTSIDE = 50  # Values from here up are written only by someone else.


def shown(document):
    return {name: document.car.value(f"rigidbody.{name}") for name in KEYS}


class Work:
    def __init__(self, folder, seed):
        self.file = Path(shutil.copy(KART, folder))
        self.random, self.numbers = random.Random(seed), count(OUTSIDE)
        self.a = Document(load(self.file), self.file)
        self.cars = Session(self.a)
        self.replaced_outside = []

    def in_file(self):
        text = self.file.read_text()
        stored = {name: re.search(rf"{key}: (.*)", text)[1] for name, key in KEYS.items()}
        return {name: round(float(each), 6) for name, each in stored.items()}  # 32-bit floats.

    def edit(self):
        name = self.random.choice([*KEYS])
        self.a.edit({f"rigidbody.{name}": self.random.choice([FIRST[name], 1, 2])}, "Edit")

    def undo(self):
        self.a.undo()

    def save(self):
        if self.a.own_file:
            self.a.save(self.a.own_file)
        else:
            name = f"Tune {next(self.numbers)}"
            self.a.mark_saved(library.add_preset(self.a.car, name).path, name)

    def rename(self):
        if self.a.own_file:
            name = f"Tune {next(self.numbers)}"
            self.a.follow_rename(library.rename_preset(Preset(self.a.own_file), name).path, name)

    def move_and_reopen(self):
        if self.a.own_file and not self.a.modified:
            before = shown(self.a)
            path = self.a.own_file.rename(self.a.own_file.with_stem(f"m{next(self.numbers)}"))
            self.a.open(load(path), path)
            assert shown(self.a) == before

    def pin(self):
        self.cars.pin()

    def swap(self):
        self.cars.swap()

    def change_outside(self):
        self.replaced_outside.append(self.in_file())
        key, text = self.random.choice([*KEYS.values()]), self.file.read_text()
        self.file.write_text(re.sub(rf"{key}: .*", f"{key}: {next(self.numbers)}", text, count=1))

    def apply(self):
        wanted, theirs = shown(self.a), self.in_file()
        plan = plan_apply(self.a.car)
        if plan.is_stale or plan.conflicts:
            assert self.replaced_outside, "nobody else has written"
            disputed = [n for n in KEYS if any(c.path == f"rigidbody.{n}" for c in plan.conflicts)]
            assert all(OUTSIDE <= theirs[name] < FIRST["mass"] for name in disputed)
            if self.random.random() < 0.6:
                self.a.reload(plan.fresh)
                wanted |= {name: theirs[name] for name in disputed}
            else:
                self.a.rebase(plan.fresh)
            plan = plan_apply(self.a.car)
        self.cars.mark_applied(self.cars.a, plan.write())
        assert self.in_file() == shown(self.a) == wanted

    def check_that_closing_loses_nothing(self):
        bodies = [tomllib.loads(p.path.read_text())["rigidbody"] for p in library.user_presets()]
        stored = [{name: body[name] for name in KEYS} for body in bodies]
        for document in (slot.document for slot in self.cars.slots):
            is_stored = shown(document) in (self.in_file(), *stored, *self.replaced_outside)
            assert is_stored or document.modified


STEPS = {
    Work.edit: 6,
    Work.apply: 4,
    Work.swap: 3,
    Work.save: 2,
    Work.pin: 2,
    Work.undo: 2,
    Work.rename: 1,
    Work.move_and_reopen: 1,
    Work.change_outside: 1,
}


@pytest.mark.parametrize("seed", range(8))
def test_random_work(tmp_path, seed):
    work = Work(tmp_path, seed)
    for step in work.random.choices([*STEPS], [*STEPS.values()], k=40):
        print(step.__name__)
        step(work)
        work.check_that_closing_loses_nothing()


def test_pin_edit_apply_swap_apply_brings_the_first_value_back(tmp_path):
    work = Work(tmp_path, 0)
    work.pin()
    work.a.edit({"rigidbody.mass": 321}, "Mass")
    for step in (work.apply, work.swap, work.apply):
        step()
    assert work.file.read_bytes() == KART.read_bytes()


def test_of_two_windows_that_save_at_once_the_second_is_told(tmp_path, monkeypatch):
    path = tmp_path / "car.toml"
    write_preset(load("sedan"), path)
    first, second = Document(load(path), path), Document(load(path), path)
    first.edit({"rigidbody.mass": 1}, "Mass")
    second.edit({"rigidbody.drag": 1}, "Drag")
    refusals, usual = [], documents.write_bytes

    def save_second():
        try:
            second.save(path)
        except ChangedElsewhereError as error:
            refusals.append(error)

    other = threading.Thread(target=save_second)

    def write_late(*arguments):
        """Gives the second window its chance between the first one's check and its write."""
        monkeypatch.setattr(documents, "write_bytes", usual)
        other.start()
        other.join(1.0)
        usual(*arguments)

    monkeypatch.setattr(documents, "write_bytes", write_late)
    first.save(path)
    other.join()
    assert refusals and second.modified
    assert load(path).value("rigidbody.mass") == 1
