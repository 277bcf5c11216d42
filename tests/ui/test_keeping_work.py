"""The window asks before a tune, a script or a value in Unity is lost."""

import pytest

from tests.prefabs import Prefab
from tests.ui.exporting import export, to_file
from tests.workbench.unity.trailers import truck
from workbench import load
from workbench.session.recovery import read_recovery

MASS = "rigidbody.mass"


@pytest.mark.parametrize("keys", [("Ctrl+B", "Ctrl+Z", "N"), ("Ctrl+B", "Ctrl+Z")])
def test_a_pinned_tune_is_asked_about_on_closing_and_kept_for_recovery(window, user, keys):
    recovery = window.new_recovery()
    window.editing.edit({MASS: 1234}, "Mass")
    user.press(*keys)
    user.will_answer("Cancel")
    assert not window.close()
    assert "(pinned)" in user.messages[-1]
    recovery.finish(keep=True)
    assert [each.edited.value(MASS) for each in read_recovery(recovery.file)] == [1234]


def test_pinning_again_asks_nothing_while_undo_can_bring_the_last_pin_back(window, user):
    for mass in (1234, 1300):
        window.editing.edit({MASS: mass}, "Mass")
        user.press("Ctrl+B")
    assert window.session.b.car.value(MASS) == 1300
    user.will_answer("OK")
    user.press("Ctrl+S")
    assert not window.session.b.document.modified


@pytest.mark.parametrize(
    ("answer", "mass"), [("Reload and Keep Edits", 777), ("Keep All My Values", 900)]
)
def test_apply_shows_a_value_that_was_changed_in_unity(window, user, kart, answer, mass):
    window.document.open(load(kart), kart)
    kart.write_text(kart.read_text().replace("m_Mass: 900", "m_Mass: 777"))
    user.will_answer(answer)
    user.will_answer("Write" if mass == 900 else "Cancel")  # Else there is nothing to write.
    window.exports["A"].apply()
    user.wait_until(lambda: not user.answers)
    user.wait_for_files()
    assert f"{MASS} is 777 in Unity and 900 here" in user.messages[0]
    assert load(kart).value(MASS) == window.document.car.value(MASS) == mass


def test_exporting_a_script_asks_before_replacing_the_json_beside_it(window, user, tmp_path):
    (mine := tmp_path / "Level.json").write_text("{}")
    user.will_do(to_file(user, "csharp"))
    user.will_answer("Save", tmp_path / "Level.cs")
    user.will_answer("Cancel")
    export(user)
    assert "did not write Level.json" in user.messages[-1]
    assert mine.read_text() == "{}" and not (tmp_path / "Level.cs").exists()


def test_a_truck_with_a_trailer_gets_figures_only_once_uncoupled(window, user, tmp_path):
    truck(prefab := Prefab(tmp_path / "Truck.prefab"))
    window.document.open(prefab.read(), prefab.path)
    user.show_dock("Tune")
    user.wait_until(lambda: window.tune.panel)
    assert not window.tune.panel.tuner.run_button.isEnabled()
    user.show_dock("Tests")
    user.wait_until(lambda: window.metrics.panel)
    tests = window.metrics.panel
    assert "18,000 kg" in tests.coupled.text.text()
    assert (
        not (tests.runner.due or window.session.a.results) and window.doctor.findings.result is None
    )
    user.click(tests.coupled.button)
    assert window.windowTitle().startswith("Truck (uncoupled)*")
    user.wait_until(
        lambda: "braking" in window.session.a.results and window.doctor.findings.is_current
    )
