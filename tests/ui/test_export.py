"""The Export dialog's four routes, the review of changes, and backups."""

import shutil
import tarfile

import pytest

from tests.places import KART
from tests.prefabs import Prefab
from tests.ui.exporting import BOX, by_route, export, go, texts, to_file, write
from ui.export.dialog import ExportDialog, Wish
from ui.export.places import proposed_file, unity_name
from ui.export.routes import BY_KEY, Route
from ui.export.rows import written_rows
from ui.units import SPEED_UNITS, Units
from workbench import load
from workbench.storage.applying import plan_apply

MASS, SPRING = "rigidbody.mass", "wheels.front.suspension_spring.spring"


def tick_of(dialog, word):
    return next(tick for each, tick in dialog.ticks.items() if word in each.text)


@pytest.fixture
def prefab(tmp_path):
    (assets := tmp_path / "Game" / "Assets").mkdir(parents=True)
    (assets.parent / "ProjectSettings").mkdir()
    (assets / "Kart.prefab.meta").write_text(f"fileFormatVersion: 2\nguid: {'ab' * 16}\n")
    shutil.copy(KART, assets)
    return assets / "Kart.prefab"


@pytest.fixture(params="AB")
def tuned(request, window, prefab):
    """The kart with two edits, as the selected car."""
    document = getattr(window.session, request.param.lower()).document
    document.open(load(prefab), prefab)
    window.inspected.select_car(request.param)
    document.edit({MASS: 1234, SPRING: 42_000}, "Tune")
    return document


@pytest.fixture
def opened(window, prefab):
    window.document.open(load(prefab), prefab)
    return window.document


def test_a_tune_goes_into_its_prefab(user, tuned, prefab):
    def steps(dialog):
        assert dialog.routes[Route.MINE].isChecked()
        user.wait_until(lambda: "Mass: 900 → 1,234 kg" in dialog.summary.toPlainText())
        go(user, dialog, dialog.go_button)

    user.will_do(steps)
    user.will_do(write(user))
    export(user)
    assert (load(prefab).value(MASS), load(prefab).value(SPRING)) == (1234, 42_000)
    assert not tuned.modified


def test_a_tune_goes_onto_another_prefab(user, tuned, prefab):
    other = shutil.copy(prefab, prefab.with_name("Other.prefab"))
    user.will_do(by_route(user, Route.ONTO))
    user.will_answer("Open", other)
    user.will_do(write(user))
    export(user)
    assert load(other).value(MASS) == 900
    assert load(other).value(SPRING) == pytest.approx(42_000 * 900 / 1234, rel=0.02)
    assert prefab.read_bytes() == KART.read_bytes() and tuned.modified


def test_a_tune_goes_into_a_package_beside_the_assets(user, tuned, prefab):
    user.will_do(by_route(user, Route.PACKAGE))
    user.will_answer("Save")
    export(user)
    with tarfile.open(prefab.parents[1] / "Kart.unitypackage") as package:
        assets = [package.extractfile(m).read() for m in package if m.name.endswith("/asset")]
    assert any(b"m_Mass: 1234\n" in each for each in assets)


def test_a_tune_goes_to_a_file(user, tuned, tmp_path):
    user.will_do(to_file(user, "preset"))
    user.will_answer("Save", tmp_path / "Mine.toml")
    export(user)
    assert load(tmp_path / "Mine.toml").value(MASS) == 1234
    assert proposed_file(load("sedan"), BY_KEY["csharp"]) == tmp_path / "SedanHandling.cs"


def test_a_route_that_cannot_work_says_why(user):
    def steps(dialog):
        assert dialog.routes[Route.PACKAGE].isChecked()
        user.click(dialog.routes[Route.MINE], BOX)
        user.wait_until(lambda: "not opened from a Unity prefab" in dialog.summary.toPlainText())
        assert not dialog.go_button.isEnabled()
        user.press("Esc")

    user.will_do(steps)
    export(user)


def test_only_ticked_changes_are_written_and_the_diff_follows(user, opened, prefab):
    def steps(dialog):
        user.click(dialog.all_tick, BOX)
        user.wait_until(lambda: not dialog.diff.toPlainText())
        assert not dialog.write_button.isEnabled()
        user.click(tick_of(dialog, "Front wheels ▸ Spring"), BOX)
        user.click(dialog.diff_button)
        user.wait_until(lambda: "spring: 42000" in dialog.diff.toPlainText())
        assert dialog.diff.isVisible() and "m_Mass: 1234" not in dialog.diff.toPlainText()
        assert "open in Unity" in texts(dialog)
        write(user)(dialog)

    opened.edit({MASS: 1234, SPRING: 42_000}, "Tune")
    user.will_do(steps)
    export(user, "Ctrl+U")
    assert (load(prefab).value(MASS), load(prefab).value(SPRING)) == (900, 42_000)
    assert opened.modified and opened.car.value(MASS) == 1234
    user.will_do(write(user))
    export(user, "Ctrl+U")
    assert load(prefab).value(MASS) == 1234 and not opened.modified


def test_write_is_off_for_what_the_file_cannot_hold_until_the_extras_are_ticked(
    user, opened, prefab
):
    def steps(dialog):
        assert not dialog.write_button.isEnabled()
        assert "Steps Below Threshold" in texts(dialog)
        user.click(dialog.extras_tick, BOX)
        write(user)(dialog)

    opened.edit({"simulation.steps_below_threshold": 17}, "Substeps")
    user.will_do(steps)
    user.will_answer("Save")
    user.will_answer("Write")  # After its notes.
    export(user, "Ctrl+U")
    assert "17" in prefab.with_name("KartExtras.cs").read_text()
    assert prefab.read_bytes() == KART.read_bytes()


def test_a_scenes_override_is_warned_of_and_written_when_ticked(window, user, prefab):
    def steps(dialog):
        user.wait_until(lambda: dialog.scene_ticks)
        assert "Level.unity overrides this with 700" in texts(dialog)
        user.click(dialog.scene_ticks[0][0], BOX)
        user.wait_until(lambda: "Level.unity" in dialog.diff.toPlainText())
        write(user)(dialog)

    car = Prefab(prefab.with_name("Car.prefab"))
    rigidbody = car.add("Rigidbody", body := car.object("Car"))
    car.wheels(body)
    (scene := car.beside("Level.unity")).place(car, [(rigidbody, "m_Mass", 700)])
    scene.save()
    window.document.open(car.read(), car.path)
    window.document.edit({MASS: 1234}, "Mass")
    user.will_do(steps)
    export(user, "Ctrl+U")
    assert load(car.path).value(MASS) == load(scene.path).value(MASS) == 1234


def test_a_centre_of_mass_that_a_script_may_set_starts_unticked(window, user, prefab):
    def steps(dialog):
        assert [tick.isChecked() for tick in dialog.ticks.values()] == [True, False]
        assert "apply it twice" in texts(dialog)
        write(user)(dialog)

    car = Prefab(prefab.with_name("Car.prefab"))
    body = car.car(rigidbody={"m_CenterOfMass": (0, 0, 0), "m_ImplicitCom": 1})
    car.add("MonoBehaviour", body, m_Script=car.reference(11500000), drop=0.4)
    window.document.open(car.read(), car.path)
    before = car.path.read_text()
    window.document.edit({MASS: 1234, "rigidbody.center_of_mass": (0, -0.4, 0)}, "Tune")
    user.will_do(steps)
    export(user, "Ctrl+U")
    assert car.path.read_text() == before.replace("m_Mass: 900", "m_Mass: 1234")


def test_a_guessed_controller_is_not_written_onto_a_real_one(window, user, prefab):
    car = Prefab(prefab.with_name("Car.prefab"))
    car.car(collider={"m_WheelDampingRate": 2})
    window.document.open(car.read(), car.path)
    user.will_do(by_route(user, Route.ONTO))
    user.will_answer("Open", prefab)
    user.will_do(write(user))
    export(user)
    before, after = load(KART).vehicle, load(prefab).vehicle
    assert after.car_controller == before.car_controller and after.wheels != before.wheels


def test_an_older_curve_goes_as_the_nearest_car_that_unity_runs(window, user, tmp_path):
    def steps(dialog):
        user.wait_until(dialog.use_nearest.isVisible)
        assert "%" in dialog.nearest_text.text()
        user.click(dialog.use_nearest, BOX)
        to_file(user, "preset")(dialog)

    curve = "wheels.all.sideways_friction.curve"
    window.document.edit({curve: "legacy"}, "Curve")
    user.will_do(steps)
    user.will_answer("Save", tmp_path / "Near.toml")
    export(user)
    assert load(tmp_path / "Near.toml").value(curve) == "wheel_collider"
    assert window.document.car.value(curve) == "legacy"


def test_a_backup_is_restored_and_the_tune_is_an_edit_again(window, user, opened, prefab):
    def steps(dialog):
        user.wait_until(lambda: "+  m_Mass: 900" in dialog.diff.toPlainText())
        go(user, dialog, dialog.restore_button)

    opened.edit({MASS: 1234}, "Mass")
    user.will_do(write(user))
    export(user, "Ctrl+U")
    user.will_do(steps)
    user.choose(window.commands["restore"])
    user.wait_until(lambda: opened.modified)
    assert prefab.read_bytes() == KART.read_bytes() and opened.car.value(MASS) == 1234


def test_rows_group_alike_wheels_and_use_the_chosen_units():
    car = load(KART).with_values({SPRING: 42_000, "wheels.3.mass": 31})
    old = load(KART).value(SPRING)
    found = written_rows(plan_apply(car), Units(SPEED_UNITS[1]))
    assert found[0].text == f"Front wheels ▸ Spring: {old:,.0f} → 42,000 N/m"
    assert len(found) == 2 and found[1].text.startswith("Wheel 3 ▸ Mass")


@pytest.mark.parametrize(
    ("name", "accepted"),
    [
        ("Coupé (pinned)", "CoupePinned"),
        ("4x4/a", "Car4x4A"),
        ("車", "Car"),
        ("aux", "CarAux"),
    ],
)
def test_a_proposed_name_is_an_identifier(name, accepted):
    assert unity_name(name) == accepted


def test_a_route_that_is_taken_before_it_is_found_not_to_work_is_refused(window, user, monkeypatch):
    wish = Wish(Route.MINE, window.document.car, None, ())
    monkeypatch.setattr(ExportDialog, "exec", lambda _: True)
    monkeypatch.setattr(ExportDialog, "_wish", lambda _: wish)
    user.will_answer("OK")
    user.choose(window.commands["export"])
    assert "was not read from a Unity prefab" in user.messages[-1]
