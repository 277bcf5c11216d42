"""Files as editors, spreadsheets and people leave them."""

import json
import re

import pytest

from tests.readers.opening import READERS, SEDAN
from ui.cli import main
from workbench import InputError, load

UNITYS_OWN = (".prefab", ".unity", ".meta", ".asset", ".physicMaterial")
TABLES = ["inputs.csv", "recorded.csv", "grip.csv"]
SPREADSHEETS = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "quoted": lambda text: re.sub(r"[^,\n]+", lambda m: f'"{m[0].replace(".", ",")}"', text),
    "title rows": lambda text: f"Test 3, dry\n\n{text}",
    "blank rows": lambda text: text.replace("\n", "\n\n,\n"),
    "capitals": str.upper,
    "units row": lambda text: text.replace(
        "\n", "\n-,-\n" if "slip angle" in text else "\ns,-\n", 1
    ),
}


@pytest.mark.parametrize("name", READERS)
def test_marks_encodings_and_line_ends_change_nothing(assets, name):
    path, read = assets / name, READERS[name]
    text, clean = path.read_text(encoding="utf-8"), read(path)
    forms = [("utf-8-sig", "\r\n")]
    if not name.endswith(UNITYS_OWN):  # Unity would not read those either, and we say so.
        forms += [("utf-16", "\r\n"), ("cp1252", "\r")]
    for encoding, newline in forms:
        path.write_text(text, encoding=encoding, newline=newline)
        assert read(path) == clean, encoding


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("form", SPREADSHEETS)
def test_a_spreadsheets_table_gives_the_clean_result(assets, name, form):
    path, read = assets / name, READERS[name]
    clean = read(path)
    path.write_text(SPREADSHEETS[form](path.read_text()))
    assert read(path) == clean


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("grip.csv", "-0.5,-0.1", "(0.5),(0.1)", r"line 2: .* is '\(0.5\)'"),
        ("grip.csv", "-0.5,", "#DIV/0!,", "line 2: .* is '#DIV/0!'"),
        ("grip.csv", "6,1\n", '6,"1,500"\n', "line 6: grip is '1,500'.*one decimal mark"),
        ("grip.csv", "6,1\n", '6,"1,500.5"\n', "line 6: .*without thousands separators"),
        ("inputs.csv", "steer\n", "steer\nframes,-,-\n", "line 2: t is 'frames'"),
        ("inputs.csv", "0.2,0,0", "1e308,0,0", "over 5,000,000 steps"),
        ("recorded.csv", "0,0.157997131", "1e308,0", r"px reaches 1e\+308"),
        ("inputs.csv", "throttle", "throtle", "did you mean throttle"),
        ("pacejka.toml", "mass = 1234.0", "mass = 1234,5", "line .*decimal point"),
        ("pacejka.toml", "mass = 1234.0", "mass =\xa01234", "line .*non-breaking space"),
        ("pacejka.toml", '"Every component."', "“Mine”", "line 3.*straight quotes"),
        ("pacejka.toml", "format = 1", 'format = "1"', "format is '1'; write format = 1"),
        ("pacejka.toml", "format = 1", "format = 7\nnames = 1", "has format 7.*upgrade"),
        ("drive.hwrun", '"run_format":1', '"run_format":7', "has run format 7.*upgrade"),
    ],
)
def test_what_cannot_be_read_for_sure_is_named(assets, name, old, new, cause):
    path = assets / name
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        READERS[name](path)


def test_every_kind_of_misspelt_key_gets_the_right_suggestion(assets):
    path = assets / "imported.toml"
    text = path.read_text(encoding="utf-8")
    keys = "format name description intent muted model mass radius spring fixed_timestep"
    keys += " file car digest values_digest baseline read guessed_fields"
    for key in keys.split():
        for wrong in (key + key[-1], key.title()):
            path.write_text(re.sub(rf"(?m)^{key} =", f"{wrong} =", text, count=1), encoding="utf-8")
            with pytest.raises(InputError, match=rf"{wrong}; .*(mean|nearest are) [\w.]*{key}\b"):
                load(path)
    for table in ("source", "source.report", "rigidbody", "simulation"):
        path.write_text(text.replace(f"[{table}]", f"[{table}s]"), encoding="utf-8")
        with pytest.raises(InputError, match=rf"{table}s.*; .*(mean|nearest are) {table}\b"):
            load(path)


def test_set_takes_a_decimal_comma_unless_it_could_mark_thousands(capsys):
    changes = ["--set", "wheels.all.radius=0,45", "--set", "wheels.all.center=0,1,0"]
    assert main(["inspect", "sedan", "--json", *changes]) == 0
    wheel = json.loads(capsys.readouterr().out)["cars"][0]["wheels"][0]
    assert wheel["radius"] == 0.45
    assert wheel["position"][1] == pytest.approx(SEDAN.value("wheels.0.transform.position.y") + 1)
    assert main(["inspect", "sedan", "--set", "rigidbody.mass=1,500"]) == 2
    assert "thousands or decimals" in capsys.readouterr().err
