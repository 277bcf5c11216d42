"""Measured data over the curves, and fitting to it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from physics.tyres.curves import FrictionCurve, grip_at
from tests.ui.curves.handles import rear
from ui.curves.table_dialog import TableDialog
from workbench.tyres.push_rig import measure

FILTER = 0.2308 + (3 - 0.2308) / 3  # PhysX's load filter at the resting load.
KNOWN = FrictionCurve(
    extremum_slip=0.2, extremum_value=0.9, asymptote_slip=0.5, asymptote_value=0.6
)


def overlay(user, path):
    user.answers.insert(0, ("Open", path))
    user.choose(user.window.overlays.actions[0])


def test_a_measured_curve_is_fitted_in_one_click(window, user, document, tmp_path):
    rows = [f"{d},{FILTER * grip_at(KNOWN, np.radians(d))}" for d in range(40)]
    (tmp_path / "a.csv").write_text("\n".join(["slip angle (deg),grip", *rows]))
    overlay(user, tmp_path / "a.csv")
    assert "error 0.000" not in window.reports.text()
    user.choose(window.overlays.fit_action)
    assert vars(rear(document)) == pytest.approx(vars(KNOWN), abs=1e-3)
    assert "sideways RMS error 0.000" in window.reports.text()
    assert len(document.undo_steps) == 1
    user.choose(window.overlays.clear_action)
    assert not (len(window.sideways.overlay.data) or window.overlays.fit_action.isEnabled())


def test_a_pacejka_tyre_is_fitted_to_a_tyre_file(window, user, document, tmp_path):
    entries = "FNOMIN=4000 PCX1=1.5 PDX1=1.2 PKX1=20 PCY1=1.4 PDY1=0.8 PKY1=-15 PKY2=2"
    (tmp_path / "a.tir").write_text(entries.replace(" ", "\n"))
    document.edit({"model": "pacejka"}, "Model")
    overlay(user, tmp_path / "a.tir")
    user.choose(window.overlays.fit_action)
    tyre = document.vehicle.wheels[0].pacejka
    assert (tyre.longitudinal.b0, tyre.lateral.a0) == pytest.approx((1.5, 1.4), abs=1e-3)
    assert "forward RMS error 0.000, sideways RMS error 0.000" in window.reports.text()


def test_the_rigs_file_gives_its_curve_back(window, user, document, tmp_path):
    measure(KNOWN, 6).write(tmp_path / "rig.csv")
    overlay(user, tmp_path / "rig.csv")
    user.choose(window.overlays.fit_action)
    assert vars(rear(document)) == pytest.approx(vars(KNOWN), abs=0.02)  # It has two decimals.


def test_an_unclear_table_asks_and_a_bad_one_says_why(window, user, tmp_path, monkeypatch):
    def answer(dialog):
        for _ in ("Slip ratio", "Slip ratio, %"):
            QTest.keyClick(dialog.unit, Qt.Key.Key_Down)
        dialog.load.selectAll()
        QTest.keyClicks(dialog.load, "2000,0")

    monkeypatch.setattr(TableDialog, "showEvent", lambda dialog, _: answer(dialog))
    (tmp_path / "a.csv").write_text("".join(f"{i},{200 * i}\n" for i in range(1, 9)))
    user.will_answer("OK")
    overlay(user, tmp_path / "a.csv")
    slips, grips = window.forward.overlay.getData()
    assert (slips[-1], grips[-1]) == pytest.approx((0.08, 0.8 / FILTER))

    (tmp_path / "b.tir").write_text("FNOMIN = 1")
    user.will_answer("OK")
    overlay(user, tmp_path / "b.tir")
    assert "b.tir: PCX1 is missing" in user.messages[-1]
    assert len(window.forward.overlay.data) == 8


def test_the_table_dialog_offers_the_files_own_load(window, user, tmp_path):
    rows = "".join(f"{i},{1000 + 100 * i},20,{(1000 + 100 * i) * i / 10}\n" for i in range(1, 9))
    (tmp_path / "a.csv").write_text(f"SA,FZ,FX,FY\ndeg,N,N,N\n{rows}")
    user.will_answer("OK")
    overlay(user, tmp_path / "a.csv")
    assert window.sideways.overlay.getData()[1] * FILTER == pytest.approx(np.arange(1, 9) / 10)


def test_cancelling_the_table_dialog_ignores_what_was_typed(window, user, tmp_path, monkeypatch):
    monkeypatch.setattr(TableDialog, "showEvent", lambda dialog, _: dialog.load.setText("heavy"))
    (tmp_path / "a.csv").write_text("".join(f"{i},{200 * i}\n" for i in range(1, 9)))
    user.will_answer("Cancel")
    overlay(user, tmp_path / "a.csv")
    assert user.messages[-1] == "Read the Table As"
    assert not len(window.forward.overlay.data)
