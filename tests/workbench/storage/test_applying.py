"""Applying edits to a Unity file that others change too, by the command and by the document."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from physics.car.paths import edited
from tests.places import KART
from ui.cli import main
from workbench import InputError, load
from workbench.cars.merging import merged
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.common.outputs import MOST_BACKUPS
from workbench.preset_file import write_preset
from workbench.session.document import Document
from workbench.storage.applying import ChangedOnDiskError, plan_apply
from workbench.unity.document import UnityFile

FILE = Path("Assets/Kart.prefab")
MASS, DRAG = "rigidbody.mass", "rigidbody.drag"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FILE.parent.mkdir()
    shutil.copy(KART, FILE)


def export(line, status=0):
    assert main(["export", *line.split()]) == status


def change_in_unity(values):
    FILE.write_bytes(plan_apply(load(FILE).with_values(values)).patch.after)


def stored(file=FILE):
    car = load(file)
    return car.value(MASS), pytest.approx(car.value(DRAG))


def apply(document):
    document.mark_applied(plan_apply(document.car).write())


@pytest.fixture
def tune():
    export(f"{FILE} --set {MASS}=321 -o tune.toml")
    return Path("tune.toml")


@pytest.mark.parametrize("target", ["--in-place", f"-o Assets/../{FILE}"])
def test_a_changed_file_is_refused_until_it_is_reloaded(tune, capsys, target):
    change_in_unity({DRAG: 0.75})
    theirs = FILE.read_bytes()
    export(f"tune.toml {target}", status=2)
    (said,) = capsys.readouterr().err.splitlines()
    assert "--reload" in said
    assert FILE.read_bytes() == theirs

    export(f"tune.toml {target} --reload --json")
    assert Path(json.loads(capsys.readouterr().out)["backup"]).read_bytes() == theirs
    assert stored() == (321, 0.75)
    export(f"tune.toml {target} --set {MASS}=322")
    assert stored() == (322, 0.75)


def test_a_copy_and_a_dry_run_keep_what_was_changed_in_unity(tune, capsys):
    change_in_unity({DRAG: 0.75})
    export("tune.toml --dry-run")
    added = [line for line in capsys.readouterr().out.splitlines() if line.startswith("+ ")]
    assert added == ["+  m_Mass: 321"]
    export("tune.toml -o Copy.prefab")
    assert stored(Path("Copy.prefab")) == (321, 0.75)


def test_a_value_set_back_by_hand_in_an_applied_preset_is_written(tune):
    export("tune.toml --in-place")
    original = load(KART).value(MASS)
    tune.write_text(tune.read_text().replace("mass = 321.0", f"mass = {original}"))
    export("tune.toml --in-place")
    assert FILE.read_bytes() == KART.read_bytes()


@pytest.mark.parametrize("how", ["moved", "copied", "on another computer"])
@pytest.mark.parametrize("by_hand", [True, False])
def test_going_back_to_the_first_value_is_written_wherever_the_preset_is(
    tune, how, by_hand, user_folder
):
    export("tune.toml --in-place")
    other = Path((shutil.move if how == "moved" else shutil.copy)(tune, "other.toml"))
    if how == "on another computer":
        shutil.rmtree(user_folder / "receipts")
    if by_hand:
        other.write_text(other.read_text().replace("mass = 321.0", "mass = 900.0"))
    export("other.toml --in-place --reload" + ("" if by_hand else f" --set {MASS}=900"))
    assert FILE.read_bytes() == KART.read_bytes()


def test_a_moved_preset_finds_its_receipt():
    export(f"{FILE} -o tune.toml")
    export(f"tune.toml --set {MASS}=321 --in-place")
    shutil.move("tune.toml", "moved.toml")
    export("moved.toml --in-place")
    assert FILE.read_bytes() == KART.read_bytes()


def test_a_value_that_the_file_keeps_against_the_car_is_named_and_can_be_overwritten(tune, capsys):
    change_in_unity({DRAG: 0.75})
    for flag, status in (("", 2), ("--reload", 0), ("", 0)):
        export(f"tune.toml --in-place {flag}", status)
        assert f"{DRAG} is 0.75 in Unity and 0.02 here" in capsys.readouterr().err
    export("tune.toml --in-place --overwrite")
    assert stored() == (321, 0.02)


def test_a_preset_applies_again_after_version_control_undid_it(tune):
    export("tune.toml --in-place")
    shutil.copy(KART, FILE)
    export("tune.toml --in-place")
    assert stored()[0] == 321


def test_another_presets_write_is_a_foreign_change(tune):
    export(f"{FILE} --set {DRAG}=0.5 -o other.toml")
    export("other.toml --in-place")
    export("tune.toml --in-place", status=2)


def test_a_change_in_another_file_that_shapes_the_car_is_noticed(tune):
    Path("ProjectSettings").mkdir()
    Path("ProjectSettings/TimeManager.asset").write_text(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
        "--- !u!5 &1\nTimeManager:\n  Fixed Timestep: 0.005\n"
    )
    export("tune.toml --in-place", status=2)
    assert plan_apply(load(tune), reload=True).patch.left_out == ()


def test_a_changed_source_prefab_is_noticed_and_never_overridden_in_the_scene():
    guid, scene = "ab" * 16, Path("Assets/Track.unity")
    Path(f"{FILE}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")
    scene.write_text(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1001 &7\nPrefabInstance:\n"
        "  m_Modification:\n    m_TransformParent: {fileID: 0}\n    m_Modifications: []\n"
        f"  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}\n"
    )
    export(f"{scene} --set {MASS}=321 -o tune.toml")
    change_in_unity({DRAG: 0.75})
    export("tune.toml --in-place", status=2)
    export("tune.toml --in-place --reload")
    assert stored(scene) == (321, 0.75)
    assert scene.read_text().count("propertyPath") == 1


def test_an_edit_that_the_file_already_holds_counts_as_saved():
    change_in_unity({MASS: 333.3333333333})
    document = Document(load(FILE), FILE)
    document.edit({MASS: 333.3333333333}, "Mass")
    assert document.modified
    apply(document)
    assert not document.modified


def test_a_preset_with_only_a_file_and_a_car_applies_with_a_warning(capsys):
    car = load(FILE).with_values({MASS: 321})
    bare = replace(car, source=replace(car.source, baseline=None), report=ImportReport())
    write_preset(bare, Path("old.toml"))
    assert "digest" not in Path("old.toml").read_text()
    export("old.toml --in-place")
    assert "does not record" in capsys.readouterr().err
    assert stored()[0] == 321


def test_a_change_after_the_diff_was_shown_is_refused():
    application = plan_apply(load(FILE).with_values({MASS: 321}))
    change_in_unity({DRAG: 0.75})
    with pytest.raises(ChangedOnDiskError):
        application.write()
    assert stored() == (load(KART).value(MASS), 0.75)


def test_only_the_newest_backups_are_kept(user_folder):
    for mass in range(1, MOST_BACKUPS + 4):
        export(f"{FILE} --set {MASS}={mass} --in-place")
    kept = sorted(stored(file)[0] for file in user_folder.rglob("*.prefab"))
    assert kept == list(range(3, MOST_BACKUPS + 3))
    assert list(FILE.parent.iterdir()) == [FILE]


def test_no_backup_goes_into_assets(monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", "Assets/Workbench")
    with pytest.raises(InputError, match="outside Assets"):
        plan_apply(load(FILE).with_values({MASS: 321})).write()
    assert FILE.read_bytes() == KART.read_bytes()


def test_only_what_the_file_cannot_hold_stays_unsaved():
    document = Document(load(FILE), FILE)
    document.edit({MASS: 333.3333333333, "wheels.all.radius": 0.123456789012}, "Held")
    document.edit({"simulation.steps_above_threshold": 3}, "Not Held")
    apply(document)
    assert document.modified
    document.undo()
    assert not document.modified
    document.undo()
    assert document.modified
    apply(document)
    assert stored() == stored(KART)


def test_a_reload_keeps_the_edits_and_undo_never_reverts_unitys():
    document = Document(load(FILE), FILE)
    document.edit({MASS: 321}, "Mass")
    change_in_unity({DRAG: 0.75})
    document.reload(load(FILE))
    assert (document.car.value(MASS), document.car.value(DRAG)) == (321, 0.75)
    document.undo()
    assert document.vehicle == load(FILE).vehicle
    assert not document.modified


def test_a_preset_applied_in_the_window_and_never_saved_still_knows_its_file(tune):
    document = Document(load(tune), tune)
    change_in_unity({DRAG: 0.75})
    document.reload(load(FILE))
    document.edit({MASS: 400}, "Mass")
    apply(document)
    assert document.modified
    export("tune.toml --in-place")
    assert stored() == (321, 0.75)


def test_an_edit_follows_its_wheel_when_the_file_reorders_them():
    base = load(FILE).vehicle
    ours = edited(base, {"wheels.0.mass": 77})
    theirs = edited(replace(base, wheels=base.wheels[::-1]), {"wheels.all.radius": 0.5})
    wheels = merged(base, ours, theirs).wheels
    assert [wheel.name for wheel in wheels if wheel.mass == 77] == [base.wheels[0].name]
    assert {wheel.radius for wheel in wheels} == {0.5}


def test_a_preset_keeps_the_report_and_which_guesses_remain():
    report = ImportReport(
        tuple(
            Note(kind, 'a "b"\n', MASS, "A.prefab", n)
            for n, kind in enumerate(kind for kind in NoteKind if kind is not NoteKind.REMEMBERED)
        ),
        (MASS, DRAG),
    )
    write_preset(replace(load(FILE), report=report).with_values({MASS: 5}), Path("tune.toml"))
    assert load("tune.toml").report == report
    assert load("tune.toml").guesses == {"rigidbody", DRAG}


def test_inspect_lists_a_folders_cars_with_their_files(capsys):
    shutil.copy(KART, "Assets/Second.prefab")
    assert main(["inspect", ".", "--json"]) == 0
    cars = json.loads(capsys.readouterr().out)["cars"]
    assert [Path(car["file"]).name for car in cars] == ["Kart.prefab", "Second.prefab"]


def test_a_conflict_has_its_path_and_both_values():
    car = load(FILE)
    change_in_unity({MASS: 700})
    assert [(c.path, c.old, c.new) for c in plan_apply(car).conflicts] == [(MASS, 700, 900)]


def test_applying_parses_the_prefab_once_and_reads_it_back(monkeypatch):
    car, parsed, usual = load(FILE).with_values({MASS: 700}), [], UnityFile._split
    monkeypatch.setattr(UnityFile, "_split", lambda *a: parsed.append(a) or usual(*a))
    plan = plan_apply(car)
    assert len(parsed) == 1
    plan.write()
    assert len(parsed) == 2
