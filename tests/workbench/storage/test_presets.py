import difflib
import os
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from physics.car import paths
from physics.core.params import Kind
from tests.readers.damage import seeded
from tests.rigs import with_wheels
from workbench import Car, InputError, load
from workbench.preset_file import parse_preset, preset_text, write_preset
from workbench.storage import library


def changed_lines(before, after):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line for line in lines if line[0] in "+-"]


@st.composite
def edits(draw):
    """A few valid changes to any fields, under any selector."""
    leaves = {p: f for p, f in paths.patterns().items() if f.kind not in (Kind.GROUP, Kind.LIST)}
    changes = {}
    for pattern in draw(st.lists(st.sampled_from(sorted(leaves)), min_size=1, max_size=5)):
        field = leaves[pattern]
        selectors = ["all", "front", "rear", "left", "1"] if pattern.startswith("wheels") else ["0"]
        low, high = field.spec.slider or (0.01, 0.1)
        value = {
            Kind.SWITCH: st.booleans,
            Kind.TEXT: st.text,
            Kind.CHOICE: lambda f=field: st.sampled_from(list(f.type)),
            Kind.INTEGER: lambda low=low, high=high: st.integers(int(low), int(high)),
            Kind.NUMBER: lambda low=low, high=high: st.floats(low, high),
            Kind.VECTOR: lambda: st.tuples(*[st.floats(0.01, 0.1)] * 3),
        }[field.kind]()
        # Moved wheels would leave selectors with none, and a row of a list must exist or be next.
        if not pattern.endswith("transform.position"):
            changes[pattern.replace("*", draw(st.sampled_from(selectors)))] = draw(value)
    return changes


@settings(seeded, max_examples=60)
@given(first=edits(), second=edits(), fresh=st.booleans())
def test_any_edits_read_back_and_keep_every_comment(tmp_path_factory, first, second, fresh):
    path = tmp_path_factory.mktemp("presets") / "car.toml"
    car = replace(load("sedan"), preset_text="") if fresh else load("sedan")
    for changes in (first, second):
        car = car.with_values(changes)
        write_preset(car, path)
        assert load(path) == car
    text = path.read_text(encoding="utf-8")
    for line in car.preset_text.splitlines():
        assert line.partition(" # ")[2] in text
    assert not text.startswith("#")  # Which is where a rewrite would have moved them.


def test_saving_changes_one_line_and_keeps_the_comment_on_it(tmp_path):
    car = load("sedan")
    text = preset_text(car.with_values({"wheels.all.mass": 30}), tmp_path / "car.toml")
    removed, added = changed_lines(car.preset_text, text)
    assert added[1:] == removed[1:].replace("32.0", "30.0")


def test_comment_added_on_disk_since_opening_survives_a_save(tmp_path):
    path = tmp_path / "car.toml"
    write_preset(load("sedan"), path)
    car = load(path)
    path.write_text("# Ask Mia about the springs.\n" + path.read_text())
    write_preset(car.with_values({"rigidbody.mass": 900}), path)
    assert path.read_text().startswith("# Ask Mia about the springs.\nformat = 1")


@pytest.mark.parametrize("count", [2, 3, 16])
def test_any_wheel_count_and_any_name_survive(tmp_path, count):
    car = Car('"Q" \\ \n[x] = é\u2162', with_wheels(count))
    write_preset(car, tmp_path / "car.toml")
    assert load(tmp_path / "car.toml") == car


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_editors_files_open(tmp_path, encoding):
    path = tmp_path / "CAR.TOML"
    path.write_text(load("sedan").preset_text, encoding=encoding, newline="\r\n")
    assert load(path) == load("sedan")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not a preset"),
        ("format = 2", "format 2.*upgrade"),
        ("format = 1\n[rigidbody\n", "not valid TOML.*line 2"),
        ("format = 1\nrigidbody.mas = 3", "rigidbody.mas; the nearest are rigidbody.mass"),
        ("format = 1\nwheels.all.radius = 'big'", "wheels.all.radius is 'big'; use a number"),
        ("format = 1\nwheels.0.mass = 1\nwheels.2.mass = 1", "numbered 0, 2"),
        ("format = 1\nwheels.frnt.mass = 1", "unknown field wheels.frnt.mass"),
        ("format = 1\nname = 3", "name is 3"),
    ],
)
def test_bad_preset_names_the_file_and_the_cause(tmp_path, text, complaint):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=f"bad.toml: .*{complaint}"):
        load(tmp_path / "bad.toml")


def test_narrower_selector_wins_wherever_it_stands(tmp_path):
    text = "format = 1\nwheels.rear.mass = 9\nwheels.all.mass = 5"
    wheels = parse_preset(text, tmp_path).vehicle.wheels
    assert [wheel.mass for wheel in wheels] == [5, 5, 9, 9]


def test_failed_write_leaves_the_old_file_whole_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "car.toml"
    write_preset(load("sedan"), path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_preset(load("sedan").with_values({"rigidbody.mass": 1}), path)
    assert load(path) == load("sedan")
    assert list(tmp_path.iterdir()) == [path]


def test_users_presets_stay_in_their_folder_and_never_replace_another(user_folder):
    preset = library.add_preset(load("sedan"), "../../Night: run")
    assert preset.path == user_folder / "presets" / "night-run.toml"
    assert load("night-run").name == "../../Night: run"
    for taken in ("Night run", "SEDAN"):
        with pytest.raises(InputError, match="already"):
            library.add_preset(load("sedan"), taken)
    renamed = library.rename_preset(preset, "Day")
    assert library.user_presets() == [renamed]
    with pytest.raises(InputError, match="comes with the app"):
        library.delete_preset(library.bundled_presets()[0])


def test_a_preset_file_with_capitals_in_its_name_is_found_and_keeps_that_name_taken():
    added = library.add_preset(load("sedan"), "Night")
    path = added.path.rename(added.path.with_name("Night.toml"))

    assert load("Night").name == "Night"
    assert library.unused_name("night") == "night 2"
    assert library.rename_preset(library.Preset(path), "NIGHT").path == path
